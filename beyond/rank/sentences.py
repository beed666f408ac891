"""The best ranking's quote: the sentence in which the query's words stand together."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import fsum
from operator import itemgetter
from typing import NamedTuple

from .. import search
from ..text.markdown import plain_line
from ..text.page import Page
from .query import folded, phrase_starts
from .quotes import Marker, Quote, find_whole, lines_of
from .second_look import Clues, Mention, SecondLook, mentions_in, value_of
from .words import is_run, is_unspaced, tok_words

NEW_BLOCK = r"[\s>]*(?:[-*+]\s|\d+[.)]\s|\||$)"  # an item, a table's row, or an empty line
NO_END = (
    r"(?<!\.\w\.)(?<!\b[A-Z]\.)(?<!\b[A-Z][a-z]\.)(?<!\bvs\.)(?<!^\d\.)(?<!^\d\d\.)"  # e.g., Dr.
)
SENTENCE_END = rf"[.!?。！？](?:(?<=[.!?]){NO_END}[\"')\]”]* (?![a-z\d])|(?<![.!?])[」）]*)"
MOST_TRIED = 5  # paragraphs, once one has a match
SOUGHT_LAST = 0.1  # of the query's idf: its commonest words stand everywhere, and lead nowhere
PHRASE = 1000.0  # what a quoted phrase is worth, which is more than any words


class Sentence(NamedTuple):
    """It may run over several lines of the file."""

    lines: list[tuple[int, str]]  # (which line of the page's text, the sentence's part of it)

    @property
    def text(self) -> str:
        return "".join(part for _, part in self.lines).strip()


class Paragraphs:
    """A page's text, with the lines of each hard-wrapped paragraph joined again."""

    def __init__(self, page: Page) -> None:
        self.page, self.lines, self.kinds = page, page.text.split("\n"), page.kinds
        self.starts: dict[int, int] = {}

    def goes_on(self, row: int) -> bool:
        """Does this line carry on the one above it?"""
        if not 0 < row < len(self.lines) or not self.kinds[row - 1] == self.kinds[row] == "text":
            return False
        above = self.lines[row - 1].strip("> \t")
        return above[:1] not in ("", "|") and not search.regex(NEW_BLOCK).match(self.lines[row])

    def start_of(self, row: int) -> int:
        """The first line of the paragraph that holds this one."""
        if not self.lines[row - 1]:  # as for most, and then the steps below are spared
            return row
        start = row
        while start not in self.starts and self.goes_on(start):
            start -= 1
        self.starts[row] = self.starts.get(start, start)
        return self.starts[row]

    def sentences(self, start: int) -> Iterator[Sentence]:
        """The sentences of the paragraph that starts here. The page's own title is not one."""
        row, parts = start, list[tuple[int, str]]()
        while row == start or self.goes_on(row):
            line, done = self.shown(row), 0
            is_prose = self.kinds[row] in ("text", "lead") and "|" not in line
            for end in search.regex(SENTENCE_END).finditer(line) if is_prose else []:
                yield Sentence([*parts, (row, line[done : end.end()])])
                parts, done = [], end.end()
            if line[done:].strip():
                parts.append((row, line[done:]))
            row += 1
        if parts and not (self.kinds[start] != "text" and self.is_title(Sentence(parts).text)):
            yield Sentence(parts)

    def shown(self, row: int) -> str:
        """A line without its marks, and with the space that stands between it and the next."""
        line = self.lines[row]
        if self.kinds[row] != "code":
            line = plain_line(line.replace("|", " | ") if line.startswith("|") else line)
        return line if is_unspaced(line[-1:]) or line.endswith("、") else line + " "

    def is_title(self, text: str) -> bool:
        """Is it the title or the heading that a hit shows anyway?"""
        names = self.page.title, self.page.heading
        return tok_words(text) in [tok_words(name) for name in names if name]


def rows_with(text: str, needle: str) -> Iterator[int]:
    """The lines of a text that hold the needle, counted from 0."""
    row, counted, place = 0, 0, text.find(needle)
    while place >= 0:
        row, counted = row + text.count("\n", counted, place), place
        yield row
        end = text.find("\n", place)
        place = text.find(needle, end) if end >= 0 else -1


def ascii_words(text: str) -> str:
    """Line for line, with a space for all but ASCII words, and a space at each end of each line."""
    words = text.encode("ascii", "replace").translate(search.FOLD_ASCII).decode()
    return " " + words.replace("\n", " \n ") + " "


