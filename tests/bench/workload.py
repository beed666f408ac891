"""The documents and queries that a benchmark's argument stands for."""

from __future__ import annotations

import os
import random

import queries
import search
from beyond.measure.collection import LabelledQuery
from beyond.text import files

WARM_UP, TIMED = 1500, 1000  # queries


def load(source: str) -> dict[str, str]:
    """{id: text} for a folder of Markdown or a BEIR collection."""
    if os.path.exists(f"{source}/corpus.jsonl"):
        return dict(queries.load_source(source, None)[0].docs)
    return files.load_texts(source)


def distinct_queries(docs: dict[str, str], count: int) -> list[str]:
    """Queries that all differ: titles if there are enough, or else 2 to 8 words from a text."""
    rng, texts = random.Random(0), list(docs.values())
    titles = sorted(filter(search.tok_bigram, {text.partition("\n")[0] for text in texts}))
    if len(titles) >= count:
        return rng.sample(titles, count)
    found: dict[str, None] = {}
    for _ in range(20 * count):
        text = rng.choice(texts)
        start = rng.randrange(len(text))
        words = text[start : start + 100].split()[1:-1][: rng.randint(2, 8)]
        query = " ".join(words) if text.isascii() else " ".join(words)[:20]
        if search.tok_bigram(query) and len(found) < count:
            found[query] = None
    return list(found)


def labelled_queries(folder: str, query_file: str) -> list[LabelledQuery]:
    return queries.load_source(folder, query_file)[0].queries


def shuffled(labelled: list[LabelledQuery]) -> list[str]:
    """Their texts, each once, in an order that is the same on every run."""
    texts = sorted({query.text for query in labelled})
    return random.Random(0).sample(texts, len(texts))
