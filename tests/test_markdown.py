import unittest

import search
from beyond.text import front, markdown, page


class Visible(unittest.TestCase):
    def test_what_a_reader_sees(self):
        for source, seen in {
            '[the *red* fox](a_(b).md "T") [b][1] [[c|d]] [[e]] ![f](g.png)\n\n[1]: b': (
                "the red fox b d e f"
            ),
            "grid[i][j] [a][] [B] [x][c](d)\n\n[a]: a\n[b]: b": "grid[i][j] a B [x]c",
            "w*h, x*y, *.md, (*p), (*q), f(*a, **b)": "w*h, x*y, *.md, (*p), (*q), f(*a, **b)",
            "[Note]: feed it\n[a]: b 'c'\n[d]: {{ e }}/f": "[Note]: feed it",
            "***a** b* **c *d*** *n*th **`*e`** **「f」**は": "a b c d nth *e 「f」は",
            "**a-*N*** v*b\\-c* **d **e": "a-N vb-c d e",
            "*a\nb* *c\n\nd* *e\n- f*": "a b *c d* *e - f*",
            r"a\. b\-c \\ \*d\* \[e\](f) \q\.": r"a. b-c \ *d* [e](f) \q.",
            "import {\n  A,\n  B,\n} from './a'\n\nc": "c",
            "[![badge](a.svg)](b) <https://x.y> text[^1]": "badge https://x.y text",
            "**re**scheduled ~~old~~ 2 * 3 \\*a &lt;b&gt;": "rescheduled old 2 * 3 *a <b>",
            "`<b>[a](b)` ``a`b``": "<b>[a](b) a`b",
            'a<br>b <Card\n  title="x">c</Card> d<i>e</i>': "a b c de",
            "if a <b then\n\nc\n\n> d": "if a <b then c > d",
            "a <b c\n```\nd\n```\ne > f": "a <b c d e > f",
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
            "> ```\n> a\n\n# b": "fence code blank h1",
            "> ```\n> a\nb\n\n```\nc\n```": "fence code text blank fence code fence",
            "- ```\n  a\n- b\n\n# c": "fence code text blank h1",
            "1. a\n\n   ```\n   b\n\n# c": "text blank fence code code h1",
            "- a\n  ```\nnot indented\n```\n# b": "text fence code fence h1",
            "```\n    ```\n> ```\n```\na": "fence code code fence text",
            "!!! note\n\n    a\n\n        b\n\nc\n\n    d": (
                "text blank text blank code blank text blank code"
            ),
            '??? tip "A"\n\n    === "B"\n\n        c\n\n    d': (
                "text blank text blank text blank text"
            ),
            "a\n:   b\n\n    c\n\n[^1]: d\n\n    e": "text text blank text blank text blank text",
            "<Tabs>\n  ```\n  a\n       ```\n  b": "text fence code fence text",
            "<!--\n# a\n```\n-->\n# b": "text text text text h1",
            "<Tabs>\n\n    [a](b)": "text blank text",
        }.items():
            self.assertEqual(search.line_kinds(source.split("\n")), kinds.split(), source)

    def test_links_in_a_box_of_mkdocs(self):
        source = "!!! note\n\n    See [a](a.md) and [b], not c[i][j].\n\n    [b]: b.md"
        self.assertEqual(list(markdown.links(source)), [("a", "a.md", False), ("b", "b.md", False)])


class Tags(unittest.TestCase):
    def test_each_generators_keys(self):
        for matter, tags in {
            "tag: old birds\ncategory: river life": ["old birds", "river life"],
            "tags: old birds": ["old birds", "old", "birds"],
            "categories: old birds, otters": ["old birds", "otters"],
            "tags: [old birds]\ntag: [a, b]": ["old birds", "a", "b"],
            'topics: ["birds", "C#"] # such as ["a", "b"]': ["birds", "C#"],
            'topics: [] # such as ["a", "b"]': [],
            "categories:\n- [diary, games]\n- life": ["diary", "games", "life"],
            "tags:\ndraft: true\ntagline: no": [],
        }.items():
            self.assertEqual(front.tags(f"\n{matter}\n"), tags, matter)

    def test_lists_in_front_matter(self):
        for matter in [
            "---\ntags: [a, 'b c', \"d, e\"]\nx: y\n---",
            "---\nTags:\n  - a\n  - b c\n  - 'd, e'\nx:\n  - y\n---",
            "---\ntags:\n- a # first\n- b c\n- d, e\n---",
            '+++\n[taxonomies]\ntags = [\n  "a",\n  "b c",\n  "d, e",\n]\n+++',
            "---\ntags: # all\n  - a\n  # - no\n\n  - b c\n  - d, e\n---",
            "---\ntags: [a, # [one], two\n  b c ,\n  # no\n  'd, e']\nx: [y]\n---",
            '{"tags": ["a", "b c", "d, e"]}',
        ]:
            found = front.values(search.Post("f.md", matter).front, "tags")
            self.assertEqual(found, ["a", "b c", "d, e"], matter)

    def test_a_link_to_a_heading_is_no_tag(self):
        [only] = page.pages("f", search.Post("f.md", "See [a].\n\n[a]: #set-up"), False)
        self.assertEqual(only.tags, [])

    def test_tags_in_prose(self):
        source = "#a b #c/d, x#no #12 #ff0000 `a #no` [a]( #no)\n# no\n```\n#no\n```\n#日本"
        source += "\n*see #e* f\\. #g h\\. \\#no **`a #no`**\n\n[link]: #no"
        self.assertEqual(
            next(page.pages("f", search.Post("f.md", source), False)).tags,
            ["a", "c/d", "日本", "e", "g"],
        )
