"""Why did the best of our systems miss? Its answer lacks the query's words, or was outranked."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from .. import search
from ..rank.ranking import Ranking
from .collection import Collection, LabelledQuery, Run
from .scores import ScoredSet, in_top_3
from .systems import BestIndex

GAP, OUTRANKED = "vocabulary gap", "outranked"
GAP_SHARE = 0.5  # of the query's idf, which the answer must lack for a gap
TOKENIZER_OF: dict[str, search.Tokenizer] = {
    "TF-IDF": search.tok_bigram,
    "BM25": search.tok_bigram,
    "BM25/space": search.tok_space,
    "BM25/stem": search.tok_stem,
}

# Japanese has no spaces, but its script changes between words: アプリ|に|古い|データ|が|返る
KANJI, HIRAGANA, KATAKANA = f"[{search.HAN}]", "[\u3041-\u309f]", "[\u30a1-\u30fa\u30fc]"
INFLECTED = f"{KANJI}{HIRAGANA}+(?<![のをにはがとへも])(?<!{KANJI}で)"  # 違い, less a particle
JAPANESE_WORD = f"{KATAKANA}+|{KANJI}{{2,}}|{INFLECTED}|{KANJI}"


@dataclass
class Miss:
    """A query with no right answer in a system's top 3. The fields are the JSON's keys."""

    query: str
    set: str
    system: str
    answer: str
    rank: int | None
    winner: str | None
    lacks: list[str]
    cause: str
    stem_fixes: bool
    fixed_by: list[str]


class Gap(NamedTuple):
    """The words of a query that its answer lacks, and their share of the query's idf."""

    lacks: list[str]
    share: float


def whole_words(query: str) -> list[str]:
    """A query's distinct words. Japanese particles between them are left out."""
    words = []
    for compound, run in re.findall(search.SPAN, search.nfkc(query)):
        words += re.findall(JAPANESE_WORD, run) or [compound or run]
    return [word for word in dict.fromkeys(words) if not re.fullmatch(HIRAGANA, word)]


@lru_cache(maxsize=32)
def tokens_in(text: str, tokenize: search.Tokenizer) -> frozenset[str]:
    """A document's distinct tokens."""
    return frozenset(tokenize(text))


def holds(text: str, word: str, tokenize: search.Tokenizer) -> bool:
    """Does the text hold this word? A run may end differently: half of its pairs will do."""
    if search.is_run(word):
        if len(word) == 1:
            return word in text
        tokenize = search.tok_bigram
    tokens, held = tokenize(word), tokens_in(text, tokenize)
    return 2 * sum(token in held for token in tokens) >= len(tokens)


def lacking(index: search.Index, query: str, text: str, system: str) -> Gap:
    """What a text lacks, by the tokens of one of the lecture's systems."""

    def weight(word: str) -> float:
        counts = [index.postings.get(token, {}) for token in index.tokenize(word)]
        return max((search.idf(len(docs), index.N) for docs in counts), default=0.0)

    words = whole_words(query)
    missing = [word for word in words if not holds(text, word, TOKENIZER_OF[system])]
    return Gap(missing, sum(map(weight, missing)) / (sum(map(weight, words)) or 1))


def lacking_in_best(ranking: Ranking, docs: list[int]) -> Gap:
    """What a post lacks by the best ranking's own reading: the words that none of its docs has."""
    everywhere = set.intersection(*(set(ranking.lacks(doc)) for doc in docs))
    missing = [word for word in ranking.words if word.typed.text in everywhere]
    share = sum(map(ranking.idf_of, missing)) / (sum(map(ranking.idf_of, ranking.words)) or 1)
    return Gap(list(dict.fromkeys(word.typed.text for word in missing)), share)


def gaps_in_best(best: BestIndex, run: Run) -> dict[str, Gap]:
    """{query id: what its answer lacks}, for the queries that Best misses."""
    docs_of = defaultdict(list)  # a post is one document, or one for each passage
    for doc in range(best.index.N):
        docs_of[best.post_of(doc)].append(doc)
    gaps = {}
    for query in best.collection.queries:
        answer, rank = best_answer(query, run[query.id], best.collection)
        if answer in docs_of and not in_top_3(rank):
            gaps[query.id] = lacking_in_best(best.ranking(query.text), docs_of[answer])
    return gaps


def best_answer(
    query: LabelledQuery, hits: search.Hits, collection: Collection
) -> tuple[str, int | None]:
    """The right answer that ranks highest, and its rank; or else the one with the best grade."""
    answers = query.answers
    for rank, (doc, _) in enumerate(hits, 1):
        if doc in answers:
            return doc, rank
    known = [doc for doc in query.grades if doc in answers and doc in collection.docs]
    return max(known, key=lambda doc: query.grades[doc], default=""), None


def misses(
    scored: ScoredSet, run: Run, collection: Collection, index: search.Index, gaps: dict[str, Gap]
) -> Iterator[Miss]:
    """Each miss of the set's best system, among the queries that have an answer."""
    system = scored.best
    for i, query in enumerate(scored.queries):
        hits = run[query.id]
        answer, rank = best_answer(query, hits, collection)
        if not answer or in_top_3(rank):
            continue
        if system in TOKENIZER_OF:
            lacks, share = lacking(index, query.text, collection.docs[answer], system)
        else:
            lacks, share = gaps.get(query.id, Gap([], 0))
        fixed_by = [name for name, score in scored.systems.items() if in_top_3(score.ranks[i])]
        yield Miss(
            query=query.text,
            set=query.set,
            system=system,
            answer=answer,
            rank=rank,
            winner=hits[0][0] if hits else None,
            lacks=lacks,
            cause=GAP if share >= GAP_SHARE or not hits else OUTRANKED,
            stem_fixes="BM25/stem" in fixed_by,
            fixed_by=fixed_by,
        )
