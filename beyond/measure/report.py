"""What evaluate.py says of one collection beyond the lecture's lines, as text and as JSON."""

from __future__ import annotations

import textwrap
from collections.abc import Container
from dataclasses import asdict
from functools import cached_property
from statistics import fmean

from .. import search
from ..terminal import say
from ..text.width import columns
from .collection import DEPTH, Collection, Metrics, Ranks, Run
from .misses import Gap, Miss, misses
from .scores import EMBEDDINGS, HYBRID, ScoredSet, in_top_3, score_set
from .significance import ENOUGH_QUERIES, compare, differences, queries_needed

UNTRIED = "Embeddings were not tried: run this again with --embeddings URL --model NAME."

# ---- The verdict: do you need embeddings? It says what was measured, and makes no forecast -------


def too_few(ours: Ranks, theirs: Ranks, question: str) -> list[str]:
    """A sentence on how many queries would settle the question, if these are too few to."""
    needed = queries_needed(ours, theirs)
    if len(ours) >= needed or compare(ours, theirs).is_real:
        return []
    return [f"These are too few queries to tell {question}: about {needed:,} would do."]


def standing(scored: ScoredSet, perfect: Ranks) -> list[str]:
    """The best of our systems, and how far it is from a perfect ranking."""
    best = scored.systems[scored.best]
    answerable = sum(map(in_top_3, perfect))
    missed = answerable - sum(map(in_top_3, best.ranks))
    said = [
        f"The best of our systems is {scored.best}, with MRR@10 {best.mrr:.3f}.",
        f"It misses the top 3 on {missed:,} of {answerable:,} queries, "
        f"and {fmean(differences(perfect, best.ranks)):.3f} is left to gain.",
    ]
    if unanswerable := len(perfect) - answerable:
        said.append(f"Another {unanswerable:,} score 0, having no right answer in the collection.")
    return said


def leader_of(scored: ScoredSet) -> str:
    """Of the systems that are not ours, the one that gains the most. A real gain comes first."""
    results = {name: challenge.difference for name, challenge in scored.challenges.items()}
    return max(results, key=lambda name: (results[name].is_better, results[name].gain))


def trial(scored: ScoredSet) -> list[str]:
    """What each other system did against the best of ours, and which to use."""
    said = [
        f"{name} against {scored.best}: {challenge.difference}; "
        f"it fixes {len(challenge.fixes):,} and breaks {len(challenge.breaks):,}."
        for name, challenge in scored.challenges.items()
    ]
    leader = leader_of(scored)
    if scored.challenges[leader].difference.is_better:
        return [*said, f"Use {leader}."]
    said.append(f"Nothing tried is clearly better than {scored.best}.")
    ranks = scored.systems[leader].ranks, scored.systems[scored.best].ranks
    return said + too_few(*ranks, f"it from {leader}")


def verdict(scored: ScoredSet, docs: Container[str]) -> str:
    """The verdict in a few sentences. docs/embeddings.md gives its rules."""
    perfect = [1 if any(doc in docs for doc in q.answers) else None for q in scored.queries]
    said = standing(scored, perfect)
    if scored.challenges:
        return " ".join(said + trial(scored))
    ranks = scored.systems[scored.best].ranks
    doubt = too_few(perfect, ranks, "it even from a perfect ranking") if ranks != perfect else []
    if not doubt and sum(map(in_top_3, perfect)) < ENOUGH_QUERIES:
        doubt = [f"These are too few queries to say much: label {ENOUGH_QUERIES} or more."]
    return " ".join([*said, *doubt, UNTRIED])


# ---- The report ----------------------------------------------------------------------------------


def print_table(scored: ScoredSet) -> None:
    """nDCG, MRR with its interval, and the test against BM25."""
    title = f"{scored.name} (n={len(scored.queries):,})"
    width = max(18, columns(title), *(2 + len(name) for name in scored.systems))
    say()
    title += " " * (width - columns(title))
    say(f"  {title}  nDCG@10  MRR@10  95% interval  MRR against BM25")
    for name, score in scored.systems.items():
        low, high = score.interval
        versus = "" if name == "BM25" else f"  {scored.against_bm25[name]}"
        figures = f"{score.ndcg:7.3f}  {score.mrr:6.3f}  {low:.2f} to {high:.2f}"
        say(f"    {name:{width - 2}}  {figures}{versus}")


