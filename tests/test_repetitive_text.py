"""Every reader gets text that repeats itself, at a size where quadratic time would stall the run.

tests/bench/scale.py does the timing. Here the readers must end, and keep the word at the end.
"""

import random
import unittest

import search
from beyond.rank import query, quotes, sentences
from beyond.rank.ranking import PageIndex
from beyond.text import markdown
from beyond.text.page import Page, pages

UNITS = [
    *"`_*[]()<>{}#|-:\"',&!~=\\/„ \n\t1あé¹",
    *[
        "``",
        "](",
        "[[",
        "<a ",
        "<!--",
        "<style>",
        "{{<",
        "{%",
        "- ",
        "# ",
        "a.",
        "aB",
        "\u0301\u0316",
    ],
]
STARTS = (
    "",
    "# ",
    "[",
    "[a](",
    "<a ",
    "---\n",
    "---\ntitle: ",
    '---\ntitle: "',
    "---\ntags: [",
    '{"',
)


def texts(count, size=30_000):
    rng = random.Random(0)
    yield "`" * 50_000 + "x`\n_a_ zebra"
    yield "a" + "\u0301\u0316" * 25_000 + " zebra"
    yield "„" * 50_000 + " zebra"
    for _ in range(count):
        unit = "".join(rng.choices(UNITS, k=rng.randint(1, 3)))
        yield rng.choice(STARTS) + unit * (size // len(unit)) + "\n---\n\nzebra"


class Repetition(unittest.TestCase):
    def test_posts(self):
        for text in texts(25):
            post = search.Post("a.md", text)
            for tokenize in search.TOKENIZERS.values():
                self.assertEqual(tokenize(post.text)[-1], "zebra")
            self.assertEqual(markdown.visible(text).count("\n"), text.count("\n"))
            self.assertNotIn("zebra", [target for _, target, _ in markdown.links(text)])
            *_, last = pages("a", post, True)
            ranking = PageIndex({"a": last}).ranking('zebra "a b"')
            finder = sentences.Finder(0, ranking.look, ["a b"])
            self.assertEqual(finder.in_text(last).line, text.count("\n") + 1)
            self.assertIn("zebra", quotes.Quote(1, text, finder.marker, True).cut(80))

    def test_queries(self):
        ranking = PageIndex({"a": Page("t", "zebra"), "b": Page("u", "x")})
        for text in texts(25):
            self.assertEqual(ranking.rank(query.Query(text).words)[0][0], "a")
