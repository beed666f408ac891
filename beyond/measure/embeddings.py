"""The two systems that --embeddings adds: the model alone, and the search command's hybrid."""

from __future__ import annotations

import os
from functools import partial

from .. import search, terminal
from ..meaning.client import Patience
from ..meaning.hybrid import CANDIDATES, Blend
from ..meaning.model import Embedder, Model
from ..meaning.nearness import Nearness
from ..rank.ranker import best_of
from .collection import Collection, Run
from .systems import BestIndex

# Unlike a search, measuring has nothing to fall back on, so it waits as long as it takes.
PATIENT = Patience(timeout=600, waits=[1, 2, 4, 8, 16, 32], longest_wait=120)
HITS = 10  # as many as the metrics read, and as a search asks for


def runs_with(model: Model, collection: Collection, best: BestIndex) -> tuple[Run, Run]:
    """Every query's best posts by nearness alone, and by the hybrid."""
    model.progress = terminal.progress
    embedder = Embedder(model, terminal.note, PATIENT)
    owner = f"evaluate.py {os.path.abspath(collection.folder or collection.name)}"
    vectors = embedder.embed_queries([query.text for query in collection.queries], owner)
    sketches = embedder.sketches(best.index, owner)

    def nearest(nearness: Nearness, text: str, k: int) -> search.Hits:
        docs = nearness.likeliest(max(k, CANDIDATES), lambda doc: True)
        return best.named(best_of(nearness.cosines(docs), k, best.order, lambda doc: True))

    def blended(nearness: Nearness, text: str, k: int) -> search.Hits:
        return best.named(Blend(best.ranking(text), nearness).top(k))

    alone: Run = {query.id: [] for query in collection.queries}
    hybrid = dict(alone)
    for query, vector in zip(terminal.progress(collection.queries, "Comparing"), vectors):
        if vector:
            nearness = Nearness(model, best.index, sketches, vector)
            alone[query.id] = collection.hits(partial(nearest, nearness), query, HITS)
            hybrid[query.id] = collection.hits(partial(blended, nearness), query, HITS)
    return alone, hybrid
