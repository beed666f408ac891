"""Find a document by what people call it: its id, its path, or the end of either."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from urllib.parse import quote

from .. import search
from .formats.table import FORMULA

SUGGESTIONS = 20  # each one is a look at every name, so later mistakes go without
# Control codes, bytes that are not UTF-8, a separator of linked_from, and what a cell is trimmed of
LOST_IN_A_CELL = r'[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\udc80-\udcff|]|^[\s#"]|\s\Z'


def without_line(name: str) -> str:
    """a.md, from a.md:12 as search.py prints it."""
    return re.sub(r":\d+$", "", name)


def name_cell(slug: str) -> str:
    """A document's id as a table's cell. What a table would lose or run is escaped, as in a URL."""
    name = re.sub(LOST_IN_A_CELL, lambda char: quote(os.fsencode(char[0])), slug)
    return "./" + name if name.startswith(FORMULA) else name


class DocumentNames:
    """The names of some documents: their ids, and their paths in a folder if they have any."""

    def __init__(self, ids: Iterable[str], files: Mapping[str, str], folder: str = "") -> None:
        self.folder, self.suggested = folder, 0
        self.exact = {name: name for name in ids}
        self.exact |= {search.normal("NFC", files[i]): i for i in self.exact if i in files}
        self.exact = {name_cell(name): slug for name, slug in self.exact.items()} | self.exact
        self.whole: dict[str, set[str]] = defaultdict(set)  # these two ignore letter case
        self.ending: dict[str, set[str]] = defaultdict(set)
        for name, slug in self.exact.items():
            self.whole[name.casefold()].add(slug)
            parts = name.casefold().split("/")
            for start in range(1, len(parts)):
                self.ending["/".join(parts[start:])].add(slug)

    def at(self, path: str) -> str:
        """The id of the file at just this path, in any letter case, or ""."""
        return self.exact.get(path) or min(self.whole.get(path.casefold(), [""]))

    def find(self, name: str) -> list[str]:
        """The ids that an id or a path could mean."""
        name = search.normal("NFC", name)
        file = without_line(name)
        path = re.sub(r"^(?:\.?/)+|/$", "", file.replace("\\", "/"))
        spellings = [name, path]
        if self.folder and os.path.isfile(file):
            spellings.append(os.path.relpath(file, self.folder).replace(os.sep, "/"))
        for spelling in spellings:
            if spelling in self.exact:
                return [self.exact[spelling]]
        return sorted(self.whole.get(path.casefold()) or self.ending.get(path.casefold(), set()))

    def meanings(self, name: str) -> list[str]:
        """The same, for a name that is known to be an answer and so is worth a longer search."""
        return self.find(name)

    def one(self, name: str) -> str:
        """The id that an answer means. Raises ValueError with the nearest, or with the choices."""
        found = self.meanings(name)
        if len(found) > 1:
            raise ValueError(f"{name!r} could be {' or '.join(found[:5])}; give more of its path")
        if not found:
            raise ValueError(f"no document is called {name[:200]!r}; {self.remedy(name[:200])}")
        return found[0]

    def remedy(self, name: str) -> str:
        """What to write in place of a name that means nothing."""
        self.suggested += 1
        if self.suggested > SUGGESTIONS:
            return "give its id or its path"
        [close] = get_close_matches(name.casefold(), [*self.whole, *self.ending], n=1, cutoff=0)
        return f"the nearest id is {min(self.whole.get(close) or self.ending[close])!r}"
