"""The search command, in its two views. They differ only in their default methods and k."""

from __future__ import annotations

import argparse
import os
import re
import sys
from functools import partial
from itertools import chain

from . import display, search, terminal
from .folder import METHODS, Folder
from .index import workers
from .rank.hits import HitList

LECTURE = """Search a folder of Markdown posts with TF-IDF and BM25.

python3 search.py content/en "exit code 139"
"""
EVERY_DAY = """Search a folder of Markdown, with the right page first.

python3 -m beyond content/en permalnks 'redir*'
"""


def parser_for(doc: str, methods: list[str], k: int) -> terminal.Parser:
    parser = terminal.Parser(doc)
    parser.usage = "%(prog)s FOLDER QUERY... [options]"
    if parser.prog == "__main__.py":
        parser.prog = "python3 -m beyond"
    add, flag = parser.add_argument, partial(parser.add_argument, action="store_true")
    many = partial(add, action="append", default=[])
    add("folder", help="a folder of Markdown files, searched with its subfolders")
    add("query", nargs="*", help="""words; a '"quoted phrase"' must occur; best takes a prefix*""")
    add("-k", type=int, default=k, metavar="N", help=f"hits for each method (default {k})")
    add("--method", choices=METHODS, help=f"only this method (default {' and '.join(methods)})")
    add("--k1", type=float, metavar="X", help="BM25's saturation (default 1.2; for best, 2)")
    add("--b", type=float, metavar="X", help="BM25's length penalty (default 0.75; for best, 0.6)")
    add("--tokenizer", choices=search.TOKENIZERS, help="for tfidf and bm25 (default bigram)")
    many("--tag", help="only posts with this tag")
    many("--not", dest="without", metavar="WORD", help="only posts without this word")
    many("--exclude", metavar="GLOB", help="files or folders to skip")
    flag("--follow", help="follow links to folders")
    flag("--no-ignore", help="also search what .gitignore names")
    flag("--explain", help="show each term's share of each score")
    flag("--passages", help="rank sections instead of whole posts")
    flag("--brief", help="print scores and titles only, as the lecture does")
    flag("--json", help="print the hits and notes as JSON")
    flag("--vimgrep", help="print path:line:column:text for each hit")
    flag("--no-cache", help="neither read nor write the saved index")
    return parser


def parse(parser: terminal.Parser) -> argparse.Namespace:
    """The arguments, with the query's words in one list, whichever options stand among them."""
    args, more = parser.parse_known_args()
    options = more[: more.index("--")] if "--" in more else more
    if odd := [word for word in options if word.startswith("-")]:
        parser.error(f"{odd[0]} is not an option; to search for it, put -- before the query")
    if re.search(r" -k1 [\d.]+( |$)", " ".join(sys.argv)):  # argparse would read -k 1, and a word
        parser.error("write --k1 for BM25's knob, or -k 1 for one hit")
    if args.json and args.vimgrep:
        parser.error("give --json or --vimgrep, not both")
    args.query += [word for word in more if word != "--"]
    if not args.query:
        parser.error("give a folder, and then the words to search for")
    if not os.path.exists(args.folder) and (late := list(filter(os.path.isdir, args.query))):
        parser.error(f"there is no folder {args.folder}; put {late[0]} first, and the query last")
    return args


def slips(args: argparse.Namespace) -> list[str]:
    """Notes on arguments that probably don't do what was meant."""
    notes = []
    word = args.query[0]
    if os.path.isdir(word) and (args.query[1:] or os.sep in word):
        notes.append(f"{word} is a folder, but is searched for as a word: give just one folder")
    if args.tokenizer and args.method == ["best"]:
        notes.append("--tokenizer is for --method tfidf and bm25: best has its own")
    return notes


def run(doc: str, methods: list[str], k: int) -> int:
    """Search. As with grep, the status is 0 with hits, 1 with none and 2 on an error."""
    args = parse(parser_for(doc, methods, k))
    args.method = [args.method] if args.method else methods
    text = " ".join(args.query).encode(errors="surrogateescape").decode(errors="replace")
    folder = Folder(
        args.folder,
        args.exclude,
        follow=args.follow,
        ignore=not args.no_ignore,
        cache=not args.no_cache,
        watch=partial(terminal.progress, label="Indexing"),
    )
    folder.forks = workers.cores()
    results: dict[str, HitList] = {}
    for method in args.method:
        results[method] = folder.search(
            text,
            args.k,
            args.passages,
            method=method,
            tags=args.tag,
            without=args.without,
            explain=args.explain,
            tokenizer=args.tokenizer or "bigram",
            k1=args.k1,
            b=args.b,
            refresh=not results,
        )
    notes = list(dict.fromkeys(chain(slips(args), *(hits.notes for hits in results.values()))))
    for message in notes:
        terminal.note(message)
    if args.json:
        lists = {method: [hit.as_json() for hit in hits] for method, hits in results.items()}
        terminal.print_json({"query": text, **lists, "notes": notes})
    elif args.vimgrep:
        display.print_places(chain(*results.values()))
    else:
        display.print_lists(results, args.brief)
    return 0 if any(results.values()) else 1


lecture = terminal.command(partial(run, LECTURE, ["tfidf", "bm25"], 3))
main = terminal.command(partial(run, EVERY_DAY, ["best"], 10))
