"""The best ranking: its fields, its second look, and how it reads a query."""

import json
import math
import random
import unittest

from beyond import Folder, command
from beyond.rank import ranking
from beyond.rank.ranking import PageIndex
from beyond.text.page import Page
from tests.support import ROOT, FolderTest, call

FILLER = " ".join(f"w{i}" for i in range(60))


def order(query, **pages):
    return [name for name, _ in PageIndex({**pages, "other": Page("x", "y")}).rank(query)]


class Ranking(unittest.TestCase):
    def test_a_score_worked_by_hand(self):
        pages = {"a": Page("Red fox", "fox den"), "b": Page("Owl", "hoot")}
        idf, tf = math.log(2), 8 + 1
        bm25f = idf * tf * 3 / (tf + 2 * (0.4 + 0.6 * 4 / 3))
        [(_, score)] = PageIndex(pages).rank("fox")
        self.assertAlmostEqual(score, bm25f + 2 * idf / 2 + 0.5 * idf)

    def test_what_a_reader_sees_counts_most(self):
        pages = {
            "hidden": Page("t", "a", markup="[b](fox) [c](fox) [d](fox)"),
            "text": Page("t", "fox"),
            "tag": Page("t", "a", tags=["fox"]),
            "heading": Page("t", "fox", headings=["fox"]),
            "title": Page("Fox", "a"),
        }
        self.assertEqual(order("fox", **pages)[:2], ["title", "heading"])
        self.assertEqual(order("fox", **pages)[-1], "hidden")

    def test_the_title_that_is_the_query_beats_many_mentions(self):
        many = Page("Backups and moving house", "backups " * 9)
        self.assertEqual(order("backups", a=many, b=Page("Backups", FILLER)), ["b", "a"])

    def test_one_best_heading_beats_many_partial_ones(self):
        many = Page("t", "red x fox", headings=["red a b", "fox c d"] * 3)
        one = Page("t", "red x fox", headings=["red fox"])
        self.assertEqual(order("red fox", a=many, b=one), ["b", "a"])

    def test_words_that_stand_together(self):
        texts = f"red {FILLER} fox", f"fox red {FILLER}", f"red fox {FILLER}"
        pages = {name: Page("t", text) for name, text in zip("abc", texts)}
        self.assertEqual(order("red fox", **pages), ["c", "b", "a"])

    def test_the_form_as_typed_comes_first(self):
        for query, exact, other in [
            ("caching", "caching", "caches"),
            ("configuration", "configuration", "configure"),
            ("bò", "bò", "bơ"),
            ("C# list", "C# list", "C list"),
            ("getRetryDelay", "getRetryDelay", "get retry delay"),
            ("مكتبة", "مكتبة", "المكتبة"),
        ]:
            self.assertEqual(
                order(query, a=Page("t", other), b=Page("t", exact)), ["b", "a"], query
            )

    def test_one_hit_is_the_first_of_ten(self):
        pages = {f"{i}": Page("t", "red x " * 20 + FILLER + " fox" * 20) for i in range(5)}
        pages["named"] = Page("t", FILLER, headings=["Red fox"])  # last, until the second look
        index = PageIndex({**pages, "other": Page("x", "y")})
        self.assertEqual(list(index.ranking("red fox").first_look(6, lambda doc: True))[-1:], [5])
        self.assertEqual([index.rank("red fox", k)[0][0] for k in (1, 10)], ["named"] * 2)

    def test_a_repeated_word_does_not_stand_beside_itself(self):
        index = PageIndex({"a": Page("t", "fox fox den"), "b": Page("t", "owl")})
        self.assertEqual(index.rank("fox fox"), index.rank("fox"))

    def test_dropping_hopeless_pages_early_changes_no_rank(self):
        rng = random.Random(0)
        words = [f"w{i}" for i in range(40)]
        odds = [1 / (1 + i) for i in range(40)]
        texts = (" ".join(rng.choices(words, odds, k=rng.randrange(1, 60))) for _ in range(400))
        index = PageIndex({f"{i:03}": Page("t", text) for i, text in enumerate(texts)})
        for _ in range(40):
            found, step = index.ranking(" ".join(rng.sample(words, 6))), rng.choice([1, 3])
            wanted = [doc for doc in sorted(found.hits) if doc % step == 0]
            scores = found.first_scores(set(wanted))
            plainly = sorted(wanted, key=lambda doc: -round(scores[doc], 9))[:5]
            self.assertEqual(list(found.first_look(5, set(wanted).__contains__)), plainly)

    def test_more_hits_leave_the_first_ones_alone_and_ties_go_by_id(self):
        pages = {f"{i:03}": Page("t", "red " * (1 + i % 3) + "fox") for i in reversed(range(300))}
        hits = PageIndex(pages).rank("red fox", 300)
        self.assertEqual(hits, sorted(hits, key=lambda hit: (-hit[1], hit[0])))
        for k in 1, ranking.AGAIN + 1:
            self.assertEqual(PageIndex(pages).rank("red fox", k), hits[:k])


