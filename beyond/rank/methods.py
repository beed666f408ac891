"""The three methods behind one face. Each ranks a query, marks its terms, explains, and advises."""

from __future__ import annotations

from collections import Counter
from itertools import chain
from math import hypot

from .. import search
from ..index.corpus import Corpus
from ..text.documents import Document
from . import best, spelling
from .filters import Wanted
from .hits import Share
from .pages import WEIGHTS
from .query import Query
from .snippets import Marker
from .words import is_run

HINTS = 5  # spelling hints for one query, at most


class BM25:
    """The lecture's BM25, which search.Index works out."""

    as_seen = False  # does it search, and so quote, what a reader sees or what was written?

    def __init__(self, corpus: Corpus, query: Query, k1: float | None, b: float | None) -> None:
        self.corpus, self.index, self.query = corpus, corpus.index, query
        self.k1, self.b = search.K1 if k1 is None else k1, search.B if b is None else b
        self.looked_up = self.index.look_up(query.words)
        self.found = dict(self.looked_up)

    def top(self, k: int) -> search.Hits:
        return self.index.bm25(self.query.words, k, self.k1, self.b)

    def rank(self, k: int, wanted: Wanted) -> list[tuple[int, float]]:
        return best.first(k, self.top, self.corpus.order, wanted)

    def marker(self) -> Marker:
        terms = {}
        for term, counts in self.found.items():
            token = term if term in self.index.postings else term.strip("*")  # 型 for *型*
            terms[token] = term, search.idf(len(counts), self.index.N)
        return Marker(self.index.tokenize, terms)

    def share(self, term: str, tf: float, df: int, doc: int) -> Share:
        idf, length = search.idf(df, self.index.N), self.index.length[doc] / self.index.avgdl
        return Share(
            term, idf * search.saturation(tf, length, self.k1, self.b) if tf else 0.0, tf, df, idf
        )

    def explain(self, doc: int, document: Document) -> list[Share]:
        return [
            self.share(t, counts.get(doc, 0), len(counts), doc) for t, counts in self.found.items()
        ]

    def notes(self) -> list[str]:
        """On words that no post holds, and on what only the best ranking does."""
        index, text = self.index, self.query.words
        words = self.unknown_words()
        alone = " between spaces" if self.marker().keeps_punctuation else ""
        notes = [f"no post's text has the word {word!r}{alone}" for word in words]
        for i, word in enumerate(words[:HINTS]):
            if nearest := self.nearest(word):
                notes[i] += f"; did you mean {nearest!r}?"
        if words:
            notes.append("--method best also tries word forms, spellings, tags and file names")
        if (
            index.tokenize("C#") == ["c"]
            and not self.query.phrases
            and search.spell_out(text) != text
        ):
            notes.append("C++ and C# are searched as C; --tokenizer stem tells them apart")
        return notes

    def unknown_words(self) -> list[str]:
        """The words that no document holds. A run counts as held if any of its pairs is."""
        index = self.index
        if all(token in index.postings for token in index.tokenize(self.query.words)):
            return []
        typed = (word[0] for word in self.marker().words(search.nfkc(self.query.words)))
        return [
            word
            for word in filter(index.tokenize, dict.fromkeys(typed))
            if not (
                index.look_up(word) if is_run(word) else index.postings[index.tokenize(word)[0]]
            )
        ]

    def nearest(self, word: str) -> str:
        """The word of the posts that is spelt most like this one, or "" if none comes close."""
        tokenize, postings = self.index.tokenize, self.index.postings
        token = tokenize(word)[0]
        bare = [token.strip("_")] if token.strip("_") in postings else []  # __init__ shows as init
        for term in bare or spelling.nearest(token, postings):
            if tokenize("words") == ["words"]:
                return term
            document = self.corpus.document(min(postings[term], key=self.corpus.order))
            held = (found[0] for found in self.marker().words(document.text if document else ""))
            forms = {form.lower() for form in held if term in tokenize(form)}  # a stem is no word
            return min(forms, key=lambda form: (abs(len(form) - len(word)), form), default="")
        return ""


class TfIdf(BM25):
    """The lecture's TF-IDF. It reads a query as BM25 does."""

    def top(self, k: int) -> search.Hits:
        self.corpus.need_norms()
        return self.index.tfidf(self.query.words, k)

    def share(self, term: str, tf: float, df: int, doc: int) -> Share:
        vector = search.tfidf_vector(self.looked_up, self.index.N)
        idf = search.log_idf(df, self.index.N)
        norms = hypot(*vector.values()) * self.index.norm[doc]
        score = vector[term] * search.log_tf(tf) * idf / norms if tf else 0.0
        return Share(term, score, tf, df, idf)

    def notes(self) -> list[str]:
        notes = super().notes()
        if self.found and all(len(counts) == self.index.N for counts in self.found.values()):
            notes.append("TF-IDF finds nothing: every post holds these words, so their idf is 0")
        return notes


class Best:
    """The best ranking, which best.Best works out."""

    as_seen = True

    def __init__(self, corpus: Corpus, query: Query, k1: float | None, b: float | None) -> None:
        self.best, self.index = corpus.best, corpus.index
        self.k1, self.b = best.K1 if k1 is None else k1, best.B if b is None else b
        self.found, self.changes = self.best.reader.read(query.words, " ".join(query.phrases))
        self.look = best.SecondLook(self.found)
        self.looked_again: set[int] = set()

    def rank(self, k: int, wanted: Wanted) -> list[tuple[int, float]]:
        hits = self.best.top(self.found, k, self.k1, self.b, wanted)
        self.looked_again = {doc for doc, _ in hits[: best.AGAIN]}
        return hits

    def marker(self) -> Marker:
        terms = {form: (term.label, term.idf) for form, term in self.look.term_of.items()}
        return Marker(self.index.tokenize, terms)

    def explain(self, doc: int, document: Document) -> list[Share]:
        """A term's score is shared out among the fields, as they made up its weighted count."""
        fields = {name: Counter(chain(*rows)) for name, rows in document.page.fields().items()}
        length, shares = self.index.length[doc] / self.index.avgdl, []
        for term in self.look.terms:
            tf, df = term.counts.get(doc, 0), len(term.counts)
            for field, counts in fields.items():
                held = [(counts[form], credit) for form, credit in term.forms.items()]
                if tf and (part := WEIGHTS[field] * sum(n * credit for n, credit in held)):
                    score = term.idf * search.saturation(tf, length, self.k1, self.b) * part / tf
                    mentions = sum(n for n, _ in held)
                    shares.append(Share(term.label, score, mentions, df, term.idf, field))
            shares += [] if tf else [Share(term.label, 0.0, 0, df, term.idf, "no field")]
        bonuses = self.look.bonuses(self.index.card(doc)) if doc in self.looked_again else {}
        return shares + [Share("", score, field=rule) for rule, score in bonuses.items() if score]

    def notes(self) -> list[str]:
        return self.changes


METHODS: dict[str, type[BM25] | type[Best]] = {"tfidf": TfIdf, "bm25": BM25, "best": Best}
