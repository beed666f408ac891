"""The lecture's TF-IDF and BM25 as rankers. search.Index scores; this quotes, explains, advises."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator
from functools import partial
from math import fsum, hypot
from typing import NamedTuple

from .. import search
from ..index.segments import Document, Posts, Schema
from ..index.snapshot import Slugs, Snapshot
from ..text.page import Page, pages
from . import quotes
from .hits import Hit, Share
from .query import Query, may_hold
from .ranker import Wanted, best_of
from .words import is_run

HINTS = 5  # spelling hints for one query, at most


class Traits(NamedTuple):
    """What the quotes and the notes need to know of a tokenizer."""

    keeps_punctuation: bool = False
    stems: bool = False  # then a token may be no word
    drops_signs: bool = False  # then C++ is C


TRAITS = {
    "bigram": Traits(drops_signs=True),
    "space": Traits(keeps_punctuation=True),
    "stem": Traits(stems=True),
}


def analyze(tokenizer: str, posts: Posts, in_passages: bool) -> Iterator[Iterator[Document]]:
    """Each post, or each of its passages, as a bag of tokens."""
    for slug, post in posts:
        texts = [page.written for page in pages(slug, post, True)] if in_passages else [post.text]
        bags = map(search.TOKENIZERS[tokenizer], texts)
        yield (Document(Counter(tokens), len(tokens), {}) for tokens in bags)


def schema(query: Query) -> Schema:
    """Each tokenizer has an index of its own, which both methods read."""
    return Schema(query.tokenizer, partial(analyze, query.tokenizer), "I")


class LectureRanker(ABC):
    """All that the two methods share, which is all but the formula."""

    def __init__(self, snapshot: Snapshot, query: Query) -> None:
        self.snapshot, self.query, self.postings = snapshot, query, snapshot.postings
        self.tokenize, self.traits = search.TOKENIZERS[query.tokenizer], TRAITS[query.tokenizer]
        self.index = search.Index.of(Slugs(snapshot), self.postings, snapshot.length, self.tokenize)
        self.terms = self.index.look_up(query.words)
        self.found = dict(self.terms)
        marked = {}
        for term, counts in self.found.items():
            token = term if term in self.postings else term.strip("*")  # 型 for *型*
            marked[token] = term, search.idf(len(counts), snapshot.N)
        keeps_punctuation = self.traits.keeps_punctuation
        self.marker = quotes.Marker(self.tokenize, marked, keeps_punctuation, query.phrases)

    @abstractmethod
    def scores(self) -> dict[int, float]:
        """{document: score}, by the lecture's own loop."""

    @abstractmethod
    def share(self, term: str, tf: float, df: int, doc: int) -> Share:
        """What one term adds to a document's score."""

    def top(self, k: int, wanted: Wanted) -> dict[int, float]:
        return best_of(self.scores(), k, self.snapshot.order, wanted)

    def hit(self, doc: int, score: float) -> Hit | None:
        if not (page := self.page(doc)):
            return None
        at_most = fsum(idf for term, idf in self.marker.terms.values() if doc in self.found[term])
        quote = quotes.as_written(page, self.marker, self.query.phrases, at_most)
        return Hit(self.snapshot.slug(doc), self.snapshot.path(doc), score, page, quote)

    def page(self, doc: int) -> Page | None:
        """A document's page, from its file. Only passages and phrases need it rendered."""
        return self.snapshot.read_page(doc, self.snapshot.passages or bool(self.query.phrases))

    def explain(self, doc: int) -> list[Share]:
        return [
            self.share(term, counts.get(doc, 0), len(counts), doc)
            for term, counts in self.found.items()
        ]

    def holders(self, word: str) -> set[int]:
        return {doc for token in self.tokenize(word)[:1] for doc in self.postings.counts(token)}

    def may_hold(self, phrase: str) -> set[int] | None:
        if self.traits.keeps_punctuation:  # "(exit" is no mention of exit
            return None
        return may_hold(phrase, self.tokenize, self.postings)

    def notes(self) -> list[str]:
        """On words that no post holds, and on what only the best ranking does."""
        words, text = self.unknown_words(), self.query.words
        alone = " between spaces" if self.traits.keeps_punctuation else ""
        notes = [f"no post's text has the word {word!r}{alone}" for word in words]
        for i, word in enumerate(words[:HINTS]):
            if nearest := self.nearest(word):
                notes[i] += f"; did you mean {nearest!r}?"
        if words:
            notes.append("--method best also tries word forms, spellings, tags and file names")
        if self.traits.drops_signs and not self.query.phrases and search.spell_out(text) != text:
            notes.append("C++ and C# are searched as C; --tokenizer stem tells them apart")
        return notes

    def unknown_words(self) -> list[str]:
        """The words that no document holds."""
        if all(token in self.postings for token in self.tokenize(self.query.words)):
            return []
        typed = dict.fromkeys(word[0] for word in self.marker.words(search.nfkc(self.query.words)))
        return [word for word in typed if self.tokenize(word) and not self.is_known(word)]

    def is_known(self, word: str) -> bool:
        """Does some document hold the word? A run counts as held if any of its pairs is."""
        if is_run(word):
            return bool(self.index.look_up(word))
        return self.tokenize(word)[0] in self.postings

    def nearest(self, word: str) -> str:
        """The word of the posts that is spelt most like this one, or "" if none comes close."""
        from . import spelling  # here, since most queries need none

        token = self.tokenize(word)[0]
        bare = token.strip("_")  # Markdown shows __init__ as init
        term = (
            bare if bare in self.postings else spelling.nearest(token, self.postings, self.postings)
        )
        if not (term and self.traits.stems):
            return term
        page = self.page(min(self.postings[term], key=self.snapshot.order))
        held = (found[0] for found in self.marker.words(page.written if page else ""))
        forms = {form.lower() for form in held if term in self.tokenize(form)}
        return min(forms, key=lambda form: (abs(len(form) - len(word)), form), default="")


class BM25(LectureRanker):
    @property
    def knobs(self) -> tuple[float, float]:
        return self.query.knobs(search.K1, search.B)

    def scores(self) -> dict[int, float]:
        return self.index.bm25_scores(self.terms, *self.knobs)

    def share(self, term: str, tf: float, df: int, doc: int) -> Share:
        idf, length = search.idf(df, self.index.N), self.index.length[doc] / self.index.avgdl
        score = idf * search.saturation(tf, length, *self.knobs) if tf else 0.0
        return Share(term, score, tf, df, idf)


class TfIdf(LectureRanker):
    def scores(self) -> dict[int, float]:
        self.index.norm = self.snapshot.norm
        return self.index.tfidf_scores(self.terms)

    def share(self, term: str, tf: float, df: int, doc: int) -> Share:
        vector = search.tfidf_vector(self.terms, self.index.N)
        idf = search.log_idf(df, self.index.N)
        norms = hypot(*vector.values()) * self.snapshot.norm[doc]
        score = vector[term] * search.log_tf(tf) * idf / norms if tf else 0.0
        return Share(term, score, tf, df, idf)

    def notes(self) -> list[str]:
        notes = super().notes()
        if self.found and all(len(counts) == self.index.N for counts in self.found.values()):
            notes.append("TF-IDF finds nothing: every post holds these words, so their idf is 0")
        return notes
