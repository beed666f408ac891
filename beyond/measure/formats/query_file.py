"""The user's table of queries and answers. docs/queries.md gives the format."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import inf

from ... import search, terminal
from ..collection import DEFAULT_SET, LabelledQuery
from ..names import DocumentNames
from .table import FORMULA, Row, grade_of, split_rows

COLUMNS = {  # what a header may call each column
    "query": "(search.?)?(query|queries|terms?)|search|question|クエリ|質問|쿼리|질문|검색어",
    "answer": "((expected|right|correct|relevant).?)?(answers?|slug|doc(ument)?(.?id)?|path|file"
    "|post|page)|expected|target|id|正解|回答|정답",
    "grade": "grade|relevance|relevant|rating|label|score",
    "set": "set|group",
    "linked_from": "linked.?from",
}
EXAMPLE = "query<TAB>answer, then rows like: reset my password<TAB>account/passwords.md"
Record = dict[str, str]  # column -> cell


def columns_of(cells: list[str]) -> dict[str, int]:
    """{column: position} if this row is a header. A column's own name beats a mere `id`."""
    columns = {}
    for column, names in COLUMNS.items():
        found = [i for i, cell in enumerate(cells) if re.fullmatch(f"(?i)#? ?(?:{names})", cell)]
        if found:
            columns[column] = min(
                found, key=lambda i: (cells[i].lower() != column, len(cells[i]) < 3)
            )
    return columns if {"query", "answer"} <= columns.keys() else {}


def is_remark(cells: list[str]) -> bool:
    """Is this row a comment, a spreadsheet's hint, or the rule or fence of a Markdown table?"""
    return bool(re.fullmatch(r"#[^\t]*|# .*|sep=|[-:\t]+|```\w*", "\t".join(cells)))


def query_cell(text: str) -> str:
    """A query as a cell that is neither a formula nor a comment."""
    text = re.sub("^(# )+", "", text)
    return "'" + text if text.startswith(FORMULA) else text


def query_in(cell: str) -> str:
    """The query in a cell, without the ' that keeps a spreadsheet from running it."""
    text = " ".join(search.normal("NFC", cell).split())
    return text[1:] if text.startswith("'") and text[1:].startswith(FORMULA) else text