class Forgiving(FolderTest):
    def test_a_word_that_no_page_holds(self):
        for query, text, searched in [
            ("troublesh", "Troubleshooting", "troublesh*"),
            ("vari", "variables vary", "vari*"),
            ("permalnks", "Permalinks", "permalinks"),
            ("frontmatter", "front matter", "front matter"),
            ("teh", "the", "the"),
            ("enviornmnt", "environment", "environment"),
            ("Versicherung", "Haftpflichtversicherung", "haftpflichtversicherung"),
            ("Schluessel", "Schlüssel", "schlussel"),
            ("エンドポインド", "エンドポイントを", "エンドポイント"),
            ("acn", "can", "can"),
            ("getRetryDelay", "retry after a delay", "retry delay"),
            ("りんご", "リンゴを", "リンゴ"),
            ("ミカン", "みかんを", "みかん"),
        ]:
            self.write({"a.md": text, "b.md": "other"})
            hits = Folder(self.posts).search(query)
            self.assertEqual([hit.id for hit in hits], ["a"], query)
            self.assertEqual(hits.notes, [f"no page holds {query!r}; searched for {searched!r}"])

    def test_the_commonest_spelling_is_chosen(self):
        self.write({"a.md": "bolder", "b.md": "folder", "c.md": "folder", "d.md": "holder"})
        self.assertEqual(self.best_ids("xolder"), ["b", "c"])

    def test_what_is_never_changed(self):
        self.write({"a.md": "form 1226 CS8509 permalinks", "b.md": "from farm formal"})
        self.assertEqual(self.best_ids("form"), ["a"])
        for query in "1227", "122", "CS8508", "kubernetes", '"permalnks"':
            self.assertEqual(self.best_ids(query), [], query)

    def test_a_prefix(self):
        self.write({"a.md": "thermal", "b.md": "therm", "c.md": "the settings"})
        self.assertEqual(self.best_ids("therm*"), ["b", "a"])
        self.assertEqual(self.best_ids("settin*"), ["c"])
        self.assertEqual(self.best_ids("therm"), ["b"])

    def test_two_words_that_pages_write_as_one(self):
        self.write({"a.md": "the frontmatter", "b.md": "other"})
        self.assertEqual(self.best_ids("front matter"), ["a"])


class Fields(FolderTest):
    def test_everything_in_a_file_can_be_found(self):
        matter = "---\ntitle: T\ntags: [vegan]\naliases: [eggplant]\nauthor: Quillon 林\n---\n"
        self.write({"kitchen/Soup.md": matter + "[a](/lentil) <!-- salt -->", "b.md": "other"})
        for query, field in {
            "vegan": "tag",
            "eggplant": "name",
            "soup": "name",
            "kitchen": "folder",
            **dict.fromkeys(["quillon", "林", "lentil", "salt"], "hidden"),
        }.items():
            [hit] = self.best(query, "--explain")
            self.assertIn(field, [share["field"] for share in hit["terms"]], query)
            self.assertAlmostEqual(sum(share["score"] for share in hit["terms"]), hit["score"])

    def test_tags_filter_in_both_views(self):
        tagged = "---\ntags: [Food/Vegan, winter]\n---\nsoup\n## B\nsoup"
        self.write({"a.md": tagged, "b.md": "soup, not food", "c.md": "soup #food"})
        for ids in self.ids, self.best_ids:
            self.assertCountEqual(ids("soup", "--tag", "#FOOD"), "ac")
            self.assertEqual(ids("soup", "--tag", "food", "--tag", "winter"), ["a"])
            self.assertCountEqual(ids("soup", "--tag", "winter", "--passages"), ["a#top", "a#b"])
        self.assertIn("no post has the tag 'x'", self.search("soup", "--tag", "x").err)


class Snippets(FolderTest):
    def test_they_show_what_a_reader_sees(self):
        self.write({"a.md": "# Zebra\n\n> - A [**zebra**](z.md) {{< icon x >}} eats. {#eats}"})
        [hit] = self.best("zebra")
        self.assertEqual((hit["line"], hit["snippet"]), (3, "A zebra eats."))

    def test_a_table_row_and_a_passages_own_heading(self):
        self.write({"a.md": "text\n## `zebra`\n|zebra|eats|"})
        self.assertEqual(self.best("zebra", "--passages")[0]["snippet"], "zebra | eats")

    def test_a_hidden_match_is_quoted_as_it_was_written(self):
        self.write({"a.md": "Opening words.\n\nA ![b](c) [link](/zebra)."})
        [hit] = self.best("zebra")
        self.assertEqual((hit["line"], hit["snippet"]), (3, "A ![b](c) [link](/zebra)."))

    def test_they_are_cut_between_words(self):
        for padding in range(9):
            self.write({"a.md": "abcdefgh " * 40 + "x" * padding + " zebra" + " abcdefgh" * 40})
            self.assertRegex(self.best("zebra")[0]["snippet"], "^…abcdefgh .*zebra.* abcdefgh…$")

    def test_the_rare_word_chooses_the_line_and_the_place_in_it(self):
        self.write({f"{i}.md": "the of" for i in range(9)})
        self.write({"a.md": "the of\nzebra\n", "b.md": "the " + "word " * 99 + "quagga"})
        for hits in self.hits, self.best:
            self.assertEqual(hits("the of zebra")[0]["line"], 2)
            self.assertIn("quagga", hits("the quagga")[0]["snippet"])


class Library(FolderTest):
    def test_it_gives_what_the_command_gives(self):
        path, query = ROOT / "content/en", "second instnace mutex"
        for flags in [], ["--passages"]:
            answer = json.loads(call(command, path, query, "--json", *flags).out)
            hits = Folder(path).search(query, k=10, passages=bool(flags))
            self.assertEqual((len(hits), hits.notes), (10, answer["notes"]))
            for hit, expected in zip(hits, answer["best"]):
                self.assertEqual({key: getattr(hit, key) for key in expected}, expected)
            ranked = Folder(path).rank(query, passages=bool(flags))
            self.assertEqual(ranked, [(hit.id, hit.score) for hit in hits])

    def test_bad_arguments(self):
        self.write({"a.md": "otter"})
        for query, options in ("?", {}), ("a", {"k": 0}), ("a", {"method": "x"}), ("a", {"b": 2}):
            self.assertRaises(ValueError, Folder(self.posts).search, query, **options)
        self.assertRaises(FileNotFoundError, Folder(self.scratch / "missing").search, "a")