def print_miss(miss: Miss) -> None:
    """One miss, and why."""
    rank = f"rank {miss.rank}" if miss.rank else f"not in the top {DEPTH}"
    say()
    say(f"  {miss.cause}: {miss.query}")
    say(f"    answer  {miss.answer} ({rank} in {miss.system})")
    say(f"    winner  {miss.winner or '(no hits)'}")
    say(f"    lacks   {', '.join(miss.lacks) or '(none of the words)'}")
    if miss.fixed_by:
        say(f"    fixed by {', '.join(miss.fixed_by)}")


class Report:
    """Every run's figures on each set of a collection's queries."""

    def __init__(
        self,
        collection: Collection,
        index: search.Index,
        runs: dict[str, Run],
        metrics: Metrics,
        gaps: dict[str, Gap],  # for the queries that Best misses
        command: str,  # that searches with the hybrid, if there is one
    ) -> None:
        self.gaps, self.command = gaps, command
        self.collection, self.index, self.runs, self.metrics = collection, index, runs, metrics
        sets = collection.sets().items()
        self.sets = [score_set(name, asked, runs, metrics) for name, asked in sets]

    @cached_property
    def together(self) -> ScoredSet:
        """All the sets as one."""
        if len(self.sets) == 1:
            return self.sets[0]
        return score_set("all sets", self.collection.queries, self.runs, self.metrics)

    def misses(self) -> list[Miss]:
        """The misses of each set's best system."""
        found: list[Miss] = []
        for scored in self.sets:
            found += misses(scored, self.runs[scored.best], self.collection, self.index, self.gaps)
        return found

    def print_tables(self) -> None:
        """A table for each set, and one for all of them."""
        for scored in self.sets:
            print_table(scored)
        if len(self.sets) > 1:
            print_table(self.together)

    def print_misses(self) -> None:
        """Each miss, then the queries that another system would break."""
        for miss in self.misses():
            print_miss(miss)
        for scored in self.sets:
            for name, challenge in scored.challenges.items():
                if challenge.breaks:
                    say()
                    say(f"  {name} breaks what {scored.best} finds:")
                for query in challenge.breaks:
                    say(f"    {query}")

    def advice(self, scored: ScoredSet) -> str:
        """How to search by meaning, if the verdict on this set is for that."""
        if self.command and (leader := leader_of(scored)) in (EMBEDDINGS, HYBRID):
            if scored.challenges[leader].difference.is_better:
                return self.command
        return ""

    def print_verdicts(self) -> None:
        """Each set's verdict."""
        for scored in self.sets:
            heading = f"Verdict on {scored.name}: " if self.sets[1:] else "Verdict: "
            text = heading + verdict(scored, self.collection.docs)
            say()
            for line in textwrap.wrap(text, 76, break_on_hyphens=False):
                say("  " + line)
            if command := self.advice(scored):
                say("  To search with the hybrid:")
                say(f"    {command}")

    def set_json(self, scored: ScoredSet, name: str) -> dict[str, object]:
        """What --json prints for a set."""
        systems = {
            system: {
                "mrr@10": score.mrr,
                "recall@3": score.recall,
                "ndcg@10": score.ndcg,
                "interval": score.interval,
                **scored.against_bm25[system]._asdict(),
                "ranks": score.ranks,
            }
            for system, score in scored.systems.items()
        }
        against_best = {
            system: {**found.difference._asdict(), "fixes": found.fixes, "breaks": found.breaks}
            for system, found in scored.challenges.items()
        }
        return {
            "name": name,
            "queries": len(scored.queries),
            "systems": systems,
            "best": scored.best,
            "against_best": against_best,
            "verdict": verdict(scored, self.collection.docs),
            **({"command": command} if (command := self.advice(scored)) else {}),
        }

    def as_json(self) -> dict[str, object]:
        """What --json prints for the collection."""
        whole = self.set_json(self.together, self.collection.name)
        return {**whole, "misses": [asdict(miss) for miss in self.misses()]}
