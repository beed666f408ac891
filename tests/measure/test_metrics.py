import random
import unittest
from statistics import fmean
from unittest import mock

import evaluate
from beyond.measure import scores, significance
from beyond.measure.collection import LabelledQuery

# The article's Korean results: (MRR@10, recall@3, ranks), labelled and then paraphrase
TFIDF = [
    (0.925, 1.00, [1, 1, 1, 1, 1, 2, 1, 1, 1, 1, 2, 1, 1, 1, 1, 2, 1, 1, 1, 1]),
    (0.557, 0.50, [1, 1, 8, 6, None, 1, 1, 6]),
]
BM25 = [
    (0.967, 1.00, [1, 1, 1, 1, 1, 1, 1, 3, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]),
    (0.594, 0.50, [1, 1, 4, 4, None, 1, 1, 4]),
]
SPACE = [
    (0.933, 0.95, [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 1, 1, 1, 1, 6, 1, 1, 1, 1]),
    (0.420, 0.38, [1, 4, None, None, None, 1, 1, 9]),
]
# (ranking, grades, recip_rank, success_3, ndcg_cut_10), as pytrec_eval 0.5.11 gave them
TREC_EVAL = [
    ("mpdbhagjkfn", dict(c=2, e=2, b=2), 0.25, 0, 0.202107),
    ("gplaidh", dict(h=0, j=0, b=-1, f=3, a=0), 0, 0, 0),
    ("ok", dict(n=0, i=-1, p=2, k=2, d=-1, e=0, m=1, h=3, g=-1, j=-1, a=-1, l=1), 0.5, 1, 0.207564),
    ("ham", dict(d=0, m=1, c=-1, i=3, g=3, f=3, h=2, a=-1, j=0), 1, 1, 0.327183),
    ("agmlicnjdhp", dict(h=3, g=1, i=2, f=1), 0.5, 1, 0.437518),
    ("amdkcijl", dict(l=2, j=1, i=0, d=3, n=3, g=3, h=3, f=1), 0.333333, 1, 0.269375),
    ("ah", dict(i=-1, a=0), 0, 0, 0),
]


class Metrics(unittest.TestCase):
    def test_the_published_figures_follow_from_the_published_ranks(self):
        twenty_hits = [(rank, 1 / rank) for rank in range(1, 21)]
        for mrr, recall, ranks in TFIDF + BM25 + SPACE:
            got = evaluate.metrics(lambda _: twenty_hits, [("q", rank or 11) for rank in ranks])
            self.assertEqual((round(got[0], 3), round(got[1], 2), got[2]), (mrr, recall, ranks))

    def test_graded_labels_as_trec_eval_scores_them(self):
        for ranking, grades, *expected in TREC_EVAL:
            hits = [(doc, 1.0) for doc in ranking]
            score = scores.score(
                {"q": hits}, [LabelledQuery("", grades=grades, id="q")], evaluate.metrics
            )
            got = score.mrr, score.recall, score.ndcg
            self.assertEqual([round(value, 6) for value in got], expected)


class Significance(unittest.TestCase):
    def test_the_published_edge_is_not_significant(self):
        self.assertEqual(
            significance.sign_flip(BM25[0][2] + BM25[1][2], TFIDF[0][2] + TFIDF[1][2]), 0.375
        )

    def test_a_sampled_p_is_seeded_and_near_the_exact_one(self):
        ours, theirs = [1] * 20 + [2] * 10, [2] * 20 + [1] * 10
        p = significance.sign_flip(ours, theirs)
        self.assertAlmostEqual(p, 0.0987, delta=0.01)  # 20 or more of 30 coins fall one way
        self.assertEqual(p, significance.sign_flip(theirs, ours))
        self.assertEqual(significance.sign_flip(ours, ours), 1)
        self.assertGreater(significance.sign_flip([1] * 99, [None] * 99), 0)

    def test_the_interval_covers_the_truth_about_95_times_in_100(self):
        rng, population = random.Random(0), [1, 1, 1, 1, 1, 1, 0.5, 0.5, 0.25, 0]
        for n in 8, 28, 100:
            intervals = [significance.interval(rng.choices(population, k=n)) for _ in range(300)]
            covered = fmean(low <= fmean(population) <= high for low, high in intervals)
            self.assertTrue(0.92 <= covered <= 0.995, (n, covered))

    def test_a_few_perfect_queries_claim_no_certainty(self):
        self.assertLess(significance.interval([1.0] * 8)[0], 0.7)

    def test_five_wins_could_be_chance_and_six_are_real(self):
        said = [str(significance.compare([1] * n, [2] * n)) for n in (5, 6)]
        self.assertEqual(
            said, ["+0.500, could be chance (p = 0.062)", "+0.500, better (p = 0.031)"]
        )

    def test_the_queries_needed_show_the_difference_about_4_times_in_5(self):
        rng, pairs = random.Random(0), [(1, 1)] * 10 + [(1, 2)] * 4 + [(1, None), (3, 1), (2, 1)]
        needed = significance.queries_needed(*zip(*pairs))
        with mock.patch.object(significance, "FLIPS", 2**9):
            trials = [significance.compare(*zip(*rng.choices(pairs, k=needed))) for _ in range(100)]
        self.assertAlmostEqual(fmean(trial.is_better for trial in trials), 0.8, delta=0.12)
