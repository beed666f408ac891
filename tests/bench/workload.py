"""The documents and queries that a benchmark's argument stands for."""

from __future__ import annotations

import os
import random

import queries
import search

QUERIES = 300


def load(source: str) -> tuple[dict[str, str], list[queries.Query]]:
    """A source's documents and up to 300 queries: its labelled ones, or else its posts' titles."""
    folder, _, query_file = source.partition("=")
    if query_file or os.path.exists(f"{folder}/corpus.jsonl") or folder.startswith("content/"):
        [collection] = queries.load_source(folder, query_file)
        docs, asked = collection.docs, collection.queries
    else:
        docs = search.load_texts(folder)
        asked = [queries.Query(text.partition("\n")[0], grades={s: 1}) for s, text in docs.items()]
    asked = list({query.text: query for query in asked if search.tok_bigram(query.text)}.values())
    return docs, random.Random(0).sample(asked, min(QUERIES, len(asked)))


def distinct_queries(docs: dict[str, str], count: int) -> list[str]:
    """Different stretches of the documents' own text, of 10 to 60 characters."""
    rng, texts, found = random.Random(0), list(docs.values()), {}
    for _ in range(20 * count):
        text = rng.choice(texts)
        start = rng.randrange(len(text))
        if search.tok_bigram(query := text[start : start + rng.randint(10, 60)]):
            found[query] = None
        if len(found) == count:
            break
    return list(found)