class QueryTable:
    """A query file's text, with its separator and its header worked out."""

    def __init__(self, path: str, text: str, names: DocumentNames) -> None:
        self.path, self.names = path, names
        readings = {separator: split_rows(text, separator) for separator in "\t,;|"}
        self.separator = max(readings, key=lambda separator: self.sense(readings[separator]))
        self.rows = readings[self.separator]
        self.answers_first = self.starts_with_answers()
        if self.answers_first:
            self.rows = [Row(line, [b, a, *rest]) for line, (a, b, *rest) in self.rows]
        first_label = next((line for line, cells in self.rows if self.has_answer(cells[1:])), inf)
        headers = (row for row in self.rows if row.line <= first_label and columns_of(row.cells))
        self.header = next(headers, Row(0, []))
        self.columns = columns_of(self.header.cells)

    def has_answer(self, cells: list[str]) -> bool:
        """Does one of these cells name a document?"""
        return any(map(self.names.find, cells))

    def starts_with_answers(self) -> bool:
        """Does every first cell name a document, while at least two second cells don't?"""
        if not all(len(row.cells) > 1 and self.names.find(row.cells[0]) for row in self.rows):
            return False
        return sum(1 for row in self.rows if not self.names.find(row.cells[1])) >= 2

    def sense(self, rows: list[Row]) -> tuple[bool, int, int]:
        """How well a separator fits: it yields a header, or else most answers, or most rows."""
        sample = [cells for _, cells in rows[:200] if len(cells) > 1]
        return any(map(columns_of, sample)), sum(map(self.has_answer, sample)), len(sample)

    def check_header(self) -> None:
        """Name the columns that are not used, and refuse a second one for answers."""
        used = self.columns.values()
        unused = [cell for i, cell in enumerate(self.header.cells) if cell and i not in used]
        if any(cell.lower().startswith("answer") for cell in unused):
            where = f"{self.path}, line {self.header.line}"
            raise ValueError(f"{where}: give each answer its own row, not column")
        if unused:
            terminal.note(f"{self.path}: not using the columns {', '.join(unused)}")

    def label_rows(self) -> Iterator[Row]:
        """The rows that should be labels: not the header, a title or a comment."""
        started = bool(self.columns)
        for row in self.rows:
            is_aside = row.line < self.header.line or is_remark(row.filled)
            if row.cells == self.header.cells or is_aside and not self.has_answer(row.filled[1:]):
                continue
            if row.filled[0].startswith("# ") or (len(row.filled) == 1 and not started):
                where = f"{self.path}, line {row.line}"
                terminal.note(f"{where}: read as a comment or a title, not as a query")
                continue
            started = True
            yield row

    def record(self, row: Row) -> Record:
        """A row's cells by column."""
        if not self.columns:
            return self.guess_record(row.filled)
        cells, header = row.cells, self.header.cells
        if len(cells) > len(header) and "" not in header[: max(self.columns.values())]:
            cells = row.filled  # lined up with extra tabs
        if any(cells[len(header) :]):
            raise ValueError("more cells than the header has; quote a query that holds a separator")
        return {column: cells[i] for column, i in self.columns.items() if i < len(cells)}

    def guess_record(self, cells: list[str]) -> Record:
        """Without a header: the query, the answer, and then a grade, a set or both."""
        record = dict(zip(["query", "answer"], cells))
        for cell in cells[2:]:
            column = "grade" if re.fullmatch(r"-?[\d.,]+", cell) else "set"
            if column in record or (column == "set" and self.names.find(cell)):
                raise ValueError(f"what is {cell!r}? Give each answer its own row, or add a header")
            record[column] = cell
        return record

    def label(self, record: Record) -> LabelledQuery:
        """One row, as a query with one answer."""
        text = query_in(record.get("query", ""))
        if not text or not record.get("answer"):
            raise ValueError(f"a row needs a query and an answer ({EXAMPLE})")
        grades = {self.names.one(record["answer"]): grade_of(record.get("grade") or "1")}
        group = search.normal("NFKC", record.get("set", "")).rstrip(".。") or DEFAULT_SET
        # A linking page may since have been deleted or excluded; then there is nothing to bar.
        names = [name.strip() for name in record.get("linked_from", "").split("|")]
        linking = [self.names.at(name) or self.names.at(name.removeprefix("./")) for name in names]
        return LabelledQuery(text, group, grades, "", frozenset(filter(None, linking)))

    def queries(self) -> list[LabelledQuery]:
        """The file's queries. All of its bad rows are reported together."""
        self.check_header()
        labels: dict[tuple[str, str], list[LabelledQuery]] = defaultdict(list)
        graded: dict[tuple[str, str, str], int] = {}  # (set, query, answer) -> grade
        faults: list[str] = []
        for row in self.label_rows():
            try:
                label = self.label(self.record(row))
                key, [(answer, grade)] = key_of(label), label.grades.items()
                if graded.setdefault((*key, answer), grade) != grade:
                    raise ValueError(f"{answer!r} has another grade for this query above; keep one")
                labels[key].append(label)
            except ValueError as error:
                fault = f"{self.path}, line {row.line}: {error}"
                if not (labels or faults or self.columns):
                    fault += " (a header names the columns query and answer)"
                faults.append(fault)
        refuse(self.path, faults)
        return merge(labels.values())


def key_of(query: LabelledQuery) -> tuple[str, str]:
    """Rows with the same set and query, whatever their letter case, are one query."""
    return query.set.casefold(), query.text.casefold()


def merge(groups: Iterable[list[LabelledQuery]]) -> list[LabelledQuery]:
    """One query for each group of rows. It and its set are spelt as they first were."""
    spelt: dict[str, str] = {}
    queries = []
    for rows in groups:
        group = spelt.setdefault(rows[0].set.casefold(), rows[0].set)
        grades = {doc: grade for row in rows for doc, grade in row.grades.items()}
        linking = frozenset(doc for row in rows for doc in row.taken_from)
        queries.append(LabelledQuery(rows[0].text, group, grades, taken_from=linking))
    return queries


def refuse(path: str, faults: list[str]) -> None:
    """Stop if there are bad rows, with a line for each."""
    if len(faults) == 1:
        raise ValueError(faults[0])
    for fault in faults:
        terminal.note(fault)
    if faults:
        raise ValueError(f"{path} has {len(faults):,} bad rows, named above; mend or delete them")


def read_queries(path: str, names: DocumentNames) -> list[LabelledQuery]:
    """The queries in a table, as people type or save it."""
    table = QueryTable(path, search.read_text(path), names)
    if not (queries := table.queries()):
        raise ValueError(f"{path}: no queries; write a table with the header {EXAMPLE}")
    if not table.columns and any(query.set.casefold() != DEFAULT_SET for query in queries):
        terminal.note(f"{path} has no header, so words after an answer are read as a set's name")
    return queries