class Finder:
    """Finds one query in one page."""

    def __init__(self, doc: int, look: SecondLook, phrases: Sequence[str]) -> None:
        self.phrases, words = phrases, look.words
        self.clues: Clues = {}
        for first, clues in look.held_by(doc).telling.items():
            if held := [clue for clue in clues if doc in clue.pages]:
                self.clues[first] = held
        # A flag or a compound is best quoted just as it was typed: --force, and not force.
        self.literals = {
            word.typed.text: word.idf
            for word in words
            if word.typed.matters and not word.typed.text.replace("*", "").isalnum()
        }
        self.values: dict[int, float] = {}  # by term
        self.tokens: dict[int, list[str]] = defaultdict(list)  # those that start its forms
        marked: dict[str, tuple[str, float]] = {}
        for first, clues in self.clues.items():
            for rest, word, term, value, _ in clues:
                self.values[term] = value
                self.tokens[term].append(first)
                is_stray = len(first) == 1 and is_run(first) and len(words[word].typed.core) > 1
                if not is_stray:  # one kanji of a word is not marked where it stands alone
                    marked |= dict.fromkeys([first, *rest], (str(term), value))
        self.marker = Marker(tok_words, marked, verbatim=[*phrases, *self.literals])

    def in_text(self, page: Page) -> Quote | None:
        """The sentence with the most of the query, and of those the first with it in a row."""
        paragraphs = Paragraphs(page)
        phrase_rows = [set(phrase_starts(phrase, page.text)) for phrase in self.phrases]
        best, most = None, (0.0, 0)
        for quickly in True, False:
            likeliest = self.likeliest(paragraphs, phrase_rows, quickly)
            for tried, (start, ceiling) in enumerate(likeliest):
                if best and (tried >= MOST_TRIED or ceiling < most[0] - 1e-9):
                    break
                for sentence in paragraphs.sentences(start):
                    if (worth := self.worth(sentence.text)) > most:
                        best, most = sentence, worth
            if best:
                return Quote(page.line_of(self.own_row(best)), best.text, self.marker, True)
        return None

    def likeliest(
        self, paragraphs: Paragraphs, phrase_rows: list[set[int]], quickly: bool
    ) -> list[tuple[int, float]]:
        """(start, about the most that it can be worth) of the paragraphs, without tokenizing.

        The quick way finds the telling words, whole where the page has them so. The other also
        finds the commonest words, those with accents, and every one inside an identifier.
        """
        text = paragraphs.page.text.lower() if quickly else folded(paragraphs.page.text)
        words = ascii_words(text) if quickly else ""
        unsought = fsum(self.values.values())
        enough = SOUGHT_LAST * unsought if quickly else -1
        groups = [(rows, PHRASE) for rows in phrase_rows]
        groups += [(set(rows_with(text, it.lower())), idf) for it, idf in self.literals.items()]
        for term in sorted(self.values, key=lambda term: -self.values[term]):
            if unsought < enough:
                break
            needles = [search.fold(token) for token in self.tokens[term]]
            rows = {row for needle in needles for row in rows_with(words, f" {needle} ")}
            rows = rows or {row for needle in needles for row in rows_with(text, needle)}
            groups.append((rows, self.values[term]))
            unsought -= self.values[term]
        ceilings: dict[int, float] = {}
        for rows, value in groups:
            for start in set(map(paragraphs.start_of, sorted(rows))):
                ceilings[start] = ceilings.get(start, unsought) + value
        starts = sorted(ceilings)
        if paragraphs.kinds[0] == "lead" and 0 in ceilings:  # the description comes after the body
            starts.append(starts.pop(0))
        rounded = {ceiling: round(ceiling, 9) for ceiling in set(ceilings.values())}
        likeliest = [(start, rounded[ceilings[start]]) for start in starts]
        return sorted(likeliest, key=itemgetter(1), reverse=True)

    def worth(self, text: str) -> tuple[float, int]:
        """How much of the query a text holds, and how often two of its words stand side by side."""
        mentions = mentions_in(tok_words(text), self.clues)
        value = value_of(mentions)
        for literal, bonus in self.literals.items():
            if literal.lower() in text.lower() and find_whole(literal.lower(), text.lower()) >= 0:
                value += bonus if literal in text else bonus * 0.9  # -i is not -I
        value += PHRASE * sum(any(True for _ in phrase_starts(p, text)) for p in self.phrases)
        return round(value, 9), len(neighbours_in(mentions))

    def own_row(self, sentence: Sentence) -> int:
        """The line of a sentence on which a phrase starts, or else on which most is matched."""
        text = "\n".join(part for _, part in sentence.lines)
        for phrase in self.phrases:
            for n in phrase_starts(phrase, text):
                return sentence.lines[n][0]
        if len(sentence.lines) == 1:
            return sentence.lines[0][0]
        return max(sentence.lines, key=lambda line: self.worth(line[1]))[0]

    def is_hidden(self, page: Page) -> bool:
        """Is the query only where no hit shows it: not in its title, heading or path?"""
        shown = " ".join([page.title, page.heading, *page.folders, *page.names[:1]])
        return bool(self.clues) and not mentions_in(tok_words(shown), self.clues)

    def in_markup(self, page: Page) -> Quote | None:
        """The line with the most of the query as it was written: a tag, a link or a comment."""
        body = lines_of(page, page.written.partition("\n")[2])
        lines = [*enumerate(page.front.split("\n"), 1), *body]
        number, line = max(lines, key=lambda line: self.worth(line[1]))
        return Quote(number, line, self.marker, True) if self.worth(line)[0] else None


def neighbours_in(mentions: list[Mention]) -> set[tuple[int, int]]:
    """The pairs of different words that stand side by side."""
    pairs = zip(mentions, mentions[1:])
    return {(a.word, b.word) for (i, a), (j, b) in pairs if j <= i + 1 and a.word != b.word}


def opening(page: Page, line: int = 0) -> Quote:
    """The first sentence of a page, or the first from a line of its file on."""
    paragraphs, unmarked = Paragraphs(page), Marker(tok_words, {})
    for kinds in ("lead", "text"), ("code", "h1", "h2", "h3", "h4", "h5", "h6"):
        for row, kind in enumerate(page.kinds):
            if kind in kinds and page.line_of(row) >= line and not paragraphs.goes_on(row):
                for sentence in paragraphs.sentences(row):
                    if tok_words(sentence.text):
                        number = page.line_of(sentence.lines[0][0])
                        return Quote(number, sentence.text, unmarked, True)
    return Quote(max(line, page.title_line), "", unmarked, True)
