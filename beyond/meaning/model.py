"""A model, and its vectors of an index's pages, which follow the index as that follows the files.

A segment never changes, so neither does its sketch. To be up to date is to have a sketch of each
segment, and to make one is to send those of its pieces that have no vectors yet.
"""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from math import fsum
from threading import Lock, Thread
from time import perf_counter
from typing import Any
from weakref import WeakKeyDictionary

from .. import search
from ..index.reader import IndexReader, SegmentReader
from ..index.segments import Damaged, Segment
from ..index.snapshot import Snapshot
from ..rank.fields import stored_page
from ..rank.query import Query
from ..text.page import Page, pages
from .client import Client, Input, Patience, Unavailable, Vector, unit
from .pieces import MOST_TOKENS, fitted, pieces_of
from .sketch import Sketch
from .vectors import VectorFile, Vectors, digest

PROBE = Input("", "Which model is this?")
FIRST_BATCH, LARGEST_BATCH = 8, 31  # texts. With the probe, 32 is the most that TEI takes.
BATCH_SECONDS = 2  # a slow server gets smaller batches, so that progress shows and little is lost
QUERY_PIECES = 4  # of a very long query, the model reads so many
WAIT_FOR_A_TURN = 4  # seconds, while another thread is embedding
AT_ONCE = Patience(timeout=4, waits=[0.2], longest_wait=0.5)  # for a search's query
SOON = Patience(timeout=30, waits=[1, 2, 4], longest_wait=60)  # for its passages

Note = Callable[[str], None]
Progress = Callable[[Collection[Any], str], Iterable[Any]]  # (items, what is being done) -> items


def passages_of(index: IndexReader, doc: int) -> list[Page]:
    """A document's passages, so that searches with and without --passages share their vectors."""
    page = stored_page(index, doc)
    if page.anchor or not isinstance(index, Snapshot):
        return [page]
    try:
        post = search.read_post(index.path(doc))
    except (OSError, ValueError):
        return [page]
    [now] = pages(index.slug(doc), post, False)
    if (now.title, now.text) != (page.title, page.text):  # it has changed since it was indexed
        return [page]
    return list(pages(index.slug(doc), post, True))


def mean_of(vectors: list[Vector]) -> Vector:
    """One direction for a text that was embedded in parts."""
    if len(vectors) == 1:
        return vectors[0]
    total = [fsum(values) for values in zip(*vectors)]
    return unit(total) if any(total) else vectors[0]


class Model:
    """A model at an address, and what is kept of it between searches. Threads may share it."""

    def __init__(
        self,
        url: str | None,
        name: str | None,
        query_prefix: str = "",
        passage_prefix: str = "",
        cache: bool = True,
    ) -> None:
        if not (url and name):
            raise ValueError("to use embeddings, give both --embeddings URL and --model NAME")
        self.client = Client(url, name)
        self.query_prefix, self.passage_prefix = query_prefix, passage_prefix
        # A program that shows its work sets these. Otherwise, notes only come with the hits.
        self.note: Note = lambda message: None
        self.progress: Progress = lambda items, label: items
        self.file = VectorFile(self.client, cache)
        self.sketches: WeakKeyDictionary[Segment, dict[int, Sketch]] = WeakKeyDictionary()
        self.lock = Lock()  # so that threads don't send the same texts

    @contextmanager
    def vectors(self) -> Iterator[Vectors]:
        """The kept vectors. If they prove damaged, no sketch of them is trusted any longer."""
        try:
            with self.file.open() as kept:
                yield kept
        except Damaged:
            self.sketches = WeakKeyDictionary()
            raise

    def embed_ahead(self, index: IndexReader) -> None:
        """Start on an index's vectors in a thread. Searches meanwhile go by keywords alone."""

        def work() -> None:
            try:
                embedder = Embedder(self, self.note)
                embedder.probe()
                embedder.update(index, "")
            except (Unavailable, Damaged):
                pass  # the next search will meet it again, and say so or mend it
            finally:
                self.lock.release()

        if self.lock.acquire(blocking=False):
            Thread(target=work, daemon=True).start()


