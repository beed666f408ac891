"""Show the tokenizers side by side: how each cuts a query, and what BM25 then finds.

python3 tokdemo.py content/ja 後方参照 "正規表現 後方参照"
"""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterable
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


def print_forms(texts: Iterable[str], word: str) -> None:
    """The white-space tokens that a word is buried in: none of them matches the word itself."""
    wanted = " ".join(search.tok_space(word))
    forms = Counter(token for text in texts for token in search.tok_space(text) if wanted in token)
    print(f"whitespace tokens containing {word!r}: {len(forms)} distinct forms")
    for form, count in forms.most_common(5):
        print(f"  {count:3}  {search.printable(form[:40])}")


def print_hits(docs: dict[str, str], name: str, tokenize: search.Tokenizer, query: str) -> None:
    """The query's tokens, and BM25's top 3 over them."""
    print(f"{name}: {tokenize(query)}")
    index = search.Index(terminal.progress(docs.items(), "Indexing"), tokenize)
    for slug, score in index.bm25(query, 3) or [("(no results)", 0.0)]:
        print(f"  {score:6.2f}  {search.printable(slug)}")


@terminal.command
def main() -> None:
    parser = terminal.Parser(__doc__)
    parser.add_argument("folder", help="a folder of Markdown files")
    parser.add_argument("word", help="a word to look for inside white-space tokens")
    parser.add_argument("query", nargs="*", help="words to search for (default: the word)")
    parser.add_argument("--brief", action="store_true", help="only the lecture's two tokenizers")
    args = parser.parse_args()
    query = " ".join(args.query) or args.word
    check_query(args.word, search.tok_space)
    docs = files.load_texts(args.folder)
    print_forms(docs.values(), args.word)
    print_hits(docs, "whitespace", search.tok_space, query)
    print_hits(docs, "bigram", search.tok_bigram, query)
    if not args.brief:
        print_hits(docs, "stem", search.tok_stem, query)


if __name__ == "__main__":
    sys.exit(main())
