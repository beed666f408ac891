import json
from xml.etree import ElementTree

import evaluate
from tests.support import FolderTest, call

POSTS = {
    "My fox.md": "The fox hunts mice at dusk and sleeps in a den under the old oak tree",
    "owl.md": "Owls hooted",
    **{f"twin{i}.md": "mice mice" for i in range(4)},
}
LABELS = "fox den\tMy fox\nmice\tMy fox\nnocturnal bird\towl\nhooting\towl\n"


class Evaluating(FolderTest):
    def setUp(self):
        super().setUp()
        self.write(POSTS)
        self.out = self.scratch / "out"
        self.label(LABELS)

    def label(self, table):
        self.write({"q.tsv": table}, self.scratch)

    def evaluate(self, *args):
        return call(evaluate, self.posts, "--queries", self.scratch / "q.tsv", *args)

    def report(self, *args):
        return json.loads(self.evaluate("--json", *args).out)["collections"][0]

    def engine(self, ranking):
        """The flags for a run that gives every exported query these (document, score)."""
        self.evaluate("--export", self.out)
        ids = [
            json.loads(line)["_id"]
            for line in (self.out / "queries.jsonl").read_text().splitlines()
        ]
        lines = [f"{query} Q0 {doc} 0 {score} x\n" for query in ids for doc, score in ranking]
        self.write({"dense.trec": "".join(lines)}, self.scratch)
        return "--run", self.scratch / "dense.trec"


class Reports(Evaluating):
    def test_a_query_without_hits_counts_as_0(self):
        [group] = json.loads(self.evaluate("--json").out)["sets"]
        self.assertEqual((group["queries"], tuple(group["systems"])), (4, evaluate.OURS))
        self.assertEqual(group["systems"]["BM25"]["ranks"], [1, 5, None, None])
        self.assertAlmostEqual(group["systems"]["BM25"]["mrr@10"], (1 + 1 / 5) / 4)

    def test_misses_tell_a_gap_from_being_outranked(self):
        keys = "cause", "rank", "winner", "lacks", "stem_fixes"
        self.assertEqual(
            [[miss[key] for key in keys] for miss in self.report()["misses"]],
            [
                ["outranked", 5, "twin0", [], False],
                ["vocabulary gap", None, None, ["nocturnal", "bird"], False],
                ["vocabulary gap", None, None, ["hooting"], True],
            ],
        )
        self.assertIn("    lacks   nocturnal, bird\n", self.evaluate("--misses").out)

    def test_the_verdict_follows_the_counts(self):
        for query, answer, count, words in [
            ("fox", "My fox", 5, "too few queries to tell"),
            ("fox", "My fox", 50, "is enough"),
            ("nocturnal", "owl", 50, "Embeddings are worth a trial"),
            ("mice", "My fox", 50, "no case for embeddings"),
            ("hooting", "owl", 50, "stem: it fixes 50 of them, and loses 0. Keyword search is"),
        ]:
            self.label("".join(f"{query}{'?' * i}\t{answer}\n" for i in range(count)))
            verdict = self.report()["verdict"]
            self.assertIn(words, verdict)
            self.assertEqual("worth a trial" in verdict, query == "nocturnal")
            self.assertEqual("ranks=" in self.evaluate().out, count == 5)

    def test_queries_without_a_right_answer_are_no_evidence(self):
        self.label("".join(f"fox {i}\towl\t0\n" for i in range(40)))
        self.assertRegex(self.report()["verdict"], "Another 40 score 0.*too few")

    def test_a_measured_run_decides_the_verdict(self):
        self.label("".join(f"nocturnal {i}\towl\n" for i in range(40)))
        self.assertIn("Use dense.", self.report(*self.engine([("owl", 1)]))["verdict"])
        self.assertIn("No run", self.report(*self.engine([("twin0", 1)]))["verdict"])

    def test_the_chart_has_a_bar_and_an_interval_for_each_system(self):
        self.label("query\tanswer\tset\nfox\tMy fox\t<b>&\x01\nmice\tMy fox\tother\n")
        self.evaluate("--svg", self.scratch / "chart.svg")
        chart = ElementTree.parse(self.scratch / "chart.svg").getroot()
        self.assertEqual(len(chart.findall("{*}path")), 8)
        self.assertIn("<b>& ", [text.text for text in chart.findall("{*}text")])
        heights = [float(r.get("height")) for r in chart.findall("{*}rect[@width='26']")]
        self.assertAlmostEqual(heights[5] / heights[1], 1 / 5)
        self.assertError(self.evaluate("--svg", self.scratch / "q.tsv"), "overwritten")


