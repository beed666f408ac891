import copy
import math
import pickle
import random
import unittest
from unittest import mock

import search
from search import Index
from tests.reference import Textbook


def words(rng, count, vocabulary):
    """A few words are common and most are rare, as in real text."""
    return " ".join(f"w{int(vocabulary ** rng.random())}" for _ in range(count))


def corpus(rng, size, vocabulary):
    texts = [words(rng, rng.choice([0, 1, 5, 30, 90]), vocabulary) for _ in range(size)]
    return {f"d{i}": rng.choice(texts) for i in range(size)}  # duplicates make ties


class AgainstTheTextbook(unittest.TestCase):
    def check(self, hits, everything, k, index):
        """The right scores in the right order, for the right documents, with ties in order."""
        truth, number = dict(everything), {name: i for i, name in enumerate(index.ids)}
        self.assertEqual(len(dict(hits)), len(everything[:k]))
        for (name, score), (_, expected) in zip(hits, everything):
            self.assertAlmostEqual(score, expected, delta=1e-8)
            self.assertAlmostEqual(score, truth[name], delta=1e-8)
        last_shown = {self.docs[name]: number[name] for name, _ in hits}
        for name in truth.keys() - dict(hits).keys():  # no twin of a hit was passed over for it
            self.assertGreater(number[name], last_shown.get(self.docs[name], -1))
        self.assertEqual(hits, sorted(hits, key=lambda hit: (-hit[1], number[hit[0]])))

    def compare(self, kind, size, vocabulary, rounds):
        rng = random.Random(size)
        self.docs = corpus(rng, size, vocabulary)
        index, book = kind(self.docs), Textbook(self.docs)
        for _ in range(rounds):
            query = words(rng, rng.choice([1, 2, 3, 5, 12, 40, 900]), 2 * vocabulary)
            k = rng.choice([1, 3, 10, 10, 100, 5000])
            k1, b = rng.choice([(1.2, 0.75), (1.2, 0.75), (0, 0.5), (3, 0), (0.3, 1), (1e6, 1)])
            self.check(index.bm25(query, k, k1, b), book.bm25(query, size, k1, b), k, index)
            self.check(index.tfidf(query, k), book.tfidf(query, size), k, index)

    def test_the_plain_way(self):
        with mock.patch.object(search, "WARM_UP", math.inf):
            self.compare(Index, 40, 200, 60)

    def test_few_documents(self):
        for size in 1, 2, 7, 86, search.FEW:
            self.compare(Index, size, 2000, 50)

    def test_many_documents(self):
        for size, vocabulary in (search.FEW + 1, 10), (400, 300), (1500, 5000):
            self.compare(Index, size, vocabulary, 100)

    @mock.patch.object(search, "WARM_UP", 0)
    def test_lanes_never_overflow(self):
        for size in 3, 300:
            self.docs = {f"d{i}": "filler" for i in range(size)}
            self.docs.update(d1=" ".join(f"w{i} " * 9 for i in range(900)), d2="w1 " * 20_000)
            index, book = Index(self.docs), Textbook(self.docs)
            for query in self.docs["d1"] + " filler", "w1 filler":
                self.check(index.bm25(query, 5, 1e6, 0), book.bm25(query, size, 1e6, 0), 5, index)

    def test_the_parts_that_the_lecture_names(self):
        docs = corpus(random.Random(0), 30, 50)
        index, book = Index(docs), Textbook(docs)
        for name in "ids", "N", "length", "avgdl", "postings":
            self.assertEqual(getattr(index, name), getattr(book, name))
        for ours, theirs in zip(index.norm, book.norm):
            self.assertAlmostEqual(ours, theirs)


