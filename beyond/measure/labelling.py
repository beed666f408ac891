"""Label queries at a prompt: type one, see what our systems find, and pick the right posts."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Sequence
from contextlib import suppress

from .. import search, terminal
from . import sources, systems
from .collection import DEFAULT_SET, Collection, LabelledQuery, RankFn
from .formats.query_file import QueryTable, key_of, query_cell, query_in
from .formats.table import join_row
from .names import DocumentNames, name_cell

SET = "typed"
POOLED = 5  # hits from each system
NEW_FILE = "query\tanswer\tset\n"


class LabelFile:
    """A query file that rows are added to, in the layout that it already has."""

    def __init__(self, path: str, names: DocumentNames) -> None:
        text = search.read_text(path) if os.path.exists(path) else ""
        self.path, self.added = path, 0
        self.table = QueryTable(path, text if text.strip() else NEW_FILE, names)
        queries = self.table.queries()
        if not (queries or self.table.columns):
            raise ValueError(f"{path} is not a query file; give the name of one, or a new name")
        self.set = SET if "set" in self.table.columns else DEFAULT_SET
        self.known = {(key_of(query), doc) for query in queries for doc in query.grades}
        self.append("" if text.strip() else NEW_FILE)  # if it can't be written, say so now

    def append(self, text: str) -> None:
        """Add to the file, on a new line and with the line ending that it has."""
        with open(self.path, "ab+") as file:
            file.seek(max(0, file.tell() - 2))
            last = file.read()
            if text and last and not last.endswith((b"\n", b"\r")):
                text = "\n" + text
            text = text.replace("\n", "\r\n") if last == b"\r\n" else text
            file.write(text.encode("utf-8", "backslashreplace"))

    def add(self, text: str, answer: str) -> bool:
        """Save one label, unless the file already grades this answer to this query."""
        if (label := (key_of(LabelledQuery(text, self.set)), answer)) in self.known:
            return False
        record = {"query": query_cell(text), "answer": name_cell(answer), "set": self.set}
        table = self.table
        unnamed = {"answer": 0, "query": 1} if table.answers_first else {"query": 0, "answer": 1}
        places = table.columns or unnamed
        cells = [""] * max(2, len(table.header.cells))
        for column, place in places.items():
            cells[place] = record.get(column, "")
        self.append(join_row(cells, table.separator))
        self.known.add(label)
        self.added += 1
        return True


def pool(collection: Collection, rankers: list[RankFn], text: str) -> list[str]:
    """The posts that any system puts near the top, those that most agree on first."""
    pooled = systems.fuse(*(collection.system(rank, POOLED) for rank in rankers))
    return [doc for doc, _ in pooled(LabelledQuery(text))]


def chosen(reply: str, pooled: list[str], names: DocumentNames) -> list[str]:
    """The posts that a reply means: numbers from the list, names, or both."""
    reply = search.nfkc(reply)
    if not reply.isdigit() and names.find(reply):  # one name, which may hold spaces
        return [names.one(reply)]
    posts = []
    for word in re.findall(r"[^\s,、]+", reply):
        if not re.fullmatch("[0-9]{1,2}", word):
            posts.append(names.one(word))
        elif 1 <= int(word) <= len(pooled):
            posts.append(pooled[int(word) - 1])
        else:
            raise ValueError(
                f"the list has no number {word}; for a post of that name, type ./{word}"
            )
    return posts


def ask_for_answers(pooled: list[str], names: DocumentNames) -> list[str]:
    """Ask until the reply makes sense."""
    while True:
        try:
            return chosen(
                input("right ones (numbers or a name; Enter skips)> ").strip(), pooled, names
            )
        except ValueError as error:
            terminal.note(str(error))


def label(folder: str, exclude: Sequence[str], path: str) -> None:
    """Ask for queries and their answers until an empty line, Ctrl-D or Ctrl-C."""
    if not sys.stdin:
        raise ValueError("standard input is closed; run --label in a terminal")
    collection = sources.load_folder(folder, exclude)
    names = sources.PostNames(collection)
    file = LabelFile(path, names)
    index = systems.build_index(collection, search.tok_bigram)
    rankers: list[RankFn] = [
        index.tfidf,
        index.bm25,
        systems.build_index(collection, search.tok_space).bm25,
        systems.build_index(collection, search.tok_stem).bm25,
        systems.BestIndex(collection).rank,
    ]
    if sys.stdin.isatty():
        with suppress(ImportError):  # arrow keys and history, where Python has them
            import readline  # noqa: F401
    with suppress(EOFError):
        while text := query_in(terminal.printable(input("\nquery (Enter ends)> "))):
            pooled = pool(collection, rankers, text)
            for number, doc in enumerate(pooled, 1):
                title = collection.docs[doc].partition("\n")[0][:100]
                terminal.say(f"{number:4}  {title}  [{doc}]")
            if not pooled:
                terminal.say("      (no hits)")
            for answer in ask_for_answers(pooled, names):
                terminal.say(
                    f"  {'saved' if file.add(text, answer) else 'already there'}: {answer}"
                )
    terminal.note(f"added {file.added:,} labels to {path}")
