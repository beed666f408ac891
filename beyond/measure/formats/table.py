"""Rows and cells, from a table that was typed by hand or saved by a spreadsheet, and back."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from ... import search

FORMULA = tuple("=+-@")  # a spreadsheet runs a cell that starts with one of these


class Row(NamedTuple):
    """The cells that start on one line of a file."""

    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        """The cells that are not empty."""
        return list(filter(None, self.cells))


def numbered_lines(path: str) -> Iterator[tuple[int, str]]:
    """A file's lines that are not blank, with their numbers."""
    return (row for row in enumerate(search.read_text(path).split("\n"), 1) if row[1].strip())


def saved_cells(lines: Iterable[str], separator: str) -> tuple[list[str], int]:
    """The first row as a spreadsheet quotes it, or [] if none would; and how many lines it took."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        cells = next(reader)
    except csv.Error:
        cells = []
    swallowed_a_row = any(separator in cell.partition("\n")[0] for cell in cells if "\n" in cell)
    return [] if swallowed_a_row else cells, reader.line_num


def typed_cells(line: str, separator: str) -> list[str]:
    """A line's cells, where a stray quote is just text."""
    return [re.sub(r'^"([^"]*)"$', r"\1", cell.strip()) for cell in line.split(separator)]


def split_rows(text: str, separator: str) -> list[Row]:
    """The rows that are not empty. Quotes are a spreadsheet's if they can be, or else text."""
    rows, lines = [], io.StringIO(text).readlines()
    at = strayed_to = 0  # the lines that a stray quote ran over are read singly, to stay linear
    while at < len(lines):
        end = at + 1 if at < strayed_to else len(lines)
        cells, used = saved_cells((lines[i] for i in range(at, end)), separator)
        if not cells:
            strayed_to = max(strayed_to, at + used - 1)
            cells, used = typed_cells(lines[at], separator), 1
        cells = [cell.strip().replace("\n", " ") for cell in cells]
        if any(cells):
            rows.append(Row(at + 1, cells))
        at += used
    return rows


def join_row(cells: Iterable[str], separator: str = "\t") -> str:
    """One line of a table, quoted as a spreadsheet would."""
    line = io.StringIO()
    csv.writer(line, delimiter=separator, lineterminator="\n").writerow(cells)
    return line.getvalue()


def grade_of(cell: str, lowest: float = 0) -> int:
    """A grade, also as a spreadsheet writes it: 2, 2.0 or 2,00."""
    with suppress(ValueError):
        grade = float(cell.replace(",", "."))
        if grade.is_integer() and grade >= lowest:
            return int(grade)
    raise ValueError(f"the grade {cell[:20]!r} should be a whole number, 0 or more")
