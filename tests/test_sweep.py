import random
import unittest
from itertools import product

import sweep
from tests.support import ROOT, FolderTest, Terminal, call

SETTINGS = list(product(sweep.K1S, sweep.BS))


class CrossValidation(unittest.TestCase):
    def test_a_real_gain_is_recommended(self):
        grid = {knobs: [1 if knobs == (2.0, 0.25) else 2] * 40 for knobs in SETTINGS}
        self.assertIn("--k1 2.0 --b 0.25", sweep.summarize("x", grid)["verdict"])

    def test_the_luckiest_cell_is_not(self):
        rng = random.Random(0)
        report = sweep.summarize("x", {k: rng.choices([1, 2, None], k=60) for k in SETTINGS})
        self.assertGreater(report["best"]["mrr@10"], report["cross_validated"]["mrr@10"])
        self.assertIn("keep them", report["verdict"])

    def test_a_query_has_no_say_in_its_own_setting(self):
        grid = {knobs: [2] * 10 for knobs in SETTINGS}
        grid[0.3, 0.0] = [1] + [2] * 9
        self.assertEqual(sweep.cross_validate(grid), [2] * 10)

    def test_one_query_is_too_few(self):
        self.assertIn("too few", sweep.summarize("x", dict.fromkeys(SETTINGS, [1]))["verdict"])


class Shading(FolderTest):
    def test_every_cell_is_shaded_on_a_terminal(self):
        grid = call(sweep, ROOT / "content/en", stream=Terminal).out
        self.assertEqual(grid.count("48;5;"), len(SETTINGS))
        self.assertIn(f"48;5;{sweep.SHADES[-1]}m", grid)
