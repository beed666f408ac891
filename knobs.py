"""Show what BM25's two knobs do: k1 to repeats of a word, and b to long posts.

python3 knobs.py content/en mobile apps keep getting stale data after a deploy
"""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING or not __package__:
    import search
    from beyond import terminal
    from beyond.rank.query import check_query
    from beyond.text import files
else:
    from . import search
    from .beyond import terminal
    from .beyond.rank.query import check_query
    from .beyond.text import files

K1S = 0.3, 1.2, 3.0


def print_saturation() -> None:
    """What 1 to 30 mentions are worth in a post of average length."""
    print("tf" + "".join(f"   k1={k1}" for k1 in K1S) + "   TF-IDF 1+log(tf)")
    for tf in 1, 2, 5, 10, 30:
        weights = [search.saturation(tf, 1.0, k1, search.B) for k1 in K1S] + [search.log_tf(tf)]
        print(f"{tf:<3}" + "".join(f"{weight:9.2f}" for weight in weights))


def print_length_penalty(index: search.Index, query: str) -> None:
    """The top 3, with their lengths, as b goes from ignoring length to charging for all of it."""
    print(f"query: {search.printable(query)}   (average length {index.avgdl:.0f} tokens)")
    length = dict(zip(index.ids, index.length))
    for b in 0.0, 0.75, 1.0:
        print(f"b={b}")
        for slug, score in index.bm25(query, 3, b=b):
            print(f"  {score:6.2f}  {length[slug]:5} tokens  {search.printable(slug)}")


@terminal.command
def main() -> None:
    parser = terminal.Parser(__doc__)
    parser.add_argument("folder", help="a folder of Markdown files")
    parser.add_argument("query", nargs="+", help="words to search for")
    args = parser.parse_args()
    query = " ".join(args.query)
    check_query(query)
    index = search.Index(terminal.progress(files.load_texts(args.folder).items(), "Indexing"))
    print_saturation()
    print()
    print_length_penalty(index, query)
    if not index.look_up(query):
        search.note("no post holds any of these words; try others")


if __name__ == "__main__":
    sys.exit(main())
