import random
from unittest import mock

import search
from beyond.index import snapshot
from beyond.text.page import pages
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
    return {"p" + page.anchor: page for page in pages("p", search.Post("p.md", source), True)}


class Passages(FolderTest):
    def test_cut_at_headings_but_not_in_fences(self):
        passages = cut(GUIDE)
        lines = {name: passage.start_line for name, passage in passages.items()}
        self.assertEqual(lines, {"p#top": 5, "p#install-it": 7, "p#usage": 16, "p#usage~2": 20})
        self.assertEqual(passages["p#top"].written, "Guide\nAbout otters\nOpening words.\n\n")
        self.assertEqual(passages["p#usage~2"].written, "Guide\n## Usage\nAgain.\n")

    def test_a_long_section_is_cut_at_paragraphs_and_keeps_its_heading(self):
        paragraph = "word " * 70 + "\n" + "more " * 60 + "\n\n"
        passages = cut("## Long\n\n" + paragraph * 6)
        self.assertEqual(list(passages), ["p#long", "p#long~2", "p#long~3"])
        self.assertEqual(passages["p#long~2"].written, "Long\nLong\n" + paragraph * 2)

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
            so_far = []
            for passage in cut(source).values():
                self.assertEqual(passage.start_line, 1 + len(so_far))
                rows = zip(passage.written.split("\n")[1:], passage.kinds)
                so_far += [line for line, kind in rows if kind != "lead"]
            self.assertEqual(so_far, source.split("\n"))

    def test_no_passage_is_only_markup(self):
        links = "".join(f"[label{i}]: https://example.com/a/b/{i}\n\n" for i in range(200))
        source = f'<!-- old -->\n<a id="x"></a>\n\n## One\n\ntext\n\n{links}## Two\n<br>\n## 3\nx'
        self.assertEqual(list(cut(source)), ["p#one", "p#3"])

    def test_each_has_its_own_markup(self):
        source = "---\nby: ant\n---\n[a](bee)\n## B\n```cat\nx\n```\n## C\ny\n\n[c]: dog"
        hidden = [(page.front, page.markup.split()) for page in cut(source).values()]
        first = "---\nby: ant\n---\n", ["[a](bee)"]
        self.assertEqual(hidden, [first, ("", ["```cat", "```"]), ("", ["[c]:", "dog"])])

    def test_a_highlight_block_or_a_comment_holds_no_heading(self):
        for block in "{% highlight sh %}\n# a\n{% endhighlight %}", "<!--\n# a\n-->":
            self.assertEqual(list(cut(f"text\n{block}\nmore\n## B\nx")), ["p#top", "p#b"])

    def test_a_huge_title_is_not_repeated_whole(self):
        passages = list(
            cut(f"---\ntitle: {'word ' * 20_000}end\n---\n" + "## a\nb\n" * 99).values()
        )
        self.assertIn("end", passages[0].written)
        self.assertLess(max(len(p.written) + len(p.title) for p in passages[1:]), 700)

    def test_a_phrase_reads_each_file_once(self):
        sections = "".join(f"## Day {i}\ncode then exit{' x' * i}\n" for i in range(30))
        self.write({f"{i}.md": sections for i in range(20)})
        self.search("exit", "--passages")
        with mock.patch.object(search, "open_post", wraps=search.open_post) as read:
            with mock.patch.object(snapshot, "ROOM_FOR_PAGES", 0):
                self.assertEqual(self.best('"exit code"', "--passages"), [])
        self.assertEqual(read.call_count, 40)  # to index it, and to look for the phrase

    def test_the_command_ranks_them(self):
        self.write({"c#/guide.md": GUIDE})
        [hit] = self.hits("pip", "--passages")
        self.assertEqual((hit["id"], hit["line"]), ("c#/guide#install-it", 13))
        self.assertEqual((hit["title"], hit["heading"]), ("Guide", "Install it"))
        self.assertEqual((hit["start_line"], hit["end_line"]), (7, 14))
        self.assertEqual(self.hits("otters", "--passages")[0]["line"], 3)
        self.assertTrue(hit["text"].startswith("Guide\n## Set up\n"))
        self.assertIn("  Guide > Install it\n", self.search("pip", "--passages").out)
