"""Write a collection, its labels and our runs for other engines, and for trec_eval."""

from __future__ import annotations

import json
import os
import shlex
from collections.abc import Iterable, Iterator

from ... import terminal
from ..collection import Collection, Run
from .beir import LABEL_KEYS
from .trec import run_lines, trec_id

MARK = ".bm25lab-export"  # lists the files that an export wrote, and so may write again
HEADLINE = "Written by evaluate.py --export, which may overwrite it."
ADDED_IN_LATER_EXPORTS = "qrels/test.qrels", "runs/best.trec"  # the first marks listed no files
TREC_EVAL = "trec_eval -c -M 10 -m recip_rank -m success.3 -m ndcg_cut.10"


def corpus_lines(collection: Collection) -> Iterator[str]:
    """The lines of corpus.jsonl."""
    for doc, whole in collection.docs.items():
        title, _, text = whole.partition("\n")
        yield json.dumps({"_id": trec_id(doc), "title": title, "text": text})


def query_lines(collection: Collection) -> Iterator[str]:
    """The lines of queries.jsonl."""
    for query in collection.queries:
        barred = {"linked_from": sorted(map(trec_id, query.barred))} if query.barred else {}
        yield json.dumps({"_id": trec_id(query.id), "text": query.text, "set": query.set, **barred})


def label_lines(collection: Collection, form: str) -> Iterator[str]:
    """A line for each label, with the query, the document and the grade filled in."""
    for query in collection.queries:
        for doc, grade in query.grades.items():
            yield form.format(trec_id(query.id), trec_id(doc), grade)


def files_of(collection: Collection, runs: dict[str, Run]) -> dict[str, Iterable[str]]:
    """{path: lines}. The mark comes first, so that half an export can be written over too."""
    files: dict[str, Iterable[str]] = {
        "corpus.jsonl": corpus_lines(collection),
        "queries.jsonl": query_lines(collection),
        "qrels/test.tsv": ["\t".join(LABEL_KEYS), *label_lines(collection, "{}\t{}\t{}")],
        "qrels/test.qrels": label_lines(collection, "{} 0 {} {}"),
    }
    for name, run in runs.items():
        tag = name.lower().replace("-", "").replace("/", "-")
        files[f"runs/{tag}.trec"] = run_lines(run, tag)
    return {MARK: [HEADLINE, *files], **files}


def was_exported(folder: str, name: str) -> bool:
    """Did an earlier export to this folder write this file?"""
    if not os.path.isfile(mark := os.path.join(folder, MARK)):
        return False
    with open(mark, encoding="utf-8", errors="replace") as file:
        return name not in ADDED_IN_LATER_EXPORTS or name in file.read().splitlines()


def export(folder: str, collection: Collection, runs: dict[str, Run], inputs: list[str]) -> None:
    """Write the BEIR layout and our runs. Only an earlier export, and no input, is overwritten."""
    files = files_of(collection, runs)
    for name in "", *files:
        if os.path.exists(path := os.path.join(folder, name)):
            if any(os.path.samefile(path, source) for source in inputs):
                raise ValueError(f"{path} is an input of this command; export to another folder")
            if name and not was_exported(folder, name):
                raise ValueError(f"{path} is not from an earlier export; export to another folder")
    for name, lines in files.items():
        os.makedirs(os.path.dirname(path := os.path.join(folder, name)), exist_ok=True)
        with open(path, "w", encoding="utf-8", newline="\n") as file:
            file.writelines(line + "\n" for line in lines)
    scored = shlex.join(
        os.path.join(folder, name) for name in ("qrels/test.qrels", "runs/bm25.trec")
    )
    terminal.note(f"exported {len(collection.docs):,} documents and their queries to {folder}")
    terminal.note(f"to score a run: {TREC_EVAL} {scored}")
