"""The textbook way, for the tests and benchmarks to compare with. It shares no code with search.py.

A regex tokenizer, dicts of postings, the formula for every posting, and a full sort.
"""

import math
import re
import unicodedata
from collections import Counter, defaultdict

RUNS = re.compile("[a-z0-9_]+|[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+")


def tok_bigram(text):
    tokens = []
    for run in RUNS.findall(unicodedata.normalize("NFKC", text).lower()):
        if run.isascii() or len(run) == 1:
            tokens.append(run)
        else:
            tokens.extend(run[i : i + 2] for i in range(len(run) - 1))
    return tokens


def tok_space(text):
    return unicodedata.normalize("NFKC", text).lower().split()


class Textbook:
    def __init__(self, docs, tokenize=tok_bigram):
        self.ids, self.N, self.tokenize = list(docs), len(docs), tokenize
        self.postings, self.length = defaultdict(dict), []
        for doc, text in enumerate(docs.values()):
            tokens = tokenize(text)
            self.length.append(len(tokens))
            for term, tf in Counter(tokens).items():
                self.postings[term][doc] = tf
        self.avgdl = sum(self.length) / max(self.N, 1)
        squares = [0.0] * self.N
        for counts in self.postings.values():
            idf = math.log(self.N / len(counts))
            for doc, tf in counts.items():
                squares[doc] += ((1 + math.log(tf)) * idf) ** 2
        self.norm = [math.sqrt(square) or 1.0 for square in squares]

    def tfidf(self, query, k=10):
        scores, query_square = defaultdict(float), 0.0
        for term, repeats in Counter(self.tokenize(query)).items():
            if term in self.postings:
                idf = math.log(self.N / len(self.postings[term]))
                weight = (1 + math.log(repeats)) * idf
                query_square += weight**2
                for doc, tf in self.postings[term].items():
                    scores[doc] += weight * (1 + math.log(tf)) * idf
        length = math.sqrt(query_square) or 1.0
        return self.best({doc: s / (length * self.norm[doc]) for doc, s in scores.items()}, k)

    def bm25(self, query, k=10, k1=1.2, b=0.75):
        scores = defaultdict(float)
        for term in dict.fromkeys(self.tokenize(query)):
            if term in self.postings:
                df = len(self.postings[term])
                idf = math.log(1 + (self.N - df + 0.5) / (df + 0.5))
                for doc, tf in self.postings[term].items():
                    penalty = 1 - b + b * self.length[doc] / self.avgdl
                    scores[doc] += idf * tf * (k1 + 1) / (tf + k1 * penalty)
        return self.best(scores, k)

    def best(self, scores, k):
        ranked = sorted(scores.items(), key=lambda item: (-item[1], item[0]))
        return [(self.ids[doc], score) for doc, score in ranked[:k] if score > 0]