class Behaviour(unittest.TestCase):
    def test_a_score_worked_by_hand(self):
        index = Index({"a": "cat cat dog", "b": "dog"})
        [(name, score)] = index.bm25("cat cat")
        self.assertEqual(name, "a")
        self.assertAlmostEqual(score, math.log(2) * 2 * 2.2 / (2 + 1.2 * (0.25 + 0.75 * 3 / 2)))
        self.assertAlmostEqual(index.tfidf("cat dog")[0][1], 1.0)
        self.assertEqual(index.tfidf("dog"), [])

    def test_pairs_will_do_for_a_dict(self):
        docs = {"a": "cat", "b": "dog cat"}
        self.assertEqual(Index(iter(docs.items())).bm25("cat"), Index(docs).bm25("cat"))

    def test_nothing_to_find(self):
        for docs in {}, {"a": ""}, {"a": "cat"}:
            for query in "", "?!", "dog", "型":
                self.assertEqual(Index(docs).bm25(query) + Index(docs).tfidf(query), [])

    def test_bad_knobs(self):
        bad = {"k": [0, -1, 1.5], "k1": [-1, math.nan, math.inf], "b": [-0.1, 1.1, math.nan]}
        for index in Index({}), Index({"a": "cat"}):
            for knob, values in bad.items():
                for value in values:
                    with self.assertRaisesRegex(ValueError, f"^{knob} must"):
                        index.bm25("cat", **{knob: value})
            self.assertRaises(ValueError, index.tfidf, "cat", 0)

    def test_queries_leave_the_postings_alone_and_the_index_pickles(self):
        index = Index({"a": "cat 秘密鍵", "b": "dog"})
        before = copy.deepcopy(index.postings)
        hits = index.bm25("cat unknown 鍵")
        self.assertEqual(index.postings, before)
        self.assertEqual(pickle.loads(pickle.dumps(index)).bm25("cat unknown 鍵"), hits)

    def test_what_is_remembered_is_bounded_and_changes_no_answer(self):
        rng = random.Random(0)
        docs = corpus(rng, 300, 500)
        roomy, cramped = Index(docs), Index(docs)
        cramped.lanes.room = 20_000
        for i in range(300):
            query, k1 = words(rng, 5, 500), 1 + i // 20
            self.assertEqual(cramped.bm25(query, k1=k1), roomy.bm25(query, k1=k1))
            self.assertEqual(cramped.tfidf(query), roomy.tfidf(query))
            packed = [p for known in cramped.lanes.known.values() for p in known.values()]
            self.assertLessEqual(sum(part.size() for part in packed), 20_000)

    def test_the_taught_loops_run_until_an_index_is_asked_again_and_again(self):
        for size in 86, 1000:
            index = Index(corpus(random.Random(0), size, 100))
            bm25 = index.bm25_scores = mock.Mock(wraps=index.bm25_scores)
            tfidf = index.tfidf_scores = mock.Mock(wraps=index.tfidf_scores)
            for _ in range(search.WARM_UP):
                self.assertEqual(len(index.bm25("w1 w7 w50") + index.tfidf("w1 w7 w50")), 20)
            self.assertEqual([bm25.call_count, tfidf.call_count], [search.WARM_UP / 2] * 2)

    def test_lanes_give_the_taught_loops_hits(self):
        for size in 40, 400:
            rng = random.Random(size)
            index = Index(corpus(rng, size, 300))
            for _ in range(200):
                query, k = words(rng, rng.choice([1, 3, 12]), 300), rng.choice([1, 10])
                hits, plain = index.bm25(query, k), index.bm25_scores(index.look_up(query))
                self.assertEqual(list(dict(hits)), list(dict(index.top(plain, k))))
                for name, score in hits:
                    self.assertAlmostEqual(score, plain[index.ids.index(name)], delta=1e-10)

    def test_an_index_of_counts_made_earlier_ranks_alike(self):
        built = Index({"a": "cat cat 秘密鍵", "b": "dog cat", "c": "dog"})
        index = Index.of(built.ids, built.postings, built.length, search.tok_bigram)
        self.assertEqual(index.bm25("cat 鍵"), built.bm25("cat 鍵"))
        self.assertEqual(index.norm, ())
        self.assertEqual(index.tfidf("cat 鍵"), built.tfidf("cat 鍵"))
