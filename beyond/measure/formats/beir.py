"""Read a collection in the BEIR layout: corpus.jsonl, queries.jsonl, and labels in qrels/."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Container, Iterator
from math import inf
from typing import NamedTuple

from ... import search, terminal
from ..collection import LabelledQuery
from .table import Row, grade_of, numbered_lines, split_rows

LABEL_KEYS = "query-id", "corpus-id", "score"


class JsonLine(NamedTuple):
    """A line of corpus.jsonl or of queries.jsonl. Only our exports have the last two keys."""

    text: str
    title: str
    set: str
    linked_from: frozenset[str]


def parse_entry(line: str) -> tuple[str, JsonLine]:
    """(_id, entry) from one line of JSON."""
    record = json.loads(line)
    text, title = record["text"], str(record.get("title") or "")
    if not isinstance(text, str):
        raise TypeError("text is not a string")
    linking = frozenset(map(str, record.get("linked_from") or []))
    return str(record["_id"]), JsonLine(text, title, str(record.get("set", "test")), linking)


def read_entries(path: str) -> dict[str, JsonLine]:
    """{_id: entry} from a file with one JSON object on each line."""
    entries: dict[str, JsonLine] = {}
    for number, line in numbered_lines(path):
        try:
            name, entry = parse_entry(line)
        except (ValueError, KeyError, TypeError, RecursionError):
            raise ValueError(f"{path}, line {number}: should be JSON with _id and text") from None
        if entries.setdefault(name, entry) is not entry:
            raise ValueError(f"{path}, line {number}: the _id {name!r} is used twice; keep one")
    if not entries:
        raise ValueError(f"{path} is empty: it should hold a JSON object on each line")
    return entries


def read_corpus(folder: str) -> dict[str, str]:
    """{_id: title, newline, text}."""
    entries = read_entries(os.path.join(folder, "corpus.jsonl"))
    return {name: f"{entry.title}\n{entry.text}" for name, entry in entries.items()}


def table_labels(path: str, known: Container[str]) -> list[Row]:
    """The rows of BEIR's test.tsv, less its header. Cells may be quoted, as BEIR reads them."""
    rows = split_rows(search.read_text(path), "\t")
    first = rows[0].cells if rows else ["0"]
    if set(LABEL_KEYS) <= set(first):  # the header says where each one is
        places = [first.index(key) for key in LABEL_KEYS]
        return [Row(line, [cells[i] for i in places if i < len(cells)]) for line, cells in rows[1:]]
    if first[0] not in known and not re.search(r"\d$", first[-1]):  # a header in other words
        rows = rows[1:]
    return [Row(row.line, row.filled) for row in rows]


def json_labels(path: str) -> Iterator[Row]:
    """The same rows, from MTEB's test.jsonl."""
    for number, line in numbered_lines(path):
        try:
            record = json.loads(line)
            yield Row(number, [str(record[key]) for key in LABEL_KEYS])
        except (ValueError, KeyError, TypeError, RecursionError):
            keys = ", ".join(LABEL_KEYS)
            raise ValueError(f"{path}, line {number}: should be JSON with {keys}") from None


def read_labels(folder: str, known: Container[str]) -> tuple[str, dict[str, dict[str, int]]]:
    """The labels' file, and {query id: {document id: grade}}. A grade below 0 marks spam."""
    table, lines = (os.path.join(folder, "qrels", name) for name in ("test.tsv", "test.jsonl"))
    if not (path := next(filter(os.path.exists, [table, lines]), "")):
        raise ValueError(f"{table} is missing; copy the split that you want to that name")
    labels: dict[str, dict[str, int]] = {}
    for line, cells in table_labels(path, known) if path == table else json_labels(path):
        try:
            if len(cells) != 3:
                raise ValueError("should be a query's _id, a document's _id and a grade, with tabs")
            if cells[0] not in known:
                raise ValueError(f"queries.jsonl has no _id {cells[0]!r}; add it, or drop this row")
            labels.setdefault(cells[0], {})[cells[1]] = grade_of(cells[2], lowest=-inf)
        except ValueError as error:
            raise ValueError(f"{path}, line {line}: {error}") from None
    if not labels:
        raise ValueError(f"{path} labels no query; add rows, or give --queries FILE")
    return path, labels


def read_queries(folder: str, docs: dict[str, str]) -> list[LabelledQuery]:
    """The labelled queries. As in BEIR, a document with a query's own id is that query."""
    entries = read_entries(os.path.join(folder, "queries.jsonl"))
    path, labels = read_labels(folder, entries)
    if lost := {doc for grades in labels.values() for doc in grades} - docs.keys():
        terminal.note(
            f"{path}: {len(lost)} labelled ids are not in the corpus, such as {min(lost)!r}"
        )
    queries = []
    for name, grades in labels.items():
        entry = entries[name]
        copies = frozenset(doc for doc in (name, *entry.linked_from) if doc in docs)
        queries.append(LabelledQuery(entry.text, entry.set, grades, name, copies))
    return queries
