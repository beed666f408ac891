import unittest

import search
from beyond.text import front, markdown, page


class Visible(unittest.TestCase):
    def test_what_a_reader_sees(self):
        for source, seen in {
            '[the *red* fox](a_(b).md "T") [b][1] [[c|d]] [[e]] ![f](g.png)': "the red fox b d e f",
            "[![badge](a.svg)](b) <https://x.y> text[^1]": "badge https://x.y text",
            "**re**scheduled ~~old~~ 2 * 3 \\*a &lt;b&gt;": "rescheduled old 2 * 3 *a <b>",
            "`<b>[a](b)` ``a`b``": "<b>[a](b) a`b",
            'a<br>b <Card\n  title="x">c</Card> d<i>e</i>': "a b c de",
            "a <!-- b\n\n# c --> d <style>\np {}\n</style> {/* e */}": "a d",
            "<ruby>図<rt>と</rt>書<rt>しょ</rt></ruby>": "図書",
            '{{< figure src="a" >}} {% include b %} c {#d}': "c",
            "import A from 'a';\n\n[1]: b.md\n:::tip\nimport duties": "import duties",
            "```html\n<b>[a](b)</b>\n```": "<b>[a](b)</b>",
        }.items():
            self.assertEqual(" ".join(markdown.visible(source).split()), seen, source)
            self.assertEqual(markdown.visible(source).count("\n"), source.count("\n"), source)

    def test_kinds_of_line(self):
        for source, kinds in {
            "# a\n\nb\n===\n\n    c\n> # d": "h1 blank h1 underline blank code text",
            "- a\n\n    b\n\n      c": "text blank text blank code",
            "````\n```\n# a\n````\n## b": "fence code code fence h2",
            "1. ~~~\n   a\n   ~~~": "fence code fence",
            "<Tabs>\n\n    [a](b)": "text blank text",
        }.items():
            self.assertEqual(search.line_kinds(source.split("\n")), kinds.split(), source)


class Tags(unittest.TestCase):
    def test_lists_in_front_matter(self):
        for matter in [
            "---\ntags: [a, 'b c', \"d, e\"]\nx: y\n---",
            "---\nTags:\n  - a\n  - b c\n  - 'd, e'\nx:\n  - y\n---",
            "---\ntags:\n- a # first\n- b c\n- d, e\n---",
            '+++\n[taxonomies]\ntags = [\n  "a",\n  "b c",\n  "d, e",\n]\n+++',
            '{"tags": ["a", "b c", "d, e"]}',
        ]:
            found = front.values(search.Post("f.md", matter).front, "tags")
            self.assertEqual(found, ["a", "b c", "d, e"], matter)

    def test_tags_in_prose(self):
        source = "#a b #c/d, x#no #12 #ff0000 `a #no` [a]( #no)\n# no\n```\n#no\n```\n#日本"
        self.assertEqual(
            next(page.pages("f", search.Post("f.md", source), False)).tags, ["a", "c/d", "日本"]
        )
