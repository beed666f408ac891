import json

import evaluate
from beyond.measure.scores import OURS
from beyond.measure.systems import fuse
from tests.measure.support import Evaluating
from tests.support import FolderTest, call


class OtherEngines(Evaluating):
    def test_an_export_scores_the_same_as_its_source(self):
        ours = self.report("--export", self.out)["systems"]
        again = call(evaluate, self.out, "--json", "--run", self.out / "runs/bm25.trec")
        theirs = json.loads(again.out)["sets"][0]["systems"]
        for name in set(OURS) - {"Best"}:  # an export has no headings or file names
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

    def test_a_run_may_have_comments_and_extra_fields(self):
        flags = self.engine([("twin0", 2), ("owl", 1)])
        lines = "".join(f"{line} 7 extra\n" for line in flags[1].read_text().splitlines())
        flags[1].write_text(f"# made by my engine\n{lines}  # the end\n")
        self.assertEqual(self.report(*flags)["systems"]["dense"]["ranks"], [None, None, 2, 2])

    def test_the_labels_are_also_written_for_trec_eval(self):
        self.label("fox\tMy fox\t2")
        said = self.evaluate("--export", self.out).err
        self.assertRegex((self.out / "qrels/test.qrels").read_text(), r"\Aq\w+ 0 My%20fox 2\n\Z")
        self.assertRegex(said, "trec_eval .*test.qrels.*bm25.trec")

    def test_a_linking_page_competes_in_no_run_and_in_no_export(self):
        self.label("query\tanswer\tlinked_from\nmice\tMy fox\ttwin0 | twin1\n")
        systems = self.report(*self.engine([("twin0", 2), ("My%20fox", 1)]))["systems"]
        self.assertEqual([systems[name]["ranks"] for name in ("BM25", "dense")], [[3], [1]])
        [again] = json.loads(call(evaluate, self.out, "--json").out)["sets"]
        self.assertEqual(again["systems"]["BM25"]["ranks"], [3])

    def test_an_old_export_does_not_vouch_for_files_that_it_never_had(self):
        self.write({".bm25lab-export": "Written by\n", "corpus.jsonl": "old"}, self.out)
        self.write({"qrels/test.qrels": "mine"}, self.out)
        self.assertError(self.evaluate("--export", self.out), "test.qrels is not from")
        (self.out / "qrels/test.qrels").unlink()
        self.assertEqual(self.evaluate("--export", self.out).status, 0)

    def test_fusion(self):
        fused = fuse(lambda _: [("a", 9), ("b", 8)], lambda _: [("c", 5), ("b", 4)])
        self.assertEqual(fused("q"), [("b", 2 / 62), ("a", 1 / 61), ("c", 1 / 61)])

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

    def ranks(self, files):
        self.write(files)
        [group] = json.loads(call(evaluate, self.posts, "--json").out)["sets"]
        return group["systems"]["BM25"]["ranks"]

    def test_a_document_with_the_querys_id_is_dropped_unless_it_is_right(self):
        corpus = self.FILES["corpus.jsonl"] + '{"_id": "a", "text": "fox fox fox"}'
        self.assertEqual(self.ranks({**self.FILES, "corpus.jsonl": corpus}), [2])
        self.assertEqual(self.ranks({"qrels/test.tsv": "a\ta\t1"}), [1])

    def test_labels_may_be_quoted_or_decimal_or_json(self):
        table = '"query-id"\t"corpus-id"\t"score"\n"a"\t"1"\t1.0\na\t2\t-1\n'
        self.assertEqual(self.ranks({**self.FILES, "qrels/test.tsv": table}), [2])
        table = "score\tnote\tquery-id\tcorpus-id\n1\t\ta\t2\n"
        self.assertEqual(self.ranks({"qrels/test.tsv": table}), [1])
        (self.posts / "qrels/test.tsv").unlink()
        line = '{"query-id": "a", "corpus-id": 2, "score": "1"}'
        self.assertEqual(self.ranks({"qrels/test.jsonl": line}), [1])

    def test_errors_name_the_file_and_line(self):
        for name, text, where in [
            ("corpus.jsonl", '{"_id": 1, "text": ""}\n[', "line 2"),
            ("corpus.jsonl", '{"_id": 1, "text": ""}\n' * 2, "twice"),
            ("queries.jsonl", '{"_id": "a", "text": null}', "line 1"),
            ("qrels/test.tsv", "a\t1\t" + "9" * 400, "line 1"),
            ("qrels/test.tsv", "a\t1\t1\nb\t1\t1", "line 2"),
        ]:
            self.write({**self.FILES, name: text})
            self.assertError(call(evaluate, self.posts), name.rpartition("/")[2], where)
