"""--explain, and the notes of the lecture's view."""

import math
from unittest import mock

import search
from beyond.index.reader import MergedPostings
from tests.support import FolderTest

POINTER = "--method best also tries word forms, spellings, tags and file names\n"


class Explain(FolderTest):
    def test_the_shares_add_up(self):
        self.write({"a.md": "cat cat dog 合鍵", "b.md": "dog bird\n## More\ncats", "c.md": "bird"})
        for flags in [], ["--k1", 0], ["--b", 1, "--passages"], ["--tokenizer", "stem"]:
            for method in "tfidf", "bm25", "best":
                more = "--explain", "--method", method, *flags
                hits = self.hits("cat dog dog 鍵 unknown", *more, method=method)
                self.assertGreater(len(hits), 1)
                for hit in hits:
                    self.assertAlmostEqual(sum(t["score"] for t in hit["terms"]), hit["score"])

    def test_the_figures(self):
        self.write({"a.md": "cat cat", "b.md": "dog"})
        [share] = self.hits("cat", "--explain", method="tfidf")[0]["terms"]
        self.assertEqual([share[key] for key in ("term", "count", "df")], ["cat", 2, 1])
        self.assertAlmostEqual(share["idf"], math.log(2))
        self.assertRegex(self.search("cat", "--explain").out, r"count=2 +df=1 +idf=0.693  cat\n")


class Spelling(FolderTest):
    def setUp(self):
        super().setUp()
        self.write({"a.md": "Write a middleware for caching 正規表現 настройка", "b.md": "other"})

    def test_the_nearest_real_word_is_named(self):
        for tokenizer in search.TOKENIZERS:
            for typo, word in (
                ("middlware", "middleware"),
                ("cahcing", "caching"),
                ("настройко", "настройка"),
            ):
                note = self.search(typo, "--tokenizer", tokenizer).err
                self.assertEqual(
                    note.replace(" between spaces", ""),
                    f"no post's text has the word {typo!r}; did you mean {word!r}?\n" + POINTER,
                )

    def test_a_word_that_is_like_no_other(self):
        self.assertEqual(
            self.search("zzzz 猫舌 正規化").err,
            "no post's text has the word 'zzzz'\nno post's text has the word '猫舌'\n" + POINTER,
        )

    def test_swapped_letters_and_underscores_that_markdown_took(self):
        self.write({"c.md": "the th __init__ method"})
        self.assertIn("did you mean 'the'", self.search("teh").err)
        self.assertIn("did you mean 'init'", self.search("__init__").err)

    def test_the_ranking_stays(self):
        self.assertEqual(self.hits("other middlware"), self.hits("other"))

    def test_known_words_cost_no_look_at_the_vocabulary(self):
        self.search("write")
        with mock.patch.object(MergedPostings, "__iter__", side_effect=AssertionError):
            self.assertEqual(self.search("write middleware").err, "")
