"""Every reader gets long, repetitive text: each must give a result or one line, never a traceback.

Nothing is timed. A reader whose time grew with the square would hold the test up for minutes.
"""

import contextlib
import io
import random
from unittest import mock

from beyond.measure import misses, sources
from beyond.measure.collection import LabelledQuery
from beyond.measure.formats import beir, query_file, table, trec
from beyond.measure.links import drafting
from tests.support import FolderTest

SIZE = 30_000  # characters
PIECES = [*'\t\n ",;|/.#:{}[]()<>@%„型て', "a", "1", "../", "{{", "{% ", "ref ", "2024/", "\u0301"]
KNOWN = ['x"\t"a\n', "a/", "[a]", "„", " ", "\n", "1", "{{ ", ":1", "chapter 1 ", "/:a", "# "]


def texts():
    """Those that once were slow, and seeded ones like them."""
    rng = random.Random(0)
    units = KNOWN + ["".join(rng.choices(PIECES, k=rng.randint(1, 4))) for _ in range(25)]
    return [unit * (SIZE // len(unit)) + "x" for unit in units]


class RepetitiveText(FolderTest):
    def setUp(self):
        super().setUp()
        self.write({"a.md": "a", "b.md": "b"})
        quiet = contextlib.redirect_stderr(io.StringIO())
        quiet.__enter__()
        self.addCleanup(quiet.__exit__, None, None, None)

    def test_files_are_read_or_refused_by_name(self):
        collection = sources.load_folder(str(self.posts))
        collection.queries = [LabelledQuery("q", id="a")]
        names, folder = sources.PostNames(collection), str(self.scratch)
        readers = {
            "q.tsv": lambda path: query_file.read_queries(path, names),
            "run.trec": lambda path: trec.read_run(path, collection),
            "corpus.jsonl": beir.read_entries,
            "qrels/test.tsv": lambda _: beir.read_labels(folder, {"a"}),
        }
        for text in texts():
            for name, read in readers.items():
                self.write({name: f"q\t{text}" if name == "q.tsv" else text}, self.scratch)
                try:
                    read(str(self.scratch / name))
                except ValueError as error:
                    self.assertRegex(
                        str(error), r"\A[^\n]*" + name.rpartition("/")[2] + r"[^\n]*\Z"
                    )

    def test_a_good_link_is_drafted_whatever_stands_near_it(self):
        for text in texts():
            line = text.replace("\n", " ")
            front = "".join(
                f"{key}: {line}\n" for key in ("title", "slug", "url", "aliases", "date")
            )
            self.write(
                {
                    "_config.yml": f"url: {text}\npermalink: /:{text}",
                    "c.md": f"---\n{front}---\n[bees](b.md) [x][r] [[{text}]]\n\n[r]: /{text}",
                    "d.md": f"[a]: {text}\n\n{'[a] ' * 1000}[{text}](a.md)",
                }
            )
            found = {query.text: query.grades for query in drafting.draft_queries(str(self.posts))}
            self.assertEqual(found["bees"], {"b": 1})

    def test_a_querys_words_are_found(self):
        for text in texts():
            self.assertIn("end", misses.whole_words(text + " end"))

    def test_stray_quotes_do_not_make_each_row_read_the_rest(self):
        lines_read, saved_cells = [], table.saved_cells

        def counted(lines, separator):
            return saved_cells((lines_read.append(line) or line for line in lines), separator)

        with mock.patch.object(table, "saved_cells", counted):
            self.assertEqual(len(table.split_rows('x"\t"a\n' * 1000, "\t")), 1000)
        self.assertLess(len(lines_read), 3000)
