"""Phrases, explanations and spelling hints."""

import math
from unittest import mock

import search
from tests.support import FolderTest


class Phrases(FolderTest):
    def test_what_holds_a_phrase(self):
        for phrase, yes, no in [
            ("exit code 139", "Exit\n> `code` 139.", "code 139 means exit"),
            ("exit code", "(exit code)", "preexit code, exit codes, exit the code"),
            ("see the docs now", "see [the docs](a.md) <b>now</b>", "now see the docs"),
            ("二分探索なら", "[二分探索](a.md)なら", "二分探索木なら"),
            ("resume tips", "Résumé tips", "tips resume"),
            ("正規表現", "は正規\n表現です", "正規の表現、正規、表現"),
            ("MySQL エラー", "のMySQLエラーが", "エラー MySQL"),
            ("캐시 무효화", "캐시\n무효화를", "캐시의 무효화"),
            ("C++ tips", "C++ tips", "C# tips, C tips"),
        ]:
            self.write({"yes.md": yes, "no.md": no})
            for tokenizer in "bigram", "stem":
                self.assertEqual(self.ids(f'"{phrase}"', "--tokenizer", tokenizer), ["yes"], phrase)

    def test_k_hits_come_back_if_k_exist(self):
        self.write({f"near{i}.md": "code exit" for i in range(60)})
        self.write({f"far{i}.md": "exit\ncode and much other text" for i in range(3)})
        for tokenizer in search.TOKENIZERS:
            found = self.ids("“exit code”", "--tokenizer", tokenizer, "-k", 2)
            self.assertEqual(found, ["far0", "far1"])

    def test_every_phrase_must_occur_and_other_words_rank(self):
        self.write(
            {"a.md": "red fox, blue jay", "b.md": "jay\nblue jay\nred fox owl", "c.md": "red fox"}
        )
        self.assertEqual(self.ids('"red fox" owl "blue jay"'), ["b", "a"])
        self.assertIn("without the quotes", self.search('"fox red"').err)

    def test_a_stray_quote_is_punctuation(self):
        self.write({"a.md": "disk 5 or 3", "b.md": "exit code", "c.md": "code exit"})
        for query in '"exit code', 'exit code"', '"" exit "?" code', '5" disk 3"':
            self.assertEqual(self.hits(query), self.hits(query.replace('"', " ")))


class Explain(FolderTest):
    def test_the_shares_add_up(self):
        self.write({"a.md": "cat cat dog 合鍵", "b.md": "dog bird\n## More\ncats", "c.md": "bird"})
        for flags in [], ["--k1", 0], ["--b", 1, "--passages"], ["--tokenizer", "stem"]:
            for method in "tfidf", "bm25":
                hits = self.hits("cat dog dog 鍵 unknown", "--explain", *flags, method=method)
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
                self.assertEqual(note, f"no post holds {typo!r}; did you mean {word!r}?\n")

    def test_a_word_that_is_like_no_other(self):
        self.assertEqual(
            self.search("zzzz 猫舌 正規化").err, "no post holds 'zzzz'\nno post holds '猫舌'\n"
        )

    def test_swapped_letters_and_underscores_that_markdown_took(self):
        self.write({"c.md": "the th __init__ method"})
        self.assertIn("did you mean 'the'", self.search("teh").err)
        self.assertIn("did you mean 'init'", self.search("__init__").err)

    def test_the_ranking_stays(self):
        self.assertEqual(self.hits("other middlware"), self.hits("other"))

    def test_known_words_cost_no_look_at_the_vocabulary(self):
        self.search("write")
        with mock.patch.object(search.SavedPostings, "__iter__", side_effect=AssertionError):
            self.assertEqual(self.search("write middleware").err, "")