class OtherEngines(Evaluating):
    def test_an_export_scores_the_same_as_its_source(self):
        ours = self.report("--export", self.out)["systems"]
        again = call(evaluate, self.out, "--json", "--run", self.out / "runs/bm25.trec")
        theirs = json.loads(again.out)["sets"][0]["systems"]
        for name in evaluate.OURS:
            self.assertEqual(theirs[name], ours[name])
        self.assertEqual(theirs["bm25"], ours["BM25"])
        self.assertEqual(
            self.report("--run", self.out / "runs/bm25.trec")["systems"]["bm25"], ours["BM25"]
        )

    def test_exported_scores_fall_strictly_so_that_ties_keep_our_order(self):
        self.label("mice\tMy fox")
        self.evaluate("--export", self.out)
        rows = [line.split() for line in (self.out / "runs/bm25.trec").read_text().splitlines()]
        self.assertEqual([row[2] for row in rows], ["twin0", "twin1", "twin2", "twin3", "My%20fox"])
        for above, below in zip(rows, rows[1:]):
            self.assertGreater(float(above[4]) / float(below[4]), 1 + 5e-7)  # even as C floats

    def test_a_run_is_read_by_score_with_ties_as_in_trec_eval(self):
        for fox in "My%20fox", "My fox":
            systems = self.report(*self.engine([(fox, -1), ("owl", 2), ("twin0", 2)]))["systems"]
            self.assertEqual(systems["dense"]["ranks"], [3, 3, 2, 2])
            self.assertEqual(systems["hybrid/dense"]["ranks"], [1, 2, 2, 2])

    def test_fusion(self):
        fused = evaluate.fuse({"q": [("a", 9), ("b", 8)]}, {"q": [("c", 5), ("b", 4)]})
        self.assertEqual(fused, {"q": [("b", 2 / 62), ("a", 1 / 61), ("c", 1 / 61)]})

    def test_bad_runs(self):
        self.assertError(self.evaluate(*self.engine([("cat", 1)])), "line 1", "'cat'")
        self.assertError(self.evaluate(*self.engine([("owl", "nan")])), "line 1", "query-id Q0")
        self.assertError(self.evaluate(*self.engine([("owl", 1)] * 2)), "line 2", "twice")
        self.assertError(self.evaluate(*self.engine([])), "none of these queries")

    def test_an_export_overwrites_only_an_earlier_export(self):
        self.label("fox\tMy fox")
        for _ in range(2):
            self.assertEqual(self.evaluate("--export", self.out).status, 0)
        self.assertError(call(evaluate, self.out, "--export", f"{self.out}/../out"), "is an input")
        own_run = "--run", self.out / "runs/bm25.trec"
        self.assertError(self.evaluate("--export", self.out, *own_run), "is an input")
        self.write({"other/corpus.jsonl": "precious"}, self.scratch)
        self.assertError(self.evaluate("--export", self.scratch / "other"), "earlier export")
        self.assertEqual((self.scratch / "other/corpus.jsonl").read_text(), "precious")


class Beir(FolderTest):
    FILES = {
        "corpus.jsonl": '{"_id": 1, "title": "Fox", "text": "den\u2028"}\n'
        '{"_id": "2", "text": "fox fox"}\n',
        "queries.jsonl": '{"_id": "a", "text": "fox"}\n\n{"_id": "unlabelled", "text": "x"}\n',
        "qrels/test.tsv": "query-id\tcorpus-id\tscore\na\t1\t2\na\t2\t0\n",
    }

    def test_titles_count_and_only_labelled_queries_do(self):
        self.write(self.FILES)
        [group] = json.loads(call(evaluate, self.posts, "--json").out)["sets"]
        self.assertEqual(group["systems"]["BM25"]["ranks"], [2])

    def test_errors_name_the_file_and_line(self):
        for name, text, where in [
            ("corpus.jsonl", '{"_id": 1, "text": ""}\n[', "line 2"),
            ("corpus.jsonl", '{"_id": 1, "text": ""}\n' * 2, "twice"),
            ("queries.jsonl", '{"_id": "a", "text": null}', "line 1"),
            ("qrels/test.tsv", "a\t1\t1\nb\t1\t1", "line 2"),
        ]:
            self.write({**self.FILES, name: text})
            self.assertError(call(evaluate, self.posts), name.rpartition("/")[2], where)
