"""The shapes that all measuring shares: a labelled query, a collection, and a system's run."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from typing import Optional

from .. import search, terminal
from ..text.page import Page, pages

DEFAULT_SET = "queries"
DEPTH = 100  # hits a query, in a run that is exported, fused or explained

Run = dict[str, search.Hits]  # query id -> ranking
Ranks = Sequence[Optional[int]]  # for each query, where its first right answer stands in the top 10
RankFn = Callable[[str, int], search.Hits]  # (query, k) -> the k best
Metrics = Callable[..., tuple[float, float, Ranks]]  # evaluate.metrics


@dataclass
class LabelledQuery:
    """What a reader would type, and which documents answer it."""

    text: str
    set: str = DEFAULT_SET
    grades: dict[str, int] = field(default_factory=dict)  # document id -> grade; above 0 is right
    id: str = ""
    taken_from: frozenset[str] = frozenset()  # the documents that the query was copied out of

    def __post_init__(self) -> None:
        # Named by its content, so that a run still fits after the query file is edited or sorted.
        self.id = self.id or "q" + sha256(ascii((self.set, self.text)).encode()).hexdigest()[:12]

    @property
    def answers(self) -> frozenset[str]:
        """The right documents."""
        return frozenset(doc for doc, grade in self.grades.items() if grade > 0)

    @property
    def barred(self) -> frozenset[str]:
        """The documents that don't compete: they hold the very query, yet are not its answer."""
        return self.taken_from - self.answers


System = Callable[[LabelledQuery], search.Hits]  # the best posts that compete for a query


@dataclass
class Collection:
    """Documents, and the queries to ask of them."""

    name: str
    docs: dict[str, str]  # id -> text, whose first line is the title
    queries: list[LabelledQuery]
    folder: str = ""  # where the Markdown is; a BEIR collection has none
    files: dict[str, str] = field(default_factory=dict)  # id -> path in that folder
    exclude: Sequence[str] = ()
    by_passage: bool = False  # rank passages, and then each post by its best one

    def sets(self) -> dict[str, list[LabelledQuery]]:
        """The queries by set, in the order of their first mention."""
        sets = defaultdict(list)
        for query in self.queries:
            sets[query.set].append(query)
        return dict(sets)

    def passages(self) -> Iterator[tuple[str, Page]]:
        """(post id, passage) for each passage of the folder, cut as the search command cuts."""
        files = terminal.progress(self.files.items(), "Cutting passages")
        for slug, post in search.read_posts(self.folder, files):
            for passage in pages(slug, post, True):
                yield slug, passage

    @cached_property
    def _cut(self) -> dict[str, tuple[str, str]]:
        """{passage id: (post id, text)}, or nothing where whole posts are ranked."""
        if not self.by_passage:
            return {}
        return {slug + page.anchor: (slug, page.written) for slug, page in self.passages()}

    def texts(self) -> dict[str, str]:
        """{id: text} of what is indexed: the posts, or their passages."""
        return {name: text for name, (_, text) in self._cut.items()} or self.docs

    def hits(self, rank: RankFn, query: LabelledQuery, k: int) -> search.Hits:
        """The k best posts that compete for a query, from a ranker of `texts()`."""
        barred = query.barred
        depth = (k + len(barred)) * (4 if self.by_passage else 1)
        while True:
            found = rank(query.text, depth)
            posts: dict[str, float] = {}
            for name, score in found:
                posts.setdefault(self._cut[name][0] if name in self._cut else name, score)
            hits = [hit for hit in posts.items() if hit[0] not in barred]
            if len(hits) >= k or len(found) < depth:
                return hits[:k]
            depth *= 4  # the passages came from too few posts

    def system(self, rank: RankFn, k: int) -> System:
        """A ranker as a system. It ranks each query once, however many reports need its hits."""
        run: Run = {}

        def hits(query: LabelledQuery) -> search.Hits:
            if query.id not in run:
                run[query.id] = self.hits(rank, query, k)
            return run[query.id]

        return hits

    def runs(self, systems: dict[str, System]) -> dict[str, Run]:
        """Each system's hits for every query."""
        return {
            name: {query.id: system(query) for query in terminal.progress(self.queries, name)}
            for name, system in systems.items()
        }
