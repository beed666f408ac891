"""The ranking figures and sample output in the docs are what the code gives today."""

import json
import os
import re
import shlex
from functools import cache

import evaluate
import knobs
import search
import sweep
import tokdemo
from tests.support import ROOT, FolderTest, call

LANGUAGES = "en", "ja", "ko"
MODULES = {f"{module.__name__}.py": module for module in (search, knobs, tokdemo, evaluate, sweep)}


def page(name):
    return (ROOT / name).read_text("utf-8")


@cache
def report(module):
    return json.loads(call(module, ROOT / "content", "--json").out)


def figure(language, group, system="BM25", key="mrr@10"):
    [found] = [s for s in report(evaluate)["sets"] if s["name"] == f"{language}/{group}"]
    return found["systems"][system][key]


def each(value, form="{:.3f}", separator=", "):
    return separator.join(form.format(value(language)) for language in LANGUAGES)


def overall(module, language):
    return report(module)["collections"][LANGUAGES.index(language)]


def lecture_rows():
    """Our rows of the table that stands beside the article's."""

    def mrrs(group):
        return lambda x: " / ".join(f"{figure(x, group, name):.3f}" for name in evaluate.OURS[:3])

    def swept(language):
        grid = overall(sweep, language)
        lowest = min(cell["mrr@10"] for cell in grid["grid"])
        return f"{lowest:.3f}, {grid['default']['mrr@10']:.3f}, {grid['best']['mrr@10']:.3f}"

    def size(language):
        line = call(evaluate, ROOT / "content" / language, "--brief").out
        return " / ".join(re.findall(r"(?:chars|terms|postings)=(\S+)", line))

    cells = mrrs("labelled"), mrrs("paraphrase"), swept, size
    return [f"| | ours | {each(cell, '{}', ' | ')} |" for cell in cells]


def findings():
    """The figures on which the six findings are judged."""
    tfidf = {x: overall(evaluate, x)["systems"]["TF-IDF"] for x in LANGUAGES}
    grids = {x: overall(sweep, x) for x in LANGUAGES}
    return [
        "by " + each(lambda x: -tfidf[x]["gain"]),
        "p = " + each(lambda x: tfidf[x]["p"], "{:.2f}"),
        "recall@3 is " + each(lambda x: figure(x, "labelled", key="recall@3"), "{:.2f}"),
        "loses " + each(lambda x: figure(x, "labelled") - figure(x, "paraphrase"), "{:.2f}"),
        "trail by " + each(lambda x: grids[x]["best"]["mrr@10"] - grids[x]["default"]["mrr@10"]),
    ]


class Docs(FolderTest):
    def setUp(self):
        super().setUp()
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(ROOT)

    def run_line(self, command):
        _, script, *args = shlex.split(command)
        return call(MODULES[script], *args)

    def test_the_lectures_table_and_findings(self):
        for text in lecture_rows() + findings():
            self.assertIn(text, page("docs/lecture.md"))

    def test_the_bm25_column_beside_the_embeddings(self):
        for language in LANGUAGES:
            for group in "labelled", "paraphrase":
                row = rf"\| {language}, {group} \| \d+ \| {figure(language, group):.3f} \|"
                self.assertRegex(page("docs/measuring.md"), row)

    def test_the_chart(self):
        self.assertEqual(page("docs/mrr.svg"), evaluate.chart(report(evaluate)["sets"]))

    def test_the_lectures_steps_run(self):
        commands = re.findall(r"\| `(python3 \w+\.py [^`]+)`", page("docs/lecture.md"))
        self.assertGreater(len(commands), 12)
        for command in commands:
            self.assertEqual(self.run_line(command).status, 0, command)

    def test_sample_output(self):
        pages = page("README.md") + page("docs/searching.md")
        samples = re.findall(r"(?ms)^\$ (python3 \w+\.py content[^\n]+)\n(.*?)^```", pages)
        self.assertGreater(len(samples), 2)
        for command, output in samples:
            result = self.run_line(command)
            self.assertEqual(result.err + result.out, output, command)
