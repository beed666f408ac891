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
from beyond import command
from beyond.measure.systems import LECTURES
from beyond.text import markdown
from beyond.text.page import pages
from tests.support import ROOT, FolderTest, call, spawn

LANGUAGES = "en", "ja", "ko"
SAMPLED = "lecture", "searching", "best"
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
        return lambda x: " / ".join(f"{figure(x, group, name):.3f}" for name in LECTURES)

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

    def run_line(self, line):
        _, script, *args = shlex.split(line)
        return call(command, *args[1:]) if script == "-m" else call(MODULES[script], *args)

    def test_the_lectures_table_and_findings(self):
        for text in lecture_rows() + findings():
            self.assertIn(text, page("docs/lecture.md"))

    def test_the_lectures_steps_run(self):
        lines = re.findall(r"\| `(python3 (?:\w+\.py|-m) [^`]+)`", page("docs/lecture.md"))
        self.assertGreater(len(lines), 12)
        for line in lines:
            self.assertEqual(self.run_line(line).status, 0, line)

    def test_sample_output(self):
        pages = "".join(page(name) for name in ["README.md", *(f"docs/{n}.md" for n in SAMPLED)])
        samples = re.findall(r"(?ms)^\$ (python3 [^\n]* content[^\n]+)\n(.*?)^(?=```|\$ )", pages)
        self.assertGreater(len(samples), 5)
        for line, output in samples:
            result = self.run_line(line)
            self.assertEqual(result.err + result.out, output, line)

    def test_the_librarys_examples_run(self):
        examples = re.findall(r"(?ms)^```python\n(.*?)^```", page("docs/library.md"))
        self.assertEqual(len(examples), 2)
        for code in examples:
            result = spawn("-c", code)
            self.assertEqual((result.status, bool(result.out)), (0, True), result.err)

    def test_links_lead_somewhere(self):
        for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
            for _, link, _ in markdown.links(path.read_text("utf-8")):
                name, _, anchor = link.partition("#")
                if "://" not in link:
                    target = path.parent / name if name else path
                    self.assertTrue(target.exists(), (path.name, link))
                    if anchor:
                        passages = pages("", search.read_post(target), True)
                        self.assertIn("#" + anchor, [p.anchor for p in passages], (path.name, link))
