"""The search command, in its two views. They differ only in their default methods and k."""

from __future__ import annotations

import argparse
import gc
import os
import re
import sys
from functools import partial
from typing import NamedTuple

from . import display, search, terminal
from .folder import HYBRID, METHOD_NAMES, Folder
from .index import forks
from .rank.hits import HitList


class Defaults(NamedTuple):
    """What sets one view apart."""

    help: str
    methods: list[str]
    k: int


LECTURE = Defaults(
    """Search a folder of Markdown posts with TF-IDF and BM25.

    python3 search.py content/en "exit code 139"
    """,
    methods=["tfidf", "bm25"],
    k=3,
)
EVERY_DAY = Defaults(
    """Search a folder of Markdown, with the right page first.

    python3 -m beyond content/en permalnks 'redir*'
    """,
    methods=["best"],
    k=10,
)


def parser_for(defaults: Defaults) -> terminal.Parser:
    parser = terminal.Parser(defaults.help)
    parser.usage = "%(prog)s FOLDER QUERY... [options]"
    if parser.prog == "__main__.py":
        parser.prog = "python3 -m beyond"
    add = parser.add_argument
    add("folder", nargs="?", help="a folder of Markdown files, searched with its subfolders")
    add("query", nargs="*", help="""words; a '"quoted phrase"' must occur; best takes a prefix*""")

    add = parser.add_argument_group("which posts (each may be repeated)").add_argument
    many = partial(add, action="append", default=[])
    many("--also", metavar="FOLDER", help="another folder, ranked together with the first")
    many("--in", dest="within", metavar="GLOB", help="only posts in this subfolder or path")
    many("--tag", help="only posts with this tag; with no query, list them all")
    many("--not", dest="without", metavar="WORD", help="only posts without this word")

    add = parser.add_argument_group("ranking").add_argument
    methods = " and ".join(defaults.methods)
    add("--method", choices=METHOD_NAMES, help=f"only this method (default {methods})")
    add("--passages", action="store_true", help="rank sections instead of whole posts")
    add("--k1", type=float, metavar="X", help="BM25's saturation (default 1.2; for best, 2)")
    add("--b", type=float, metavar="X", help="BM25's length penalty (default 0.75; for best, 0.6)")
    add("--tokenizer", choices=search.TOKENIZERS, help="for tfidf and bm25 (default bigram)")

    add = parser.add_argument_group("output").add_argument
    add("-k", type=int, metavar="N", help=f"hits for each method (default {defaults.k})")
    add("-C", "--context", type=int, default=0, metavar="N", help="show N lines around each match")
    add("--explain", action="store_true", help="show each term's share of each score")
    add("--brief", action="store_true", help="print scores and titles only, as the lecture does")
    add("--json", action="store_true", help="print the hits and notes as JSON")
    add("--vimgrep", action="store_true", help="print path:line:column:text for each hit")

    add_folder_options(parser)
    return parser


def add_folder_options(parser: terminal.Parser) -> None:
    """The options that open_folder() reads. The MCP server takes them too."""
    add = parser.add_argument_group("indexing").add_argument
    add("--exclude", action="append", default=[], metavar="GLOB", help="files or folders to skip")
    add("--follow", action="store_true", help="follow links to folders")
    add("--no-ignore", action="store_true", help="also search what .gitignore names")
    add("--no-cache", action="store_true", help="neither read nor write the saved index")
    terminal.add_embeddings(parser, "also search by meaning,")


def open_folder(paths: list[str], args: argparse.Namespace) -> Folder:
    folder = Folder(
        paths,
        args.exclude,
        follow=args.follow,
        ignore=not args.no_ignore,
        cache=not args.no_cache,
        watch=partial(terminal.progress, label="Indexing"),
        embeddings=args.embeddings,
        model=args.model,
        query_prefix=args.query_prefix,
        passage_prefix=args.passage_prefix,
    )
    if folder.model:
        folder.model.note, folder.model.progress = terminal.note, terminal.progress
    return folder


