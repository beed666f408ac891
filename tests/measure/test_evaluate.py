import json
import re
from itertools import count
from unittest import mock
from xml.etree import ElementTree

import evaluate
import queries
import search
from beyond import Folder
from beyond.measure import misses, systems
from beyond.measure.collection import Collection
from tests.measure.support import Evaluating
from tests.support import ROOT


class Reports(Evaluating):
    def test_a_query_without_hits_counts_as_0(self):
        [group] = json.loads(self.evaluate("--json").out)["sets"]
        self.assertEqual(
            list(group["systems"]), ["TF-IDF", "BM25", "BM25/space", "BM25/stem", "Best"]
        )
        self.assertEqual(group["systems"]["BM25"]["ranks"], [1, 5, None, None])
        self.assertAlmostEqual(group["systems"]["BM25"]["mrr@10"], (1 + 1 / 5) / 4)

    def test_the_figures_come_from_the_lectures_metrics(self):
        with mock.patch.object(evaluate, "metrics", return_value=(0.123, 0.45, [7] * 4)):
            self.assertIn("BM25       MRR@10=0.123 recall@3=0.45", self.evaluate("--brief").out)

    def test_best_ranks_as_the_command_does(self):
        self.write({"mice.md": "# Mice\n\n## Dens\n\nfox\n\n## Owls\n\nmice"})
        self.label("mice\tMy fox")
        for passages in False, True:
            self.evaluate("--export", self.out, *["--passages"] * passages)
            run = (self.out / "runs/best.trec").read_text().splitlines()
            hits = Folder(str(self.posts)).search("mice", k=50, passages=passages)
            posts = dict.fromkeys(hit.id.partition("#")[0].replace(" ", "%20") for hit in hits)
            self.assertEqual([line.split()[2] for line in run], list(posts))

    def test_brief_builds_only_what_it_prints(self):
        with mock.patch.object(search, "Index", wraps=search.Index) as built:
            with mock.patch.object(systems, "BestIndex") as best:
                self.assertNotIn("Best", self.evaluate("--brief").out)
        best.assert_not_called()
        self.assertEqual(built.call_count, 5 + 1)  # five timed builds, and one for white space

    def test_each_system_ranks_each_query_once(self):
        with mock.patch.object(Collection, "hits", autospec=True, return_value=[]) as ranked:
            self.evaluate("--misses", "--export", self.out)
        self.assertEqual(ranked.call_count, 5 * 4)

    def test_the_short_cuts_rank_as_the_plain_index_does(self):
        [blog] = queries.load_source(str(ROOT / "content/ja"))
        for tokenize in search.tok_space, search.tok_stem:
            plain = blog.system(search.Index(blog.docs, tokenize).bm25, 10)
            for least in 0, 10**9:  # on another core, and here
                with mock.patch.object(systems, "WORTH_A_CORE", least):
                    quick = systems.bm25_with(tokenize, blog, 10)
                self.assertEqual(list(map(quick, blog.queries)), list(map(plain, blog.queries)))

    def test_best_is_the_same_saved_unsaved_damaged_and_on_several_cores(self):
        plain = self.report("--no-cache")
        self.assertFalse(self.caches.exists())
        self.assertEqual(self.report(), plain)
        [segment] = self.caches.glob("*/segment*")
        self.best("fox")
        self.assertEqual(list(self.caches.glob("*/segment*")), [segment])  # a search shares it
        segment.write_bytes((data := segment.read_bytes())[:8] + bytes(200) + data[208:])
        with mock.patch.object(systems, "QUERIES_FOR_A_CORE", 1):
            self.assertEqual(self.report(), plain)

    def test_the_latency_is_the_median_and_the_95th_percentile(self):
        self.label("".join(f"fox {i}\towl\n" for i in range(5)))
        ticks = count()
        with mock.patch.object(evaluate, "seconds", lambda *_: next(ticks) % 100 / 1000):
            self.assertIn("median=49.500ms p95=95.000ms (n=100)", self.evaluate("--brief").out)

    def test_only_a_small_sets_ranks_are_listed(self):
        for size in 40, 41:
            self.label("".join(f"fox {i}\towl\n" for i in range(size)))
            self.assertEqual("ranks=" in self.evaluate("--brief").out, size == 40)

    def test_excluded_posts_do_not_compete(self):
        found = self.report("--exclude", "twin*")["systems"]
        self.assertEqual([found[name]["ranks"][1] for name in ("BM25", "Best")], [1, 1])

    def test_an_excluded_answer_is_named_and_scores_0(self):
        result = self.evaluate("--exclude", "owl.md", "--json")
        self.assertRegex(result.err, "1 answers are excluded.*such as owl")
        self.assertIn("Another 2 score 0", json.loads(result.out)["sets"][0]["verdict"])

    def test_a_post_ranks_by_its_best_passage_however_many_it_has(self):
        self.write({"many.md": "".join(f"## Mice {i}\n\nmice mice mice\n\n" for i in range(500))})
        self.assertEqual(self.report("--passages")["systems"]["BM25"]["ranks"][1], 6)

    def test_the_chart_has_a_bar_and_an_interval_for_each_system(self):
        self.label("query\tanswer\tset\nfox\tMy fox\t<b>&\x01\nmice\tMy fox\tother\n")
        self.evaluate("--svg", self.scratch / "chart.svg")
        chart = ElementTree.parse(self.scratch / "chart.svg").getroot()
        self.assertEqual(len(chart.findall("{*}path")), 10)
        self.assertIn("<b>& ", [text.text for text in chart.findall("{*}text")])
        heights = [float(r.get("height")) for r in chart.findall("{*}rect[@width='26']")]
        self.assertAlmostEqual(heights[6] / heights[1], 1 / 5)
        self.assertError(self.evaluate("--svg", self.scratch / "q.tsv"), "overwritten")

    def test_a_chart_replaces_only_a_chart(self):
        path, drawing = self.scratch / "d.svg", '<svg xmlns="http://www.w3.org/2000/svg"/>'
        self.assertEqual([self.evaluate("--svg", path).status for _ in range(2)], [0, 0])
        path.write_text(drawing)
        self.assertError(self.evaluate("--svg", path), "not our chart")
        self.assertEqual(path.read_text(), drawing)


