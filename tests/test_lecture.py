"""The lecture's commands on the sample blog: its forms, and the textbook's figures."""

import re
import shutil
from functools import cache
from statistics import fmean

import evaluate
import knobs
import queries
import search
import sweep
import tokdemo
from beyond.text import files
from tests import reference
from tests.support import ROOT, FolderTest, call

CONTENT = ROOT / "content"
LANGUAGES = "en", "ja", "ko"


@cache
def texts(language):
    return files.load_texts(CONTENT / language)


@cache
def textbook(language, tokenize=search.tok_bigram):
    return reference.Textbook(texts(language), tokenize)


def ranks_of(rank, pairs, *knobs):
    found = [([name for name, _ in rank(query, 10, *knobs)], slug) for query, slug in pairs]
    return [names.index(slug) + 1 if slug in names else None for names, slug in found]


def mrr(ranks):
    return f"{fmean(1 / rank if rank else 0 for rank in ranks):.3f}"


class Blog(FolderTest):
    def test_its_shape(self):
        for language, average in ("en", 3000), ("ja", 1700), ("ko", 1700):
            sizes = [len(text) for text in texts(language).values()]
            self.assertEqual(list(texts(language)), list(texts("en")))
            self.assertEqual(len(sizes), 86)
            self.assertGreater(fmean(sizes), average)
            self.assertGreater(max(sizes), 4 * min(sizes))
            self.assertEqual(
                [len(queries.QUERIES[language]), len(queries.PARAPHRASE[language])], [20, 8]
            )

    def test_front_matter_and_links(self):
        for path in CONTENT.glob("*/*"):
            source = path.read_text("utf-8")
            self.assertRegex(
                source, r"\A---\ntitle: .+\ndescription: .+\ndate: .+\ntags: .+\n---\n"
            )
            for target in re.findall(r"\]\(([\w-]+\.md)", source):
                self.assertTrue(path.with_name(target).exists(), (path, target))

    def test_an_identifier_finds_exactly_its_post(self):
        for language in LANGUAGES:
            self.posts = CONTENT / language
            self.assertEqual(self.ids("WM_COPYDATA"), ["winapi-sendmessage"])
            self.assertEqual(self.ids("CS8509"), ["csharp-if-else-switch"])


class Tables(FolderTest):
    def test_evaluate(self):
        lines = iter(call(evaluate, CONTENT, "--brief").out.splitlines())
        for language in LANGUAGES:
            book, space = textbook(language), textbook(language, reference.tok_space)
            cost = r"docs=86 chars=[\d,]+ terms=[\d,]+ postings=[\d,]+ pickle=\d+KiB build=\d+ms$"
            self.assertRegex(next(lines), rf"^\[{language}\] {cost}")
            systems = {"TF-IDF    ": book.tfidf, "BM25      ": book.bm25, "BM25/space": space.bm25}
            for name, pairs in ("labelled  ", queries.QUERIES), ("paraphrase", queries.PARAPHRASE):
                for system, rank in systems.items():
                    ranks = ranks_of(rank, pairs[language])
                    recall = fmean(rank in (1, 2, 3) for rank in ranks)
                    figures = f"MRR@10={mrr(ranks)} recall@3={recall:.2f} ranks={ranks}"
                    self.assertEqual(next(lines), f"  {name} {system} {figures}")
            for name in "TF-IDF", "BM25  ":
                form = rf"^  latency {name} median=\d+\.\d{{3}}ms p95=\d+\.\d{{3}}ms \(n=560\)$"
                self.assertRegex(next(lines), form)
        self.assertEqual(list(lines), [])

    def test_sweep(self):
        expected = []
        for language in LANGUAGES:
            pairs, rank = (
                queries.QUERIES[language] + queries.PARAPHRASE[language],
                textbook(language).bm25,
            )
            expected.append(f"[{language}] MRR@10, n=28   b=  0.0   0.25    0.5   0.75    1.0")
            for k1 in 0.3, 0.6, 0.9, 1.2, 1.5, 2.0, 3.0:
                cells = [mrr(ranks_of(rank, pairs, k1, b)) for b in (0, 0.25, 0.5, 0.75, 1)]
                expected.append(f"  k1={k1}                  " + "  ".join(cells))
        self.assertEqual(call(sweep, CONTENT, "--brief").out.splitlines(), expected)

    def test_knobs(self):
        book, query = textbook("ja"), "正規表現 後読み"
        expected = [
            "tf   k1=0.3   k1=1.2   k1=3.0   TF-IDF 1+log(tf)",
            "1       1.00     1.00     1.00     1.00",
            "2       1.13     1.38     1.60     1.69",
            "5       1.23     1.77     2.50     2.61",
            "10      1.26     1.96     3.08     3.30",
            "30      1.29     2.12     3.64     4.40",
            "",
            f"query: {query}   (average length {book.avgdl:.0f} tokens)",
        ]
        for b in 0.0, 0.75, 1.0:
            expected.append(f"b={b}")
            for slug, score in book.bm25(query, 3, b=b):
                expected.append(f"{score:8.2f}{book.length[book.ids.index(slug)]:7} tokens  {slug}")
        self.assertEqual(call(knobs, CONTENT / "ja", *query.split()).out.splitlines(), expected)

    def test_tokdemo(self):
        args = CONTENT / "ja", "後方参照", "正規表現 後方参照"
        lines = call(tokdemo, *args, "--brief").out.splitlines()
        forms = sum("後方参照" in term for term in textbook("ja", reference.tok_space).postings)
        self.assertEqual(
            lines[0], f"whitespace tokens containing '後方参照': {forms} distinct forms"
        )
        for line in lines[1:6]:
            self.assertRegex(line, r"^    \d  \S{1,40}$")
        expected = [
            "whitespace: ['正規表現', '後方参照']",
            "    0.00  (no results)",
            "bigram: ['正規', '規表', '表現', '後方', '方参', '参照']",
            *(f"{score:8.2f}  {slug}" for slug, score in textbook("ja").bm25(args[2], 3)),
        ]
        self.assertEqual(lines[6:], expected)
        self.assertTrue(call(tokdemo, *args).out.startswith("\n".join([*lines, "stem: ["])))

    def test_a_missing_language_is_skipped_and_a_missing_post_is_an_error(self):
        shutil.copytree(CONTENT / "ko", self.posts / "ko")
        for source in self.posts, self.posts / "ko":
            self.assertEqual(re.findall(r"(?m)^\[\w+\]", call(sweep, source).out), ["[ko]"])
        (self.posts / "ko/algorithm-bfs.md").unlink()
        for module in evaluate, sweep:
            self.assertError(call(module, self.posts), "'algorithm-bfs'")
