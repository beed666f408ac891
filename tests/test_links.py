import contextlib
import io
import json

import evaluate
import queries
from tests.support import FolderTest, call


class Links(FolderTest):
    def setUp(self):
        super().setUp()
        self.write(dict.fromkeys(["guides/fox.md", "guides/owl/index.mdx", "My note.md"], "text"))

    def draft(self, source):
        self.write({"guides/start.md": source})
        with contextlib.redirect_stderr(io.StringIO()) as self.notes:
            return queries.draft_queries(str(self.posts))

    def test_kinds_of_link(self):
        for source, row in {
            '[the **red**\n`fox`](fox.md#den "Title")': ("the red fox", "guides/fox"),
            "[owls](./owl/)": ("owls", "guides/owl/index"),
            "[foxes](../fox/)": ("foxes", "guides/fox"),
            "[foxes](/en/docs/guides/fox.html?x=1)": ("foxes", "guides/fox"),
            "[notes](../My%20note.md)": ("notes", "My note"),
            "[notes](<../My note.md>)": ("notes", "My note"),
            "[foxes][F]\n\n[f]: fox.md": ("foxes", "guides/fox"),
            '[foxes]({{< relref "fox.md#den" >}})': ("foxes", "guides/fox"),
            "[foxes]({% link guides/fox.md %})": ("foxes", "guides/fox"),
            "[foxes]({{ site.baseurl }}/guides/fox/)": ("foxes", "guides/fox"),
            "[`a*` &amp; <b>b</b>](My%20note.md)": ("a* & b", "My note"),
            "[[my note#part]]": ("my note", "My note"),
            "[[fox|red ones]]": ("red ones", "guides/fox"),
        }.items():
            self.assertEqual(self.draft(source), [row], source)

    def test_what_is_left_out(self):
        for source in [
            "[here](fox.md) [Read more...](fox.md) [こちら](fox.md) [여기](fox.md) [→](fox.md)",
            "<!-- [[fox]] --> ![a fox](fox.md) ![[fox]] `[a fox](fox.md)`\n```\n[[fox]]\n```",
            "[me](start.md) [me](#top) [far](https://example.com/guides/fox) [lost](gone.md)",
        ]:
            self.assertEqual(self.draft(source), [], source)

    def test_only_whole_words_and_footnote_numbers_are_vague(self):
        for text in "1226", "backlink", "1" * 80 + "x":
            self.assertEqual(self.draft(f"[{text}](fox.md)"), [(text, "guides/fox")])
        self.assertEqual(self.draft("[12](fox.md) [back link](fox.md)"), [])

    def test_links_to_another_part_of_the_site_are_not_ours(self):
        rows = self.draft("[foxes](/en/guides/fox) [owls](/en/guides/owl/) [x](/shop/guides/fox)")
        self.assertEqual([text for text, _ in rows], ["foxes", "owls"])
        self.assertIn("such as /shop/guides/fox", self.notes.getvalue())

    def test_the_draft_is_safe_in_a_spreadsheet_and_reads_back(self):
        self.write({"=odd.md": "sum", "a.md": '[=SUM(1)](=odd.md) [say "sum", twice](=odd.md)'})
        drafted = call(queries, self.posts)
        self.assertIn("2 queries", drafted.err)
        self.assertNotRegex(drafted.out, "(?m)(^|\t)=")
        self.write({"q.tsv": drafted.out}, self.scratch)
        result = call(evaluate, self.posts, "--queries", self.scratch / "q.tsv", "--json")
        self.assertEqual(json.loads(result.out)["sets"][0]["systems"]["BM25"]["ranks"], [2, 2])

    def test_without_links_it_shows_how_to_write_the_file(self):
        result = call(queries, self.posts)
        self.assertEqual((result.status, result.out), (1, ""))
        self.assertRegex(result.err, "no links.*query<TAB>answer")