class Misses(Evaluating):
    def test_they_are_the_best_systems_and_tell_a_gap_from_being_outranked(self):
        report, keys = self.report(), ("system", "cause", "rank", "winner", "lacks")
        self.assertEqual(
            [[miss[key] for key in keys] for miss in report["misses"]],
            [
                ["Best", "outranked", 5, "twin0", []],
                ["Best", "vocabulary gap", None, None, ["nocturnal", "bird"]],
            ],
        )
        self.assertIn("    lacks   nocturnal, bird\n", self.evaluate("--misses").out)

    def test_best_lacks_what_a_search_says_that_it_lacks(self):
        self.write({"My fox.md": "Dusk mice\n\n## Later\n\nFront matter, and a den"})
        self.write({f"twin{i}.md": "# Mice frontmatter dusk shrew" for i in range(4)})
        query = "how do I dusc mice frontmatter shrew"
        self.label(f"hooting\towl\nfox\tMy fox\n{query}\tMy fox\n")
        [hit] = [hit for hit in self.best(query) if hit["id"] == "My fox"]
        for options in [], ["--passages"]:
            [miss] = self.report(*options)["misses"]
            self.assertEqual((miss["system"], miss["lacks"]), ("Best", hit["lacks"]))
        self.assertIn("shrew", hit["lacks"])
        self.assertFalse({"how", "frontmatter"} & set(hit["lacks"]))

    def test_a_gap_is_half_of_the_querys_idf(self):
        self.write({f"twin{i}.md": "mice mice fox den shrew vole" for i in range(4)})
        self.label("mice shrew vole\tMy fox\nmice mice shrew\ttwin3\nmice den shrew\tMy fox\n")
        causes = {miss["query"]: miss["cause"] for miss in self.report("--brief")["misses"]}
        self.assertEqual(causes["mice shrew vole"], "vocabulary gap")  # it lacks 0.79
        self.assertEqual(causes["mice den shrew"], "outranked")  # it lacks 0.48

    def test_the_words_are_whole(self):
        text = "アプリの返信は古い。개인정보 방침을 getRetries"
        index = search.Index({"a": text})
        for query, lacks in {
            "アプリに古いデータが返る": ["データ", "返る"],
            "型の違いを見て て": ["型", "違い", "見て"],
            "방침은 처리 retry C++": ["처리", "C++"],
        }.items():
            self.assertEqual(misses.lacking(index, query, text, "BM25/stem")[0], lacks)


class Verdicts(Evaluating):
    def many(self, query, answer, size, group="queries"):
        return "".join(f"{query}{'?' * i}\t{answer}\t{group}\n" for i in range(size))

    def test_without_a_run_it_gives_the_room_and_predicts_nothing(self):
        self.label(self.many("fox", "My fox", 30) + self.many("nocturnal", "owl", 10))
        self.assertEqual(
            self.report()["verdict"],
            "The best of our systems is Best, with MRR@10 0.750. It misses the top 3 on 10 of 40 "
            "queries, and 0.250 is left to gain. Embeddings were not tried: run this again with "
            "--embeddings URL --model NAME.",
        )

    def test_each_set_has_its_own(self):
        self.label(
            self.many("fox", "My fox", 40, "easy") + self.many("nocturnal", "owl", 40, "hard")
        )
        flags = self.engine([("owl", 1)])
        easy, hard = json.loads(self.evaluate("--json", *flags).out)["sets"]
        self.assertIn("fixes 0 and breaks 40. hybrid", easy["verdict"])
        self.assertTrue(easy["verdict"].endswith("Nothing tried is clearly better than Best."))
        self.assertRegex(hard["verdict"], r"\+1.000, better .* fixes 40 and breaks 0. Use dense.$")
        text = self.evaluate("--misses", *flags).out
        self.assertEqual(re.findall(r"Verdict on (\w+)", text), ["easy", "hard"])
        self.assertIn("    fixed by dense, hybrid/dense\n", text)
        self.assertIn("  dense breaks what Best finds:\n    fox\n", text)

    def test_beating_plain_bm25_is_not_enough(self):
        self.label(self.many("hooting", "owl", 40))
        report = self.report(*self.engine([("owl", 1)]))
        self.assertEqual(report["systems"]["dense"]["gain"], 1)
        self.assertEqual(report["against_best"]["dense"]["gain"], 0)
        self.assertNotIn("Use", report["verdict"])

    def test_too_few_queries_say_how_many_would_do(self):
        self.assertRegex(self.report()["verdict"], r"too few .*: about 30 would do")
        self.label(self.many("owls", "owl", 58) + self.many("nocturnal", "owl", 2))
        verdict = self.report(*self.engine([("owl", 1)]))["verdict"]
        self.assertIn("too few queries to tell it from dense: about 300 would do", verdict)

    def test_queries_without_a_right_answer_are_no_evidence(self):
        self.label("".join(f"fox {i}\towl\t0\n" for i in range(40)))
        self.assertRegex(self.report()["verdict"], "0.000 is left.*Another 40 score 0.*too few")
