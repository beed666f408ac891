"""Our own systems, each as a function from a query to its hits."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from .. import search, terminal
from ..folder import Folder
from ..index import forks
from ..index.views import BEST
from ..rank.best import Best
from ..rank.pages import Page
from .collection import Collection, Query, Ranker, Run

TOKENIZER_OF: dict[str, search.Tokenizer] = {  # in the order of the report
    "TF-IDF": search.tok_bigram,
    "BM25": search.tok_bigram,
    "BM25/space": search.tok_space,
    "BM25/stem": search.tok_stem,
    "Best": search.tok_stem,  # near enough to tell which words it would find in a page
}
LECTURES = "TF-IDF", "BM25", "BM25/space"
WORTH_A_CORE = 2_000_000  # characters


def build_index(collection: Collection, tokenize: search.Tokenizer) -> search.Index:
    """The lecture's index of the collection, with progress."""
    return search.Index(terminal.progress(collection.texts().items(), "Indexing"), tokenize)


def only_for(queries: list[Query], tokenize: search.Tokenizer) -> search.Tokenizer:
    """A tokenizer that gives "" for each token that no query holds, and keeps no order.

    BM25 needs only the query's terms and each document's length, so it ranks these queries just as
    with `tokenize`, and there is far less to index.
    """
    wanted = {token for query in queries for token in tokenize(query.text)}

    def narrowed(text: str) -> list[str]:
        tokens = tokenize(text)
        kept = list(filter(wanted.__contains__, tokens))
        return kept + [""] * (len(tokens) - len(kept))

    return narrowed


def best(collection: Collection) -> Ranker:
    """The everyday command's ranking. A BEIR document has only a title and a text."""
    if collection.folder:
        folder = Folder(collection.folder, exclude=collection.exclude, cache=False)
        folder.corpus(BEST, collection.by_passage)  # index now, on every core
        return partial(folder.rank, passages=collection.by_passage)
    parts = {doc: text.partition("\n") for doc, text in collection.docs.items()}
    return Best.of({doc: Page(title, text) for doc, (title, _, text) in parts.items()}).rank


def ranker(name: str, collection: Collection, index: search.Index) -> Ranker:
    """One of our systems. `index` is the collection's, by tok_bigram."""
    if name == "Best":
        return best(collection)
    if name in ("TF-IDF", "BM25"):
        return index.tfidf if name == "TF-IDF" else index.bm25
    tokenize = TOKENIZER_OF[name]
    if collection.queries:  # they are not known in advance when labelling
        tokenize = only_for(collection.queries, tokenize)
    return build_index(collection, tokenize).bm25


def quiet_run(name: str, collection: Collection, depth: int) -> Run:
    """The run of BM25 with another tokenizer, without a word on the terminal."""
    index = search.Index(collection.texts(), only_for(collection.queries, TOKENIZER_OF[name]))
    return {query.id: collection.hits(index.bm25, query, depth) for query in collection.queries}


def run_ours(
    names: Sequence[str], collection: Collection, index: search.Index, depth: int
) -> dict[str, Run]:
    """These systems' runs. In a large collection, forks build the other tokenizers' indexes."""
    rankers = {"Best": best(collection)} if "Best" in names else {}
    is_large = sum(map(len, collection.docs.values())) >= WORTH_A_CORE
    aside = [name for name in names if is_large and name.startswith("BM25/")]
    started = {name: forks.start(partial(quiet_run, name, collection, depth)) for name in aside}
    runs = {
        name: collection.run(rankers.get(name) or ranker(name, collection, index), depth, name)
        for name in names
        if name not in aside
    }
    return runs | {name: result() for name, result in started.items()}