class Embedder:
    """One search's dealings with a model. They begin with the probe, which a query carries."""

    def __init__(self, model: Model, note: Note, patience: Patience = SOON) -> None:
        self.model, self.client, self.note = model, model.client, note
        self.patience = patience._replace(note=note)
        self.mark = 0  # of the model that answered the probe. Every key depends on it.
        self.size = 0  # of its vectors

    def key(self, text: Input) -> int:
        """What this model's vector of the text is kept under."""
        return digest(f"{self.mark} {text.prefix}{text.text}".encode("utf-8", "surrogatepass"))

    def query_inputs(self, text: str) -> list[Input]:
        """A query as the model gets it."""
        words = " ".join(Query.of_words(text).text.split())
        parts = zip(range(QUERY_PIECES), fitted(words, MOST_TOKENS))
        return [Input(self.model.query_prefix, part) for _, part in parts if part]

    def embed_query(self, text: str) -> Vector:
        """A query's vector. It is never kept."""
        [probe, *_], *parts = self.client.embed([PROBE, *self.query_inputs(text)], AT_ONCE)
        self.recognise(probe)
        return mean_of([vector for vectors in parts for vector in vectors])

    def embed_queries(self, texts: Sequence[str], owner: str) -> list[Vector]:
        """The same for the labelled queries of `owner`, which are kept. An empty one gets []."""
        self.probe()
        queries = [{self.key(part): part for part in self.query_inputs(text)} for text in texts]
        inputs = {key: part for parts in queries for key, part in parts.items()}
        with self.model.vectors() as kept:
            kept.claim(owner, "queries", inputs)
        self.fetch(inputs, "query", "queries")
        with self.model.vectors() as kept:
            found = [[vector for key in parts for vector in kept.get(key)] for parts in queries]
        return [mean_of(vectors) if vectors else [] for vectors in found]

    def probe(self) -> None:
        """Learn which model answers, where there is no query to send."""
        [[probe, *_]] = self.client.embed([PROBE], self.patience)
        self.recognise(probe)

    def recognise(self, probe: Vector) -> None:
        """Go on with the kept vectors if they are this model's, or else start afresh."""
        with self.model.vectors() as kept:
            known, replaces = kept.recognise(probe)
        self.mark, self.size = digest(known), len(probe)
        if replaces:
            self.note(f"{self.client.model} is now another model, so its kept vectors are dropped")
        if self.model.file.trouble:
            self.note(self.model.file.trouble)

    def sketches(self, index: IndexReader, owner: str = "") -> list[Sketch]:
        """A sketch of each of the index's segments. An index in memory goes by the name `owner`."""
        if not self.model.lock.acquire(timeout=WAIT_FOR_A_TURN):
            raise Unavailable("the passages are still being embedded; try again in a while")
        try:
            return self.update(index, owner)
        finally:
            self.model.lock.release()

    def update(self, index: IndexReader, owner: str) -> list[Sketch]:
        """The same, for a thread that holds the model's lock."""
        with self.model.vectors() as kept:
            found = {reader: self.kept_sketch(reader, kept) for reader in index.readers}
        ready = {reader: sketch for reader, sketch in found.items() if sketch}
        if len(ready) < len(found):
            ready |= self.make_sketches(index, ready, owner)
        for reader, sketch in ready.items():
            self.model.sketches[reader.segment] = {self.mark: sketch}
        return [ready[reader] for reader in index.readers]

    def sketch_key(self, reader: SegmentReader) -> int:
        return self.key(Input(self.model.passage_prefix, "\0" + reader.segment.path))

    def kept_sketch(self, reader: SegmentReader, kept: Vectors) -> Sketch | None:
        """A segment's sketch, if there is one that has all of its live documents."""
        sketch = self.model.sketches.get(reader.segment, {}).get(self.mark)
        if not sketch and (saved := kept.sketch(self.sketch_key(reader))):
            sketch = Sketch.from_saved(saved)
        if sketch and not any(reader.live[number] for number in sketch.left_out):
            return sketch
        return None

    def make_sketches(
        self, index: IndexReader, ready: dict[SegmentReader, Sketch], owner: str
    ) -> dict[SegmentReader, Sketch]:
        """Sketch the segments that are not ready, and let go of what the index no longer needs."""
        new = [reader for reader in index.readers if reader not in ready]
        docs = [doc for reader in new for doc, live in zip(reader.to_index, reader.live) if live]
        texts: dict[int, Input] = {}  # by key
        pieces: dict[int, list[tuple[int, int]]] = {doc: [] for doc in docs}  # (key, line)
        for doc in self.model.progress(docs, "Cutting passages"):
            for passage in passages_of(index, doc):
                for piece in pieces_of(passage):
                    text = Input(self.model.passage_prefix, piece.text)
                    key = self.key(text)
                    texts[key] = text
                    pieces[doc].append((key, piece.line))

        claims: dict[str, list[int]] = defaultdict(list)  # a saved index's folder -> its keys
        for reader in index.readers:
            keys = claims[os.path.dirname(reader.segment.path) or owner]
            if reader in ready:
                keys += ready[reader].keys
            else:
                keys += [key for doc in reader.to_index for key, _ in pieces.get(doc, [])]
        with self.model.vectors() as kept:
            for place, keys in claims.items():
                kept.claim(place, "passages " + self.model.passage_prefix, keys)
            kept.tidy()
        self.fetch(texts, "passage", "passages")

        made = {}
        for reader in new:
            with self.model.vectors() as kept:
                rows = [pieces.get(doc) for doc in reader.to_index]
                made[reader] = Sketch.of(rows, lambda key: mean_of(kept.get(key)))
                if path := reader.segment.path:
                    kept.add_sketch(self.sketch_key(reader), path, tuple(made[reader]))
        return made

    def fetch(self, texts: dict[int, Input], one: str, many: str) -> None:
        """Send the texts that have no vectors yet, saying so first, and keep each answer."""
        with self.model.vectors() as kept:
            kept.begin_reading()
            new = [key for key in texts if not kept.has(key)]
        if not new:
            return
        size = sum(len(texts[key].prefix) + len(texts[key].text) for key in new)
        amount = f"1 {one}" if len(new) == 1 else f"{len(new):,} {many}"
        self.note(f"sending {amount} ({size:,} characters) to {self.client.host}")
        batch, room = [], FIRST_BATCH
        for key in self.model.progress(new, f"Embedding {many}"):
            batch.append(key)
            if len(batch) == room or key == new[-1]:
                start = perf_counter()
                self.fetch_batch({key: texts[key] for key in batch}, is_last=key == new[-1])
                fitting = int(room * BATCH_SECONDS / (perf_counter() - start))
                batch, room = [], min(max(1, fitting), 2 * room, LARGEST_BATCH)

    def fetch_batch(self, texts: dict[int, Input], is_last: bool) -> None:
        """One request. The last one asks for the probe again, in case the model was swapped."""
        inputs = [*texts.values(), PROBE] if is_last else [*texts.values()]
        answers = self.client.embed(inputs, self.patience)
        with self.model.vectors() as kept:
            is_same = all(len(vector) == self.size for vectors in answers for vector in vectors)
            if is_same and is_last:
                is_same = digest(kept.mark_of(answers[-1][0]) or b"") == self.mark
            if not is_same:
                kept.clear()
                kept.commit()
                raise Unavailable(f"{self.client.host} changed its model midway; try again")
            for key, vectors in zip(texts, answers):
                kept.add(key, vectors)