def parse(parser: terminal.Parser) -> argparse.Namespace:
    """The arguments, with the query's words in one list, whichever options stand among them."""
    args, more = parser.parse_known_args()
    options = more[: more.index("--")] if "--" in more else more
    if odd := [word for word in options if word.startswith("-")]:
        parser.error(f"{odd[0]} is not an option; to search for it, put -- before the query")
    args.query += [word for word in more if word != "--"]
    if args.folder is None and args.query:  # argparse gives up on it at the first option
        args.folder = args.query.pop(0)
    if args.tag:  # a search-as-you-type tool starts with an empty query
        args.query = [word for word in args.query if word.strip()]
    if problem := mistake(args):
        parser.error(problem)
    return args


def mistake(args: argparse.Namespace) -> str | None:
    """What is wrong with the arguments, and the remedy."""
    if re.search(r" -k1 [\d.]+( |$)", " ".join(sys.argv)):  # argparse would read -k 1, and a word
        return "write --k1 for BM25's knob, or -k 1 for one hit"
    if args.json and args.vimgrep:
        return "give --json or --vimgrep, not both"
    if args.context and args.brief:
        return "give -C or --brief, not both"
    if args.context < 0:
        return f"-C takes a number of lines, 0 or more, not {args.context}"
    if args.folder is None:
        return "give a folder, or . for this one, and then the words to search for"
    if not os.path.exists(args.folder):
        problem = f"there is no folder {args.folder}; "
        if late := [word for word in args.query if os.path.isdir(word)]:
            return problem + f"put {late[0]} first, or . for this one, and the query last"
        return problem + "check the path, or put . before the query to search this one"
    if not args.query and not args.tag:
        return "give a folder, and then the words to search for"
    return None


def slips(args: argparse.Namespace) -> list[str]:
    """Notes on arguments that probably don't do what was meant."""
    notes = []
    for position, word in enumerate(args.query):
        stands_like_a_folder = position == 0 and len(args.query) > 1
        is_a_path = os.sep in word and word != os.sep
        if (stands_like_a_folder or is_a_path) and os.path.isdir(word):
            notes.append(
                f"{word} is a folder, but is searched for as a word: "
                "--also adds a folder, and --in keeps to a subfolder"
            )
    if args.tokenizer and args.methods in (["best"], [HYBRID]):
        notes.append("--tokenizer is for --method tfidf and bm25: best has its own")
    if args.embeddings and args.methods != [HYBRID]:
        notes.append(f"--method {args.method} uses no embeddings; leave it out for the hybrid")
    return notes


def search_each_way(args: argparse.Namespace) -> list[HitList]:
    """The hits of each method, from one look at the files."""
    query = " ".join(args.query).encode(errors="surrogateescape").decode(errors="replace")
    folder = open_folder([args.folder, *args.also], args)
    folder.forks = forks.cores()
    return [
        folder.search(
            query,
            args.k,
            args.passages,
            method=method,
            within=args.within,
            tags=args.tag,
            without=args.without,
            explain=args.explain,
            tokenizer=args.tokenizer or "bigram",
            k1=args.k1,
            b=args.b,
            refresh=method == args.methods[0],
        )
        for method in args.methods
    ]


def run(defaults: Defaults) -> int:
    """Search. As with grep, the status is 0 with hits, 1 with none and 2 on an error."""
    args = parse(parser_for(defaults))
    usual = [HYBRID] if args.embeddings else defaults.methods
    args.methods = [args.method] if args.method else usual
    if args.k is None:
        args.k = defaults.k if args.query else sys.maxsize
    gc.disable()  # a search makes many lists and few cycles, and the program ends straight after
    try:
        results = search_each_way(args)
    finally:
        gc.freeze()  # or Python would now look through them all, and again on its way out
        gc.enable()
    notes = slips(args) + [note for hits in results for note in hits.notes]
    notes = list(dict.fromkeys(notes))
    for note in notes:
        if note not in results[0].announced:
            terminal.note(note)
    if args.json:
        display.print_json(results, notes, args.context)
    elif args.vimgrep:
        display.print_places(results, args.context)
    else:  # without a query, every method lists the same pages
        display.print_lists(results if args.query else results[:1], args.brief, args.context)
    return 0 if any(results) else 1


@terminal.command
def lecture() -> int:
    return run(LECTURE)


@terminal.command
def main() -> int:
    return run(EVERY_DAY)
