import random

import search
from tests.support import FolderTest

GUIDE = """---
title: Guide
description: About otters
---
Opening words.

## Set up

### <a name="i"></a> Install it ###
```sh
# not a heading

pip install
```

Usage
-----
Run it.

## Usage
Again.
"""


def cut(source):
    return search.cut_passages("p", search.parse_post("p.md", source))


class Passages(FolderTest):
    def test_cut_at_headings_but_not_in_fences(self):
        passages = cut(GUIDE)
        lines = {name: passage.start for name, passage in passages.items()}
        self.assertEqual(lines, {"p#top": 5, "p#install-it": 7, "p#usage": 16, "p#usage~2": 20})
        self.assertEqual(passages["p#top"].text, "Guide\nAbout otters\nOpening words.\n\n")
        self.assertEqual(passages["p#usage~2"].text, "Guide\n## Usage\nAgain.\n")

    def test_a_long_section_is_cut_at_paragraphs_and_keeps_its_heading(self):
        paragraph = "word " * 70 + "\n" + "more " * 60 + "\n\n"
        passages = cut("## Long\n\n" + paragraph * 6)
        self.assertEqual(list(passages), ["p#long", "p#long~2", "p#long~3"])
        self.assertEqual(passages["p#long~2"].text, "p\nLong\n" + paragraph * 2)

    def test_anchors(self):
        passages = cut("## What's new? {#new}\na\n## हिन्दी शीर्षक\nb")
        self.assertEqual(list(passages), ["p#whats-new", "p#हिन्दी-शीर्षक"])

    def test_a_long_table_is_cut_and_a_long_fence_is_not(self):
        self.assertEqual(len(cut("| a | b |\n" * 900)), 3)
        self.assertEqual(len(cut("```\n" + "a b\n\n" * 900 + "```\n")), 1)

    def test_no_text_is_lost_and_lines_are_true(self):
        rng = random.Random(0)
        lines = ["", "", "# A", "## B #", "#", "```", "~~~", "===", "x " * 200, "日本語", "  "]
        for _ in range(300):
            source = "\n".join(rng.choices(lines, k=rng.randrange(25)))
            so_far = ""
            for passage in cut(source).values():
                self.assertEqual(passage.start, 1 + so_far.count("\n"))
                so_far += passage.body
            self.assertEqual(so_far, source)

    def test_the_command_ranks_them(self):
        self.write({"c#/guide.md": GUIDE})
        [hit] = self.hits("pip", "--passages")
        self.assertEqual((hit["id"], hit["line"]), ("c#/guide#install-it", 13))
        self.assertEqual((hit["title"], hit["heading"]), ("Guide", "Install it"))
        self.assertTrue(hit["text"].startswith("Guide\n## Set up\n"))
        self.assertIn("  Guide > Install it\n", self.search("pip", "--passages").out)
