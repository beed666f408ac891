"""Read and write rankings in TREC's format, as trec_eval does."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Container, Iterator
from contextlib import suppress
from math import inf, isfinite
from urllib.parse import quote

from ..collection import Collection, Run
from .table import numbered_lines

# White space, quotes, control codes, % where it looks like an escape, and a formula's first sign.
# trec_eval takes # for a comment, but only at the start of a line.
UNSAFE = r'[\s"\0-\x1f\x7f-\x9f]|%(?=[0-9A-F]{2})|^[=+@#-]'
RUN_LINE = "a run's line is: query-id Q0 doc-id rank score name"


def trec_id(name: str) -> str:
    """An id that is one field of a run or a table, and no formula: `My note` is `My%20note`."""
    return re.sub(UNSAFE, lambda char: quote(char[0]).replace("-", "%2D"), name)


def doc_and_score(fields: list[str], docs: Container[str]) -> tuple[str, float]:
    """What a line ranks. Fields after the sixth are ignored, unless an id's spaces made them."""
    if len(fields) >= 6:
        spaced = " ".join(fields[2:-3])
        doc, score = (spaced, fields[-2]) if spaced in docs else (fields[2], fields[4])
        with suppress(ValueError):
            if isfinite(float(score)):
                return doc, float(score)
    raise ValueError(RUN_LINE)


def read_run(path: str, collection: Collection) -> Run:
    """A run's rankings for the collection's queries: by score, and ties by falling id."""
    asked = {spell(q.id): q.id for spell in (str, trec_id) for q in collection.queries}
    docs = {spell(doc): doc for spell in (str, trec_id) for doc in collection.docs}
    scores: dict[str, dict[str, tuple[float, str]]] = defaultdict(dict)  # query -> doc -> sort key
    for number, line in numbered_lines(path):
        fields = line.split()
        if fields[0].startswith("#") and fields[0] not in asked:
            continue
        try:
            doc, score = doc_and_score(fields, docs)
            if query := asked.get(fields[0]):
                if doc not in docs:
                    raise ValueError(f"no document {doc!r}; use the ids of --export")
                if docs[doc] in scores[query]:
                    raise ValueError(f"{doc!r} is ranked twice for one query; keep one")
                scores[query][docs[doc]] = score, doc
        except ValueError as error:
            raise ValueError(f"{path}, line {number}: {error}") from None
    run: Run = {}
    for query, hits in scores.items():
        ranked = sorted(hits.items(), key=lambda hit: hit[1], reverse=True)
        run[query] = [(doc, score) for doc, (score, _) in ranked]
    return run


def read_runs(
    paths: list[str], collections: list[Collection], taken: Container[str]
) -> dict[str, Run]:
    """{file's stem: run}. Files with one stem, such as one for each language, make one run."""
    runs: dict[str, Run] = defaultdict(dict)
    for path in paths:
        name = os.path.splitext(os.path.basename(path))[0]
        run = {query: hits for c in collections for query, hits in read_run(path, c).items()}
        if not run:
            raise ValueError(f"{path} answers none of these queries; use the ids of --export")
        if name in taken or run.keys() & runs[name].keys():
            raise ValueError(f"{path}: another system is called {name!r}; rename the file")
        runs[name].update(run)
    return runs


def run_lines(run: Run, tag: str) -> Iterator[str]:
    """A run's lines. trec_eval sorts by score alone, so equal scores are moved apart."""
    for query, hits in run.items():
        score = inf
        for rank, (doc, true_score) in enumerate(hits, 1):
            score = min(true_score, score * (1 - 1e-6))
            yield f"{trec_id(query)} Q0 {trec_id(doc)} {rank} {score:.9g} {tag}"
