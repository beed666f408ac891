"""The index's files: what they hold, and how few of them an edit renames."""

import json
import random
import unittest
from itertools import accumulate
from unittest import mock

from beyond.rank.words import tok_words
from beyond.site import pieces, shelves
from beyond.site.article import Article, Section
from tests.site.support import records


def article(*lines, url="a.html", title="", steps=(), tags=()):
    return Article(url, steps, title, tags, [Section("", "", [line]) for line in lines])


def build(articles):
    """The pieces, and each shelf as a dict."""
    made = {}
    first = json.loads(made[pieces.add_language(articles, made)])
    return made, {name: dict(records(first[name], made.get)) for name in pieces.FILE_BYTES}


class Shelves(unittest.TestCase):
    def test_a_shelf_holds_its_table_in_javascripts_order(self):
        chance = random.Random(1)
        for size in 0, 1, 30, 20000:
            keys = (
                "".join(chance.choices("abé語ｱ𠮷", k=chance.randint(1, 9))) for _ in range(size)
            )
            table, made = {key: "1" * chance.randint(1, 80) for key in keys}, {}
            root = json.loads(shelves.shelve(table, 500, made))
            expected = [[key, int(table[key])] for key in sorted(table, key=shelves.sort_key)]
            self.assertEqual(records(root, made.get), expected)
        self.assertEqual(root["levels"], 2)

    def test_huge_keys_and_values_get_a_file_each(self):
        table, made = {"a" * 9000 * n: "1" * 900 for n in (1, 2, 3)}, {}
        root = json.loads(shelves.shelve(table, 500, made))
        self.assertEqual([key for key, _ in records(root, made.get)], list(table))


class Places(unittest.TestCase):
    def test_a_stretch_knows_the_place_of_its_first_token(self):
        page = article("Python 3.11 has getRetries.", "秘密鍵です。", "C++!", "An otter. " * 700)
        tokens, texts = tok_words(page.page().text), pieces.file_article(page)[0].texts
        self.assertEqual(len(texts), 6)
        for place, text in texts.items():
            self.assertEqual(tokens[place], tok_words(json.loads(text)[-1])[0])

    def test_every_field_has_places_and_only_a_paths_steps_touch(self):
        page = article("x a", title="a x", steps=["a", "a"], tags=["a b"])
        places = {word: rows[0][1] for word, (_, rows) in build([page])[1]["postings"].items()}
        *aside, in_title, in_text = accumulate(places["a"])
        self.assertEqual((in_title, in_text), (-2, 1))
        self.assertEqual([place - pieces.ASIDE for place in aside], [-6, -5, -3])
        self.assertEqual(places["b"], [aside[-1] + 1])

    def test_a_common_words_places_are_kept_apart(self):
        with mock.patch.object(pieces, "MOST_PLACES", 2):
            _, found = build([article("b a b a a")])
        self.assertEqual(found["postings"]["b"][1:], [[[2, [0, 2]]]])
        self.assertEqual(found["postings"]["a"][1:], [[[3, []]], True])
        self.assertEqual(
            {word: value[1] for word, value in found["common"].items()}, {"a": [[1, 2, 1]]}
        )

    def test_the_index_grows_in_step_with_a_page(self):
        for lines in (lambda n: ["a b " * n]), (lambda n: ["鍵" * n]), (lambda n: ["a"] * n):
            small, large = (build([article(*lines(n))])[0] for n in (2000, 4000))
            self.assertLess(sum(map(len, large.values())), 2.2 * sum(map(len, small.values())))


class Edits(unittest.TestCase):
    def test_an_edit_renames_few_files(self):
        chance = random.Random(2)
        words = ["".join(chance.choices("abcdefghij", k=6)) for _ in range(4000)]
        site = [article(" ".join(chance.choices(words, k=100)), url=f"{n}") for n in range(300)]
        text = site[7].sections[0].lines[0]
        with mock.patch.dict(pieces.FILE_BYTES, dict.fromkeys(pieces.FILE_BYTES, 2000)):
            before = build(site)[0].keys()
            self.assertGreater(len(before), 400)
            for url, new, most in [
                ("7", text[:-6] + "zebra", 12),
                ("7", text + " zebra", 8),
                ("100a", "A new page", 12),
            ]:
                edited = {page.url: page for page in [*site, article(new, url=url)]}
                self.assertLess(len(build(list(edited.values()))[0].keys() - before), most, new)
