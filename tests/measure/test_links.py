import contextlib
import io
import json

import evaluate
import queries
from beyond.measure.links import drafting
from tests.support import FolderTest, call


class Links(FolderTest):
    def setUp(self):
        super().setUp()
        self.write(dict.fromkeys(["guides/fox.md", "guides/owl/index.mdx", "My note.md"], "text"))

    def draft(self, source):
        self.write({"guides/start.md": source})
        with contextlib.redirect_stderr(io.StringIO()) as self.notes:
            found = drafting.draft_queries(str(self.posts))
        return [(query.text, answer) for query in found for answer in query.grades]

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
            '<a class="x" href="/guides/fox/">foxes</a>': ("foxes", "guides/fox"),
            "[[my note#part]]": ("my note", "My note"),
            "[[fox|red ones]]": ("red ones", "guides/fox"),
        }.items():
            self.assertEqual(self.draft(source), [row], source)

    def test_what_is_left_out(self):
        for source in [
            "[here](fox.md) [Read more...](fox.md) [こちら](fox.md) [여기](fox.md) [→](fox.md)",
            "[Chapter 3](fox.md) [Figure 4-2](fox.md) [see Appendix B](fox.md) [第3章](fox.md)",
            "[the next chapter](fox.md) [3장](fox.md) [https://x.example/fox](fox.md)",
            "<!-- [[fox]] --> ![a fox](fox.md) ![[fox]] `[a fox](fox.md)`\n```\n[[fox]]\n```",
            "[me](start.md) [me](#top) [far](https://example.com/guides/fox) [lost](gone.md)",
        ]:
            self.assertEqual(self.draft(source), [], source)

    def test_only_whole_words_and_footnote_numbers_are_vague(self):
        for text in "1226", "backlink", "table", "Chapter 3: Foxes", "1" * 80 + "x":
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
        self.assertEqual(json.loads(result.out)["sets"][0]["systems"]["BM25"]["ranks"], [1, 1])

    def test_without_links_it_shows_how_to_write_the_file(self):
        result = call(queries, self.posts)
        self.assertEqual((result.status, result.out), (1, ""))
        self.assertRegex(result.err, "no links.*query<TAB>answer")

    def test_a_text_that_leads_to_over_three_pages_is_vague(self):
        self.write({f"guides/{i}.md": "text" for i in range(4)})
        for count, rows in (3, 3), (4, 0):
            found = self.draft(" ".join(f"[setup]({i}.md)" for i in range(count)))
            self.assertEqual(len(found), rows)

    def test_footnotes_images_and_other_sites_are_not_lost(self):
        self.draft(
            "a[^1] ![x](x.png) [big](big.PNG) [far](https://x.example/y) [me](mailto:a@x.example)"
            "\n\n[^1]: note"
        )
        self.assertEqual(self.notes.getvalue(), "")

    def test_a_domain_is_the_sites_own_only_if_somebody_says_so(self):
        self.assertEqual(self.draft("[foxes](https://www.blog.example/guides/fox/)"), [])
        self.assertIn("add --site blog.example", self.notes.getvalue())
        drafted = call(queries, self.posts, "--site", "blog.example").out
        self.assertEqual(
            drafted, "query\tanswer\tset\tlinked_from\nfoxes\tguides/fox\tlinks\tguides/start\n"
        )

    def test_the_other_links_say_whether_a_page_is_published_as_a_folder(self):
        self.write({"fox.md": "text"})
        self.assertEqual(self.draft("[foxes](../fox/)"), [("foxes", "guides/fox")])
        self.assertEqual(self.draft("[foxes](../fox) [owls](owl)")[0], ("foxes", "fox"))
        self.assertEqual(self.draft("[foxes](../fox.md)"), [("foxes", "fox")])

    def test_a_namesake_in_another_folder_is_not_the_target(self):
        self.write({"fox.md": "text", "bat.md": "text"})
        self.assertEqual(self.draft("[foxes]({% link fox.md %})"), [("foxes", "fox")])
        self.assertEqual(self.draft("[bats](../bat/) [owls](../owl/)")[0][0], "owls")

    def test_excluded_pages_neither_link_nor_are_linked(self):
        self.draft("[foxes](fox.md) [owls](owl/)")
        self.assertNotIn("owls", call(queries, self.posts, "--exclude", "owl").out)
        self.assertEqual(call(queries, self.posts, "--exclude", "start.md").status, 1)

    def test_the_output_file_is_utf_8_and_replaces_nobodys_work(self):
        self.draft("[きつね](fox.md)")
        path = self.scratch / "q.tsv"
        for _ in range(2):
            self.assertEqual(call(queries, self.posts, "-o", path)[:2], (0, ""))
        self.assertEqual(path.read_text("utf-8"), call(queries, self.posts).out)
        edited = path.read_bytes() + b"mine\tfox\n"
        path.write_bytes(edited)
        self.assertError(call(queries, self.posts, "-o", path), "exists")
        self.assertEqual(path.read_bytes(), edited)
