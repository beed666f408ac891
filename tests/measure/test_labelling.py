import io
import sys
import unittest
from unittest import mock

import queries
from tests.measure.support import Evaluating
from tests.support import call


class Labelling(Evaluating):
    def type_in(self, lines, name="q.tsv"):
        with mock.patch("sys.stdin", io.StringIO(lines)):
            self.result = call(queries, self.posts, "--label", self.scratch / name)
        return (self.scratch / name).read_bytes().decode()

    def test_answers_by_number_name_or_address(self):
        typed = (
            "den\n1\n=owls\n１, twin0\nbird\nMy fox.md\nskipped\n\nnight\n/owl/\n\nnot asked\n1\n"
        )
        rows = ["den\tMy fox", "'=owls\towl", "'=owls\ttwin0", "bird\tMy fox", "night\towl"]
        expected = "query\tanswer\tset\n" + "".join(f"{row}\ttyped\n" for row in rows)
        self.assertEqual(self.type_in(typed, "new.tsv"), expected)
        self.assertIn("   1  My fox  [My fox]\n", self.result.out)
        self.assertEqual(self.type_in("DEN\n1\n", "new.tsv"), expected)
        self.assertIn("already there", self.result.out)

    def test_the_pool_holds_what_only_one_system_finds(self):
        self.type_in("hooting\n")
        self.assertIn("[owl]", self.result.out)

    def test_a_slip_is_asked_again(self):
        self.assertTrue(self.type_in("den\n7\nowll\n1\n").endswith("\nden\tMy fox\n"))
        self.assertRegex(self.result.err, "no number 7.*\n.*nearest id is 'owl'")

    def test_each_row_is_saved_before_ctrl_c(self):
        with mock.patch("builtins.input", side_effect=["den", "1", KeyboardInterrupt]):
            self.assertTrue(self.type_in("").endswith("\nden\tMy fox\n"))
        self.assertEqual(self.result.status, 130)

    def test_rows_follow_the_files_own_layout(self):
        for before, added in {
            "Answer,note,Query,set\r\nowl,,bird,\r\n": 'My fox,,"den, oak",typed\r\n',
            "bird;owl": "\nden, oak;My fox\n",
            "owl\tbird\nowl\thoot\n": "My fox\tden, oak\n",
            "|query|answer|\n|-|-|\n": "|den, oak|My fox|\n",
        }.items():
            self.label(before)
            self.assertEqual(self.type_in("den, oak\n1\n"), before + added)
            self.assertEqual(self.report()["systems"]["BM25"]["ranks"][-1], 1)

    @unittest.skipUnless(sys.platform == "linux", "other systems refuse some of these names")
    def test_every_id_that_is_written_is_read_back(self):
        ids = ["a\tb", "a\nb", " a", "a ", '"a"', "# a", "=a", "-a ", "a|b", "a\\b", "a:12", "a,b;"]
        ids += ["caf\udce9", "a\u2028b", "a\u3000", "50%20off", "a\x1bb", "2024"]
        self.write({f"{name}.md": f"word{i}" for i, name in enumerate(ids)})
        typed = "".join(f"word{i}\n1\n" for i in range(len(ids))) + "owl\nowl\n"
        for layout in "", "bird;owl", "owl\tbird\nowl\thoot\n", "|query|answer|\n|-|-|\n":
            self.label(layout)
            self.type_in(typed)
            [collection] = queries.load_source(str(self.posts), str(self.scratch / "q.tsv"))
            answers = [doc for query in collection.queries for doc in query.answers]
            self.assertEqual(answers[-len(ids) - 1 :], [*ids, "owl"])

    def test_another_kind_of_file_is_left_alone(self):
        for text in "# My diary\n\nDear diary\n", "one, two\n":
            self.label(text)
            self.assertEqual(self.type_in("den\n1\n"), text)
            self.assertEqual(self.result.status, 2)
