import random
import unittest

from beyond.meaning import pieces, sketch
from beyond.meaning.client import unit
from beyond.text.page import Page

COUNTS = [  # (a text, the tokens that all-MiniLM-L6-v2's tokenizer makes of it)
    ("The server refuses new connections after too many in an hour.", 12),
    ("SendMessage(hWnd, WM_COPYDATA, IntPtr.Zero, ref data);", 26),
    ("https://example.com/docs/a-b?id=12345#top", 21),
    ("接続回数の上限に達しました", 13),
]


class Pieces(unittest.TestCase):
    def test_each_fits_and_knows_its_line_and_no_word_is_lost(self):
        rng = random.Random(0)
        for size in 1, 30, 300:
            lines = [" ".join(f"w{n}x{i}." for i in range(rng.randrange(90))) for n in range(size)]
            page = Page("Title", "\n".join(lines), start_line=0, heading="Part")
            found = list(pieces.pieces_of(page))
            words = [piece.text.removeprefix("Title\n").removeprefix("Part\n") for piece in found]
            self.assertEqual(" ".join(words).split(), page.text.split())
            for piece, text in zip(found[1:], words[1:]):
                self.assertTrue(piece.text.startswith("Title\nPart\n"))
                self.assertIn(text.split()[0], lines[piece.line].split())
            for piece in found:
                self.assertLessEqual(pieces.count_tokens(piece.text), pieces.MOST_TOKENS)

    def test_text_without_spaces_and_an_endless_title_fit_too(self):
        for page in Page("題", "森" * 5000), Page("a-" * 5000, "text"), Page("", "x" * 5000):
            sizes = [pieces.count_tokens(piece.text) for piece in pieces.pieces_of(page)]
            self.assertLessEqual(max(sizes), pieces.MOST_TOKENS)

    def test_the_estimate_is_no_less_than_all_minilms_count(self):
        for text, tokens in COUNTS:
            self.assertGreaterEqual(pieces.count_tokens(text), tokens)


class Sketches(unittest.TestCase):
    def test_an_estimate_is_the_sum_of_the_weights_whose_bit_is_set(self):
        rng = random.Random(0)
        for size in 3, 8, 100, 1536:
            vectors = [unit([rng.gauss(0.5, 1) for _ in range(size)]) for _ in range(20)]
            made = sketch.Sketch.of(
                [[(key, 1)] for key in range(20)], lambda key, v=vectors: v[key]
            )
            weights = [rng.choice([-1, 1]) for _ in range(size)]
            tables = sketch.tables_for(weights)
            rows = zip(*made.columns)
            plain = [sum(table[byte] for table, byte in zip(tables, row)) for row in rows]
            self.assertEqual(made.estimates(tables), plain)
            for vector, estimate in zip(vectors, plain):
                agreed = sum((v > m) == (w > 0) for v, m, w in zip(vector, made.mean, weights))
                expected = agreed * sketch.LEVELS / min(size, 8)
                self.assertAlmostEqual(estimate, expected, delta=len(tables) / 2 + 1e-9)
