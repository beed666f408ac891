"""Search a folder of Markdown posts with TF-IDF and BM25.

    python3 search.py content/en "exit code 139"

The lecture comes first, whole and in its order. Three appendices follow, which it is safe to skip:
(A) every alphabet, and word forms; (B) real Markdown and folders; (C) a faster top k.
The command is last. Fields, phrases, snippets, the saved index and all options are in beyond/.
"""

from __future__ import annotations

import gc
import os
import re
import sys
import unicodedata
from array import array
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from importlib import import_module
from itertools import accumulate, compress, groupby
from math import ceil, hypot, log, sqrt
from stat import S_ISREG
from typing import Any, BinaryIO, Literal, NamedTuple

Tokenizer = Callable[[str], list[str]]
Counts = Mapping[int, float]  # document number -> how often one term occurs in it
Hits = list[tuple[str, float]]  # (id, score), best first

# ---- 1. Tokenizers -------------------------------------------------------------------------------

# Scripts whose words spaces don't mark off. Without a dictionary, we cut their runs into pairs.
KANA = "\u3040-\u30ff\u31f0-\u31ff"
HAN = "\u3400-\u9fff\u3005-\u3007\uf900-\ufaff\U00020000-\U000323af"
HANGUL = "\uac00-\ud7af"
THAI_LAO_BURMESE_KHMER = "\u0e01-\u0e4e\u0e81-\u0ecd\u1000-\u103f\u1780-\u17d3"
PAIRED = KANA + HAN + HANGUL + THAI_LAO_BURMESE_KHMER
WORD_OR_RUN = f"([^ \n{PAIRED}]+)|([{PAIRED}]+)"


def tok_bigram(text: str) -> list[str]:
    """'MySQL: 接続回数' -> ['mysql', '接続', '続回', '回数']"""
    text = fold(text)  # NFKC, lower case, and a space for each mark of punctuation
    if text.isascii():
        return text.split()
    tokens = []
    for word, run in regex(WORD_OR_RUN).findall(text):  # regex is re.compile, remembered
        if len(run) > 1:
            tokens += [run[i : i + 2] for i in range(len(run) - 1)]
        else:
            tokens.append(word or run)
    return tokens


def tok_space(text: str) -> list[str]:
    """What stands between spaces, punctuation and all: the baseline that fails on Japanese."""
    return normal("NFKC", text).lower().split()


# ---- 2. The loader -------------------------------------------------------------------------------


def load_posts(
    folder: str, exclude: Sequence[str] = (), paths: Iterable[str] | None = None
) -> dict[str, tuple[str, str]]:
    """{slug: (title, text)}, sorted, for a folder's Markdown files, or for these `paths` in it."""
    files = name_files(find_files(folder, exclude) if paths is None else paths)
    posts = read_posts(folder, files.items())  # a text is the title, the description and the body
    return {slug: (post.title, post.text) for slug, post in posts}


# ---- 3. The formulas -----------------------------------------------------------------------------
# tf is how often a term occurs in a document, and df is how many of the n documents hold it.

K1, B = 1.2, 0.75


def log_tf(tf: float) -> float:
    """TF-IDF's TF. Each repeat of a term counts for less than the last, but there is no ceiling."""
    return 1 + log(tf)


def log_idf(df: int, n: int) -> float:
    """TF-IDF's IDF. The rarer a term, the more it says; one in every document says nothing."""
    return log(n / df)


def saturation(tf: float, relative_length: float, k1: float, b: float) -> float:
    """BM25's TF: 1 for one mention in a document of average length, and never above k1 + 1.

    k1 sets how soon repeats stop counting, and b how much a long document pays for its length.
    """
    return tf * (k1 + 1.0) / (tf + k1 * (1.0 - b + b * relative_length))


@lru_cache(maxsize=2**14)
def idf(df: int, n: int) -> float:
    """BM25's IDF. It stays above 0 even for a term that every document holds."""
    return log(1 + (n - df + 0.5) / (df + 0.5))


# ---- 4. The inverted index, and two ways to rank with it -----------------------------------------

Postings = Mapping[str, Counts]  # term -> {document number: count}
Terms = list[tuple[str, Counts]]  # a query's terms, each with its postings
Scores = dict[int, float]  # document number -> score
Pairs = Iterable[tuple[int, float]]  # (document number, count)


class Index:
    """Index({id: text}).bm25(query) gives the best (id, score). Pairs of id and text will do."""

    def __init__(
        self, docs: Mapping[str, str] | Iterable[tuple[str, str]], tokenize: Tokenizer = tok_bigram
    ) -> None:
        self.tokenize, self.cuts_pairs = tokenize, tokenize is tok_bigram
        ids, length = [], []  # by document number; a length is in tokens
        postings: dict[str, dict[int, int]] = defaultdict(dict)
        for doc, (slug, text) in enumerate(docs.items() if isinstance(docs, Mapping) else docs):
            tokens = tokenize(text)
            ids.append(slug)
            length.append(len(tokens))
            for term, tf in Counter(tokens).items():
                postings[term][doc] = tf
        self.hold(ids, dict(postings), length)
        self.need_norms()

    def hold(self, ids: Sequence[str], postings: Postings, length: Sequence[float]) -> None:
        """Take these counts as the whole collection."""
        self.ids, self.postings, self.length, self.N = ids, postings, length, len(ids)
        self.avgdl = sum(length) / (self.N or 1)
        self.norm: Sequence[float] = ()
        self.lanes = Lanes()  # appendix C: the same hits sooner, once it is asked again and again

    def need_norms(self) -> None:
        """Work out the length of each document's TF-IDF vector, unless that has been done."""
        if not self.norm:
            terms = ((len(counts), counts.items()) for counts in self.postings.values())
            self.norm = vector_lengths(terms, self.N, self.N)

    def look_up(self, query: str) -> Terms:
        """(term, counts) for each of the query's tokens that some document holds."""
        postings, tokens = self.postings, self.tokenize(query)
        if self.cuts_pairs and not query.isascii() and 1 in map(len, tokens):
            return widen(query, tokens, postings)  # 型 is too short for a pair: see appendix A
        return [(term, postings[term]) for term in tokens if term in postings]

    def tfidf(self, query: str, k: int = 10) -> Hits:
        """The k best documents by TF-IDF."""
        check_knobs(k)  # raises ValueError if it is out of range
        terms = self.look_up(query)
        return self.lanes.tfidf(self, terms, k) or self.top(self.tfidf_scores(terms), k)

    def tfidf_scores(self, terms: Terms) -> Scores:
        """The cosine of two vectors of log_tf * log_idf: the query's and each document's."""
        self.need_norms()
        vector = tfidf_vector(terms, self.N)
        scores: Scores = defaultdict(float)
        for term, counts in distinct(terms):
            weight = vector[term] * log_idf(len(counts), self.N)
            for doc, tf in counts.items():  # only documents that hold the term are visited
                scores[doc] += weight * (log_tf(tf) / self.norm[doc])
        query_norm = hypot(*vector.values())
        return {doc: score / query_norm for doc, score in scores.items() if score > 0}

    def bm25(self, query: str, k: int = 10, k1: float = K1, b: float = B) -> Hits:
        """The k best documents by BM25."""
        check_knobs(k, k1, b)
        terms = self.look_up(query)
        return self.lanes.bm25(self, terms, k, k1, b) or self.top(self.bm25_scores(terms, k1, b), k)

    def bm25_scores(self, terms: Terms, k1: float = K1, b: float = B) -> Scores:
        """The sum of idf * saturation, over the query's distinct terms."""
        scores: Scores = defaultdict(float)
        for _, counts in distinct(terms):
            weight = idf(len(counts), self.N)
            for doc, tf in counts.items():
                scores[doc] += weight * saturation(tf, self.length[doc] / self.avgdl, k1, b)
        return dict(scores)

    def top(self, scores: Scores, k: int) -> Hits:
        """The k best. Ties go to the earlier document."""
        best = sorted(sorted(scores), key=lambda doc: scores[doc], reverse=True)[:k]
        return [(self.ids[doc], scores[doc]) for doc in best]

    @classmethod
    def of(
        cls, ids: Sequence[str], postings: Postings, length: Sequence[float], tokenize: Tokenizer
    ) -> Index:
        """An index of counts made earlier, such as a saved one. `norm` may be set afterwards."""
        index = cls({}, tokenize)
        index.hold(ids, postings, length)
        return index


def distinct(terms: Terms) -> Terms:
    """Each term once, rarest first. Floats that are added in one order tie when they should."""
    return sorted(dict(terms).items(), key=lambda term: len(term[1]))


def tfidf_vector(terms: Terms, n: int) -> dict[str, float]:
    """A query's vector: its terms are weighed as a document's are."""
    tf = Counter(term for term, _ in terms)
    return {term: log_tf(tf[term]) * log_idf(len(counts), n) for term, counts in terms}


def vector_lengths(terms: Iterable[tuple[int, Pairs]], n: int, size: int) -> list[float]:
    """TF-IDF's norm, or 1.0 for 0, for `size` of n documents, from each term's df and postings."""
    squares = [0.0] * size
    tf_squared = Table(lambda tf: log_tf(tf) ** 2)  # a dict that fills itself
    for df, counts in terms:
        idf_squared = log_idf(df, n) ** 2
        for doc, tf in counts:
            squares[doc] += tf_squared[tf] * idf_squared
    return [sqrt(square) or 1.0 for square in squares]


# ==== The lecture ends here. Appendix A: every alphabet, and word forms ===========================

regex: Callable[[str], re.Pattern[str]] = cache(re.compile)  # one run needs few of the patterns


def check_knobs(k: int = 1, k1: float = K1, b: float = B) -> None:
    """Raise ValueError for a knob that is out of range."""
    if not isinstance(k, int) or k < 1:
        raise ValueError(f"k must be a whole number, 1 or more, not {k}")
    if not 0 <= k1 < 1e100:
        raise ValueError(f"k1 must be a finite number, 0 or more (usually {K1}), not {k1}")
    if not 0 <= b <= 1:
        raise ValueError(f"b must be between 0 and 1 (usually {B}), not {b}")


class Table(dict[Any, Any]):
    """A function's results, each worked out when first looked up. It is quicker than lru_cache."""

    def __init__(self, function: Callable[[Any], Any]) -> None:
        self.function = function

    def __missing__(self, key: Any) -> Any:
        if len(self) > 2**17:
            self.clear()
        return self.setdefault(key, self.function(key))


TYPED_ALIKE = dict(zip("ёæœأإآٱةىیک", ["е", "ae", "oe", *"ااااهييك"]))
UNSEEN_MARK = "COMBINING (?!KATA|ENCL)|VARIATION|ARABIC|HEBREW"  # accents and vowel points
# NFKC would glue these to the next word: ™, ½, ℹ, Ⓜ, and a footnote's ¹ (but km² is one word).
RAISED = r"[™℠№℡ℹ¼-¾⅐-⅞]|[Ⓐ-ⓩ]+|(?:(?<=[^\W\d]{3})|(?<=\d))[⁰¹²³⁴-⁹]+"


def searched_as(code: int) -> str:
    """What a character becomes: a plain letter, a space, or nothing if it doesn't end a word."""
    char = chr(code)
    kind, name = unicodedata.category(char), unicodedata.name(char, "")
    if kind == "Cf" or name == "ARABIC TATWEEL" or kind == "Mn" and re.match(UNSEEN_MARK, name):
        return ""
    if base := re.match("LATIN (?:SMALL|CAPITAL) LETTER (?:DOTLESS )?(.)(?: WITH|$)", name):
        return base[1].lower()  # É, é and ø lose their accents
    if kind[0] in "LN" or kind in ("Mn", "Mc") or char in "_\n・゠":
        char = unicodedata.normalize("NFD", char)[0] if name.startswith("GREEK") else char
        return TYPED_ALIKE.get(char.casefold(), char.casefold())
    return " "


def blanking(kept: str) -> bytes:
    """For bytes.translate: a space for each ASCII character but letters, digits and those kept."""
    stays = [chr(code).isalnum() or chr(code) in kept for code in range(128)]
    return bytes([code if code > 127 or stays[code] else ord(" ") for code in range(256)])


FOLDING = Table(searched_as)
FOLD_ASCII, SPACE_ASCII = blanking("_\n").lower(), blanking("_.+#-")


def normal(form: Literal["NFC", "NFKC"], text: str) -> str:
    """unicodedata.normalize, less the quadratic time that it takes on an endless row of marks."""
    if len(text) < 500 or text.isascii():
        return unicodedata.normalize(form, text)
    pieces = regex(r"(?s).{1,500}[^\s。、]{0,500}").findall(text)  # cut between words
    return "".join([unicodedata.normalize(form, piece) for piece in pieces])


def nfkc(text: str) -> str:
    """The text in NFKC, which makes ｶﾞ and Ａ ordinary, with ™ and its like kept off their word."""
    if unicodedata.is_normalized("NFKC", text):
        return text
    return normal("NFKC", regex(RAISED).sub(r" \g<0> ", text))


def fold(text: str) -> str:
    """Equal to nfkc(text).translate(FOLDING), but ASCII lines take a much faster way."""
    if len(text) < 100 and not text.isascii():
        return nfkc(text).translate(FOLDING)
    text = text.encode("utf-8", "replace").translate(FOLD_ASCII).decode()
    if text.isascii():
        return text
    lines = text.split("\n")
    return "\n".join([line if line.isascii() else nfkc(line).translate(FOLDING) for line in lines])


PAIR, SYLLABLE, KANJI_WORD = f"[{PAIRED}]{{2}}", f"[{HAN}{HANGUL}]", rf"[{HAN}](?<!\w.)(?!\w)"


def widen(query: str, tokens: list[str], postings: Postings) -> Terms:
    """Index.look_up, where a lone character is also counted in the pairs that hold it, as *型*.

    That goes for a kanji typed as a word, and for any kanji or syllable in a query without a pair.
    """
    has_pair = regex(PAIR).search(text := " ".join(tokens))
    lone = regex(KANJI_WORD).findall(nfkc(query)) if has_pair else regex(SYLLABLE).findall(text)
    widened = {char: within_runs(char, postings) for char in set(lone).intersection(tokens)}
    found = []
    for token in tokens:
        if token in widened:
            found.append((f"*{token}*", widened[token]))
        else:
            found.append((token, postings.get(token, {})))
    return [(term, counts) for term, counts in found if counts]


def within_runs(char: str, postings: Postings) -> Counts:
    """A character's counts, taken from the pairs that hold it. It may start one and end another."""
    starts, ends = Counter[int](), Counter[int]()
    for pair in [term for term in postings if char in term and len(term) == 2]:
        (starts if pair[0] == char else ends).update(postings[pair])
    return (starts | ends) + Counter(postings.get(char, {}))


LETTERS = rf"[^\s\0-/:-@\[-^`{{-\xa9\xab\xbb\u2010-\u2bff\u3001-\u303f\uff01-\uff0f{PAIRED}]+"
SPAN = rf"({LETTERS}(?:[-.]{LETTERS})*(?:\+\+\d*|#(?!\w))?)|([{PAIRED}]+)"  # a compound, or a run
JOINT = (  # where the parts meet in snake_case, camelCase, parseURL, HTTPServer, utf8 and base64Url
    r"_|(?=[A-Z])(?:(?<=[a-z\d])(?=.[a-z])|(?<=[a-z]{3})|(?<=[A-Z])(?=.[a-z]{2}))"
    r"|(?=\d)(?<=[A-Za-z]{2})"
)
VERSION = r"\d(?<!\d\d)\d*(?:\.\d+){1,3}"  # opening with \d makes the search for it quick
SHORT = "[^aeiou]*[aeiou][^aeiouwxy]"  # one short syllable: its final e tells note from not
ENDINGS = [  # English inflection, in order: (what goes, but for its group; what comes)
    (r"(?<=..[^su])s$", ""),  # redirects -> redirect, but class and status stay
    (rf"^({SHORT})(?:ing|ed)$", "e"),  # coding -> code
    (r"(?<=..)([^aeioulsz])\1(?:ing|ed)$", ""),  # running -> run
    (r"^(.*[aeiouy].*)(?:ing|(?<!e)ed)$", ""),  # cached -> cach, but string and speed stay
    (rf"^(?!{SHORT}e$)(.{{3,}})e$", ""),  # cache -> cach
    (r"(?<=..)y$", "i"),  # query -> queri, which queries and queried have become
]


def spell_out(text: str) -> str:
    """C++ and C# as cpp and csharp, so that they survive the loss of punctuation."""
    if "+" in text:  # one character is found many times sooner than two
        text = regex(r"(?a)\+\+(?<=\b[A-Za-z]\+\+)").sub("pp ", text)
    if "#" in text:
        text = regex(r"(?a)#(?<=\b[A-Za-z]#)(?![A-Za-z])").sub("sharp ", text)
    return text


@lru_cache(maxsize=2**15)
def stem(word: str) -> str:
    """A word without its English ending."""
    if not word.isalpha() or len(word) >= 64:
        return word
    for ending, replacement in ENDINGS:
        if word.endswith(("s", "ing", "ed", "e", "y")) and (found := regex(ending).search(word)):
            word = word[: found.start()] + "".join(found.groups()) + replacement
    return word


def family(word: str) -> str:
    """The start of a long word, which its relatives share: configure and configuration."""
    return word if word[0].isdigit() else word[: 6 if word.isascii() else 5]


@lru_cache(maxsize=2**16)
def name_forms(name: str) -> list[str]:
    """getRetries -> getretri, get, retri"""
    whole, parts = tok_bigram(name), tok_bigram(regex(JOINT).sub(" ", name))
    tokens = list(map(stem, whole)) if parts != whole else []
    for word in map(stem, parts):
        tokens += [word] if family(word) == word else [word, family(word)]
    return tokens


def word_forms(typed: str) -> list[str]:
    """A compound gives its names' forms. A run gives its pairs, kanji and first syllable."""
    tokens: list[str] = []
    for compound, run in regex(SPAN).findall(typed):
        for name in spell_out(compound).replace("-", " ").replace(".", " ").split():
            tokens += name_forms(name)
        for name in compound.split("."):
            if "-" in name:
                tokens += map(stem, tok_bigram(name.replace("-", "")))  # e-mail -> email
        for version in regex(VERSION).findall(compound):
            tokens += list(accumulate(version.split("."), "{}.{}".format))[1:]  # 3.11 and 3.11.7
        tokens += tok_bigram(run)
        if len(run) > 1:
            tokens += regex(f"[{HAN}]|^[{HANGUL}]").findall(run)
    return tokens


WORD_FORMS = Table(word_forms)


def tok_stem(text: str) -> list[str]:
    """As tok_bigram, with word forms, the parts of identifiers, C++, C# and versions."""
    words = nfkc(text).replace("\u200b", "").encode("utf-8", "replace").translate(SPACE_ASCII)
    return [form for word in words.decode().split() for form in WORD_FORMS[word]]


TOKENIZERS: dict[str, Tokenizer] = {"bigram": tok_bigram, "space": tok_space, "stem": tok_stem}

# ==== Appendix B: real Markdown and folders =======================================================

MAX_BYTES = 32 * 2**20
EXTENSIONS = ".md", ".mdx", ".markdown"
FRONT_MATTER = r"(?m)\s*(---|\+\+\+)[ \t]*\n((?s:.*?))^(?:\1|\.\.\.)[ \t]*$\n?"
KEY = r"[^\s#:]+(?: [^\s:]+){0,2}[ \t]*:(?!\S)"  # in YAML, of up to three words
QUOTED = {
    '"': r'("""|")([^\\"]*(?=[\\"])(?:\\.|[^\\])*?)\1',
    "'": r"('''(?!')|')((?:''|[^']|'(?!'))*?)\1(?!')",
}
ESCAPE = r"\\(?:(?P<hex>x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8})|\n\s*|(?P<char>.))"
HEADING_MARKUP = r" #+$| \{#[\w-]+\}|</?a\b[^<>]*>|(?<=\])\([^()]*\)"  # all but its words
CODE_SPAN = r"`(?<![`\\]`)(?P<ticks>`{0,2})(?!`)(?P<code>[^`\n]+|.*?[^`\n])`(?P=ticks)(?!`)"
LINE_START = (  # what a line may open with, after its indentation and any marks of a quote
    r"(?P<hashes>#{1,6})[ \t]+\S|(?P<rule>==+|--+)[ \t]*$|(?P<comment><!--)(?!.*-->)|(?P<tag><)"
    r"|(?P<highlight>\{[{%]<? *highlight )"  # Jekyll's and Hugo's fence
    r"|(?P<box>(?:!!!|\?\?\?|===)[+!]* |: |\[\^[^\]]+\]:)"  # MkDocs indents what these hold by 4
    r"|(?P<item>(?:[-*+]|\d+[.)])\s+)?(?P<fence>`{3,}(?=[^`]*$)|~{3,})?"
)
CLOSER = r"(?:`+|~+|\{[{%]<? *(?:/|end)highlight.*)\s*$"
MDX_STATEMENT = (  # with the lines that it runs on to
    r"(?:import |export (?:const|let|default|function|async|[{*])).*(?:\n+[ \t})\]].*|\n[^#\n].*)*"
)
BEFORE_THE_TITLE = (  # comments, badges, anchors and MDX may stand before the heading that gives it
    rf"\s*(?:(?:<!--(?s:.*?)-->|\{{/\*(?s:.*?)\*/\}}|(?:\[?!\[|<a ).*|{MDX_STATEMENT})\s*)*"
)
BASE64 = r"data:[\w/+.;=-]{0,80};base64,[\w+/=%-]+(?:\n[\w+/=]{60,})*"


class Numbered(NamedTuple):
    """Some text, and the number of its line in the file."""

    line: int
    text: str


class Post:
    """A Markdown file's parts. Its title is the front matter's, the heading's or the file's."""

    def __init__(self, path: str, source: str) -> None:
        self.path, self.source = path, source
        self.front, end = front_matter(source)
        self.start = 1 + source.count("\n", 0, end)  # the body's first line
        self.body = without_encodings(source[end:])
        if has_underscore_marks(self.body):
            self.body = prose_without_underscores(self.lines, self.kinds)
            del self.lines  # they are cut again when they are next asked for
        title, description = field(self.front, "title"), field(self.front, "description")
        if not title.text:
            name = normal("NFC", os.path.basename(path).rpartition(".")[0])
            title = Numbered(self.start, opening_heading(self.body) or name)
        description = Numbered(description.line, unmark(description.text))
        self.head, self.title = [title, description], title.text
        self.text = "\n".join([title.text, description.text, self.body])

    @cached_property
    def lines(self) -> list[str]:
        """The body's."""
        return self.body.split("\n")

    @cached_property
    def kinds(self) -> list[str]:
        """What each of those is."""
        return line_kinds(self.lines)


def line_kinds(lines: list[str]) -> list[str]:
    """What each line of Markdown is: blank, text, fence, code, underline, or h1 to h6."""
    kinds: list[str] = []
    kind = "blank"  # the last line's, until this one's is known
    margins = [0]  # the columns at which the open list items and boxes hold their text
    in_html = False  # where indentation is mere layout
    unread, line_start = iter(lines), regex(LINE_START).match
    for line in unread:
        if not line:
            kind = "blank"
        elif line[0].isalpha() or line.startswith(("|", "**")):  # as most do, and open nothing
            if kind != "text":
                kind, margins, in_html = "text", [0], False
        elif not (bare := line.lstrip(" \t>")) or not (start := line_start(bare)):
            kind = "blank"
        else:
            mark, prefix = start.lastgroup, line[: -len(bare)]
            indent, quotes = (len(prefix.expandtabs(4)), prefix.count(">")) if prefix else (0, 0)
            while indent < margins[-1] and (mark or kind != "text"):
                margins.pop()
            is_indented = indent >= margins[-1] + 4 and kind != "text"
            kind = "text"
            if mark in ("fence", "highlight"):
                column = indent + start.start(mark)
                margin = column if start["item"] else margins[-1]
                deepest = sys.maxsize if in_html else column + 3
                fence = Fence(start["fence"] or mark, deepest, quotes, margin)
                *block, kind = fenced(lines, len(kinds), fence)
                kinds += [known for known, _ in zip(block, unread)]  # which moves past those lines
                if column > margins[-1] + 1:  # text in line with a fence is no code
                    margins.append(column)
            elif is_indented and not in_html and not quotes:
                kind = "code"
            elif mark == "item":
                margins.append(indent + start.end())
            elif mark == "hashes" and indent < 4 and not quotes:
                kind, in_html = f"h{len(start[mark])}", False
            elif mark == "tag":
                in_html = True
            elif mark == "box":
                margins.append(indent + 4)
            elif mark == "rule" and not indent and kinds[-2:] in (["text"], ["blank", "text"]):
                kind, kinds[-1] = "underline", "h1" if bare[0] == "=" else "h2"
            elif mark == "comment":
                for line in unread:
                    kinds.append("text")
                    if "-->" in line:
                        break
        kinds.append(kind)
    return kinds


class Fence(NamedTuple):
    """How a block of code was opened."""

    mark: str  # such as ``` or highlight
    deepest: int  # the last column at which its closing fence may start
    quotes: int  # how many > stand before it
    margin: int  # of the list item or box that holds it, or 0


def fenced(lines: list[str], opening: int, fence: Fence) -> list[str]:
    """The kinds of a block of code: up to its closing fence, or the end of its quote or list item.

    People forget to indent code, so a line outside the item ends it only where prose could start.
    """
    mark, _, quotes, margin = fence
    stray = 0  # the first line outside the quote or item
    for number in range(opening + 1, len(lines)):
        line = lines[number]
        if (quotes or margin) and not stray and is_outside(line, fence):
            stray = number
            is_set_off = not line.strip() or not lines[number - 1].strip()
            is_item = regex(r" *(?:[-*+]|\d+[.)]) ").match(line)
            if is_set_off or is_item or quotes and number > opening + 1:
                break
        if mark in line and closes(line, fence):
            return ["fence", *["code"] * (number - opening - 1), "fence"]
        if stray and mark[:3] in line:  # the next block opens, so this one was left open
            break
    return ["fence", *["code"] * ((stray or len(lines)) - opening - 1)]


def is_outside(line: str, fence: Fence) -> bool:
    """Does the line stand outside the fence's quote or list item?"""
    if fence.quotes:
        return line[: len(line) - len(line.lstrip(" \t>"))].count(">") < fence.quotes
    return bool(line[: fence.margin].partition("\t")[0].strip())


def closes(line: str, fence: Fence) -> bool:
    """Is this line a closing fence, and not one that the code itself indents or quotes?"""
    if line == "```":  # as most are
        return True
    bare = line.lstrip(" \t>")
    prefix = line[: -len(bare)]
    if prefix.count(">") > fence.quotes or len(prefix.expandtabs(4)) > fence.deepest:
        return False
    return bool(regex(CLOSER).match(bare))


def without_underscores(prose: str) -> str:
    r"""_urgent_ as urgent, and WM\_COPYDATA as WM_COPYDATA. `_code_` and a.__dict__ stay."""
    cuts: list[tuple[int, int]] = []
    opened: list[tuple[int, int]] = []
    for mark in regex(rf"{CODE_SPAN}|\\_|__*|\n[\n|]").finditer(prose):
        start, end = mark.span()
        before, after = prose[max(start - 2, 0) : start].rjust(2), prose[end : end + 2]
        if mark[0] == "\\_":
            cuts.append((start, start + 1))
        elif mark[0][0] == "\n":  # a new paragraph, or a table's next row
            opened.clear()
        elif mark["code"] or end - start > 3:
            continue
        elif opened and not before[1].isspace() and not name_goes_on(after):
            while opened and (size := opened[-1][1] - opened[-1][0]) <= end - start:
                cuts += [opened.pop(), (start, start + size)]
                start += size
        elif after[:1].strip() and not name_has_begun(before):
            opened.append((start, end))
    edges = [0, *(edge for cut in sorted(cuts) for edge in cut), len(prose)]
    return "".join(prose[start:end] for start, end in zip(edges[::2], edges[1::2]))


def name_has_begun(before: str) -> bool:
    """After these two characters, is an underscore part of a name? As in a_b, ./_a and a.__b__."""
    follows_one_dot = before[1] == "." and before[0] != "."
    return fits_a_name(before[1]) or before[1] == "/" or follows_one_dot


def name_goes_on(after: str) -> bool:
    """And before these? As in a_b, a_.b and __a__()."""
    return fits_a_name(after.removeprefix(".")[:1]) or after.startswith(("(", "`"))


def fits_a_name(char: str) -> bool:
    """Is it an underscore, or a letter or digit of a script that has spaces?"""
    return char == "_" or char.isalnum() and not is_run(char)


def is_run(word: str) -> bool:
    """Does it start with a character of the scripts that are cut into pairs?"""
    return not word.isascii() and bool(regex(f"[{PAIRED}]").match(word))


def has_underscore_marks(text: str) -> bool:
    """Is an underscore escaped, or might one end an emphasis? In most posts, no."""
    return bool(regex(r"(?a)_(?:(?<=\\_)|(?<=\S_)(?![\w(`]))").search(text))


def prose_without_underscores(lines: list[str], kinds: list[str]) -> str:
    """without_underscores, for each paragraph that is not code and needs it."""
    parts, start = [], 0
    for is_code, run in groupby([kind == "code" for kind in kinds]):
        end = start + len(list(run))
        block, start = "\n".join(lines[start:end]), end
        if not is_code and has_underscore_marks(block):
            paragraphs = block.split("\n\n")
            block = "\n\n".join(
                [without_underscores(p) if has_underscore_marks(p) else p for p in paragraphs]
            )
        parts.append(block)
    return "\n".join(parts)


def without_images(text: str) -> str:
    """The text less its base64 images, with each line in its place."""
    if ";base64," not in text:
        return text
    return regex(BASE64).sub(lambda image: "\n" * image[0].count("\n"), text)


def without_encodings(text: str) -> str:
    """The text less base64 images and colour codes, with &eacute; as a letter. &lt; stays."""

    def letter(entity: re.Match[str]) -> str:
        import html

        char = html.unescape(entity[0])
        return char if len(char) == 1 and not FOLDING[ord(char)].isspace() else entity[0]

    text = without_images(text)
    if "\x1b" in text:  # as in a log pasted from a terminal
        text = regex(r"\x1b\[[\d;]*[mK]").sub("", text)
    return regex(r"&(?!lt;|gt;|amp;)#?\w{2,8};").sub(letter, text) if "&" in text else text


def unmark(line: str) -> str:
    """A line of prose without the markup that hides words."""
    line = without_encodings(line)
    return without_underscores(line) if has_underscore_marks(line) else line


def front_matter(source: str) -> tuple[str, int]:
    """The YAML, TOML or JSON that opens a post, with its lines in place, and where it ends."""
    if regex(r'\{\s*"').match(source):
        import json

        with suppress(ValueError, RecursionError):
            end = json.JSONDecoder().raw_decode(source)[1]
            if line_end := regex(r"[ \t]*(?:\n|\Z)").match(source, end):
                return source[:end], line_end.end()
    if not (found := regex(FRONT_MATTER).match(source)):
        return "", 0
    front = "\n" * source.count("\n", 0, found.start(2)) + found[2]
    if indent := regex(r"\n*( +)\w").match(front):
        front = front.replace("\n" + indent[1], "\n")
    if found[1] == "+++" or not front.strip() or is_yaml(front):
        return front, found.end()
    return "", 0


def is_yaml(front: str) -> bool:
    """Is this front matter, and not prose between two rules? With a title, it may be sloppier."""
    titled = regex(r"(?i)\n\W?title\W?[ \t]*[:=]").search(front)
    unlike_yaml = ("\n\n" if titled else "\n") + rf"(?!{KEY})[^\s#\]}}-]"
    if regex(unlike_yaml).search("\n" + front.lstrip("\n")):
        return False
    return bool(titled or regex(rf"\n{KEY}").search(front))


def unescape(escape: re.Match[str]) -> str:
    """What a backslash escape in a double-quoted string stands for."""
    if escape["hex"]:
        return chr(min(int(escape["hex"][1:], 16), sys.maxunicode))
    char = escape["char"] or ""  # nothing, for an escaped line break
    return " " if char.isalnum() or char == "_" else char  # \n, \t and their like: white space


def field(front: str, key: str) -> Numbered:
    """A top-level field of what front_matter gives: its line number, and its value on one line."""
    with_indented_lines = rf"(?im)\n[\"']?{key}[\"']?[ \t]*[:=](.*(?:\n(?:[ \t].*)?$)*)"
    if front.startswith("{"):
        import json

        value = json.loads(front).get(key)
        line = 1 + front.partition(f'"{key}"')[0].count("\n")
        value = value if isinstance(value, str) else ""
    elif found := regex(with_indented_lines).search(front.partition("\n[")[0]):  # above TOML tables
        line, value = 1 + front.count("\n", 0, found.start(1)), found[1].strip()
        onwards = front[found.start(1) :].lstrip()  # quotes may close on any later line
        quoted = value[:1] in QUOTED and regex("(?s)" + QUOTED[value[0]]).match(onwards)
        if quoted and regex(r"[ \t]*(?:#|\n)").match(onwards, quoted.end()):
            double, text = value[0] == '"', quoted[2]
            value = regex(ESCAPE).sub(unescape, text) if double else text.replace("''", "'")
        elif value.startswith((">", "|")):
            value = value.partition("\n")[2]
        else:  # less a comment, a null or a tag
            value = regex(r"(?:^|\s)#.*|^(?:~|null)$|^[&!]\S+ ").sub("", value)
    else:
        return Numbered(1, "")
    if not value.isascii():  # two escaped halves of a character become one
        value = value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return Numbered(line, " ".join(filter(None, map(str.strip, value.splitlines()))))


def heading_text(line: str) -> str:
    """A heading without its hashes, anchors or link targets, and of a sane length."""
    return regex(rf"^#+[ \t]|{HEADING_MARKUP}").sub("", line.strip()[:300]).strip()


def opening_heading(body: str) -> str:
    """The heading that opens the text, if it is of level one or stands above all the others."""
    before = regex(BEFORE_THE_TITLE).match(body)
    text = body[before.end() if before else 0 :]
    first_lines = text.split("\n", 2)[:2]
    level = line_kinds(first_lines)[0]
    if not level.startswith("h"):
        return ""
    if level != "h1":
        others = [kind for kind in line_kinds(text.split("\n"))[1:] if kind.startswith("h")]
        if others and min(others) <= level:
            return ""
    return heading_text(first_lines[0])


def text_in(file: BinaryIO) -> str:
    """The text of an open UTF-8 file. Raises OSError or ValueError with the cause."""
    try:
        text = file.read().decode("utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError(f"{file.name}: not UTF-8; save it as UTF-8") from None
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def read_text(path: str) -> str:
    with open(path, "rb", buffering=0) as file:
        return text_in(file)


def open_post(path: str) -> BinaryIO:
    """A post's file. Raises OSError or ValueError with the cause."""
    status = os.stat(path)
    if not S_ISREG(status.st_mode) or status.st_size > MAX_BYTES:
        raise ValueError(f"{path}: a post must be a regular file of at most 32 MB")
    return open(path, "rb", buffering=0)


def read_post(path: str) -> Post:
    with open_post(path) as file:
        return Post(path, text_in(file))


def printable(text: str) -> str:
    """The text on one line, and without the codes that would steer a terminal."""
    return regex("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]").sub(" ", text)


def note(message: str) -> None:
    """Say something on standard error, over the progress line if there is one."""
    if sys.stderr:
        wipe = "\r\x1b[K" if sys.stderr.isatty() else ""
        print(wipe + printable(message), file=sys.stderr)


def cause(error: Exception) -> str:
    """An error in words, without Python's decoration."""
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)


def read_posts(folder: str, files: Iterable[tuple[str, str]]) -> Iterator[tuple[str, Post]]:
    """(id, post) for each (id, path). A file that can't be read is named, and skipped."""
    for slug, path in files:
        try:
            yield slug, read_post(os.path.join(folder, path))
        except (OSError, ValueError) as error:
            note(f"skipped {cause(error)}")


def exclusions(folder: str, globs: Sequence[str]) -> re.Pattern[str]:
    """Matches "/" + a path within the folder if a glob does. A glob may also name the folder."""
    from fnmatch import translate

    def spelt_alike(path: str) -> str:
        return normal("NFC", path).replace("\\", "/")

    tops = os.path.normpath(folder), os.path.abspath(folder), os.path.realpath(folder)
    patterns = []
    for glob in [globs] if isinstance(globs, str) else globs:
        glob = spelt_alike(glob).removeprefix("./").rstrip("/")
        for top in map(spelt_alike, tops):
            if glob.startswith(top + "/"):
                glob = glob.removeprefix(top)
        patterns.append("(?:|/|.*/(?=[^/]*$))" + translate(glob))  # the path, or its last part
    return re.compile("|".join(patterns), re.I if os.name == "nt" else 0)


def is_visible(name: str) -> bool:
    """Is a file or folder of this name searched at all?"""
    return name[0] != "." and name != "node_modules"


def scan_folder(folder: str, under: str) -> list[os.DirEntry[str]]:
    """The entries of a subfolder, such as "docs/", or with "" of the folder itself."""
    return list(os.scandir(os.path.join(folder, under) if under else folder))


def find_files(
    folder: str,
    exclude: Sequence[str] = (),
    follow: bool = False,
    scan: Callable[[str], list[os.DirEntry[str]]] | None = None,
    note: Callable[[str], None] = note,
) -> list[str]:
    """The Markdown files below a folder, as relative paths. `scan` stands in for scan_folder."""
    unwanted = exclusions(folder, exclude).match if exclude else None
    paths: list[str] = []
    waiting, seen = deque([""]), set()  # links wait at the back, so a folder keeps its real name
    while waiting:
        under = waiting.popleft()
        if (real := os.path.realpath(os.path.join(folder, under)) if follow else under) in seen:
            continue
        seen.add(real)
        try:
            entries = scan(under) if scan else scan_folder(folder, under)
        except OSError as error:
            if not under:
                raise
            note(f"skipped {cause(error)}")
            continue
        for entry in entries:
            if not is_visible(name := entry.name):
                continue
            if unwanted and unwanted(normal("NFC", f"/{under}{name}")):
                continue
            if name[-3:] == ".md" and entry.is_file(follow_symlinks=False):  # as most are
                paths.append(under + name)
            elif entry.is_dir(follow_symlinks=False):
                waiting.appendleft(f"{under}{name}/")
            elif (is_link := entry.is_symlink()) and os.path.isdir(entry):
                if follow:
                    waiting.append(f"{under}{name}/")
                else:
                    note(f"skipped {entry.path}: a link to a folder; --follow follows it")
            elif name.lower().endswith(EXTENSIONS):
                if is_link and not os.path.realpath(entry).lower().endswith(EXTENSIONS):
                    note(f"skipped {entry.path}: a link to a file that is not Markdown")
                else:
                    paths.append(under + name)
    return paths


def name_files(paths: Iterable[str]) -> dict[str, str]:
    """{id: path}, sorted. An id is the path less its extension, unless another file has that id."""
    named: dict[str, str] = {}
    for path in sorted(paths):
        whole = unicodedata.normalize("NFC", path)
        slug = whole.rpartition(".")[0]
        while slug in named:
            slug = whole if len(slug) < len(whole) else slug + "~"
        named[slug] = path
    return dict(sorted(named.items()))


# ==== Appendix C: the same top k, faster ==========================================================
# An index that is asked again and again meets the same terms, so it keeps what each term adds to
# each document's score. A Python integer serves as a vector. Each document has a lane of bits, the
# lanes hold one term's shares in fixed point, and a single `+` adds that term to every document at
# C speed. For few documents the lanes have 64 bits and hold the scores, to 12 decimal places. For
# many, 16 bits are quicker to add; they only pick out the contenders, which the formula scores.

WARM_UP = 10  # queries that an index answers the plain way, since keeping shares has its cost
FEW = 128  # documents
RARE = 64  # among many documents, a term in under 1/RARE of them gets no lanes of its own
LEVELS = 32  # a small sum is scaled up until its lanes' top bytes can reach this value
WIDE_UNIT, BM25_UNIT, TFIDF_UNIT = 2**-40, 2**-8, 2**-11  # the score that a 1 in a lane stands for
TOP_BYTE = 1 if sys.byteorder == "little" else 0  # its place in a lane of 16 bits
ROOM_PER_POSTING, LEAST_ROOM = 30, 2**22  # bytes that an index may spend on shares

Worth = Callable[[float, int], float]  # (tf, document number) -> a share, less the term's weight


class Packed(NamedTuple):
    """What one term adds to each score, rounded up to whole units."""

    weight: float
    counts: Counts
    most: int  # the largest share
    lanes: int  # all the shares, or 0 for a rare term
    rare: Sequence[int]  # a rare term's shares, in the order of `counts`

    def size(self) -> int:
        """In bytes, roughly."""
        return 300 + self.lanes.bit_length() // 7 + 2 * len(self.rare)


def pack(weight: float, counts: Counts, worth: Worth, unit: float, n: int) -> Packed:
    """A term's shares, in the form that is quickest to add up among n documents."""
    is_wide = n <= FEW
    scale = weight / (WIDE_UNIT if is_wide else unit)
    units = [ceil(scale * worth(tf, doc)) for doc, tf in counts.items()]
    if (most := max(units)) >= (2**64 if is_wide else 2**16):
        return Packed(weight, counts, most, 1, ())  # `most` will send it the plain way
    if not is_wide and len(units) * RARE < n:
        return Packed(weight, counts, most, 0, array("H", units))
    lanes = array("Q" if is_wide else "H", [0]) * n
    for doc, share in zip(counts, units):
        lanes[doc] = share
    return Packed(weight, counts, most, int.from_bytes(lanes, sys.byteorder), ())


class Lanes:
    """The hits of Index.top, sooner; or none, which leaves the query to the lecture's loops.

    It remembers terms, in `room` bytes, but never a query.
    """

    def __init__(self) -> None:
        self.asked = self.room = 0  # queries so far, and bytes still free
        self.known: dict[object, dict[object, Packed]] = defaultdict(dict)  # by method, then term
        self.used: dict[object, int] = defaultdict(int)  # method -> bytes

    def is_warm(self, index: Index) -> bool:
        """Count a query. Have there been enough for shares to be worth keeping?"""
        self.asked += 1
        if self.asked > WARM_UP and not self.room and not self.used:
            postings = sum(map(len, index.postings.values()))
            self.room = max(LEAST_ROOM, ROOM_PER_POSTING * postings)
        return self.asked > WARM_UP

    def tfidf(self, index: Index, terms: Terms, k: int) -> Hits:
        """Equal to index.top(index.tfidf_scores(terms), k)."""
        if not self.is_warm(index):
            return []
        index.need_norms()
        norm, n, known = index.norm, index.N, self.known["TF-IDF"]
        vector = tfidf_vector(terms, n)

        def worth(tf: float, doc: int) -> float:
            return log_tf(tf) / norm[doc]

        parts = []
        for term, counts in dict(terms).items():
            key = term, vector[term]  # a term weighs more in a query that repeats it
            if not (part := known.get(key)):
                part = pack(vector[term] * log_idf(len(counts), n), counts, worth, TFIDF_UNIT, n)
                self.keep("TF-IDF", key, part)
            parts.append(part)
        query_norm = hypot(*vector.values())
        return [(slug, score / query_norm) for slug, score in top_packed(index, parts, worth, k)]

    def bm25(self, index: Index, terms: Terms, k: int, k1: float, b: float) -> Hits:
        """Equal to index.top(index.bm25_scores(terms, k1, b), k)."""
        if not self.is_warm(index):
            return []
        length, avgdl, n, known = index.length, index.avgdl, index.N, self.known[k1, b]

        def worth(tf: float, doc: int) -> float:
            return saturation(tf, length[doc] / avgdl, k1, b)

        parts = []
        for term, counts in dict(terms).items():
            if not (part := known.get(term)):
                part = pack(idf(len(counts), n), counts, worth, BM25_UNIT, n)
                self.keep((k1, b), term, part)
            parts.append(part)
        return top_packed(index, parts, worth, k)

    def keep(self, method: object, key: object, part: Packed) -> None:
        """Remember a term, if forgetting other methods' terms makes room for it.

        A method keeps the terms that it met first: the common and costly ones are among them.
        """
        size = part.size()
        if size > self.room:
            for other in self.used.keys() - {method}:
                self.room += self.used.pop(other, 0)
                self.known.pop(other, None)
        if size <= self.room:
            self.room -= size
            self.used[method] += size
            self.known[method][key] = part


def top_packed(index: Index, parts: list[Packed], worth: Worth, k: int) -> Hits:
    """The k best by the sum of these terms' shares."""
    if index.N <= FEW:
        return top_wide(parts, index.ids, k)
    parts.sort(key=lambda part: len(part.counts))  # the order of distinct()
    weighted = [(part.weight, part.counts) for part in parts]
    scores = {}
    for doc in shortlist(parts, index.N, k):
        score = 0.0
        for weight, counts in weighted:
            if tf := counts.get(doc):
                score += weight * worth(tf, doc)
        scores[doc] = score
    return index.top(scores, k)


@cache
def blank_sheet(n: int) -> int:
    """The float 4096.0 in each of n lanes.

    Its low 52 bits are 0 and count in units of 2**-40, so adding a score's units to them gives the
    float 4096.0 + score. Nothing sorts as fast as floats.
    """
    return int.from_bytes(array("d", [4096.0] * n), sys.byteorder)


def top_wide(parts: list[Packed], ids: Sequence[str], k: int) -> Hits:
    """The k best, read straight from 64-bit lanes. Nothing, if they would overflow."""
    total, most = blank_sheet(n := len(ids)), 0
    for part in parts:
        total += part.lanes
        most += part.most
    if most >= 2**52:
        return []
    sums = array("d", total.to_bytes(8 * n, sys.byteorder)).tolist()
    best = sorted(range(n), key=sums.__getitem__, reverse=True)[:k]  # a lambda is slower
    return [(ids[doc], sums[doc] - 4096.0) for doc in best if sums[doc] > 4096.0]


def shortlist(parts: list[Packed], n: int, k: int) -> list[int]:
    """The documents that may be among the k best. None, if the lanes are of no use."""
    total = most = 0
    for part in parts:
        if part.lanes:
            total = total + part.lanes if total else part.lanes  # adding to 0 would copy them
        if part.lanes or len(part.rare) >= k:  # a rarer term says nothing of the kth score
            most += part.most
    if not total or most >= 2**16:
        return []
    zoom = LEVELS * 256 // most or 1
    raw = bytearray((total * zoom if zoom > 1 else total).to_bytes(2 * n, sys.byteorder))
    lanes, most = memoryview(raw).cast("H"), most * zoom
    for part in parts:
        for doc, units in zip(part.counts, part.rare):
            units = lanes[doc] + units * zoom
            lanes[doc] = units if units < most else most  # min() would take twice as long
    return contenders(raw, most, len(parts) * zoom, k)  # each term is off by less than a unit


def contenders(raw: bytearray, most: int, slack: int, k: int) -> list[int]:
    """The documents in the k highest 16-bit lanes or within `slack` of them, but none at 0.

    Rather than sort every lane, seek their top bytes with `find`, from that of `most` downwards.
    """
    lanes, top_bytes = memoryview(raw).cast("H"), raw[TOP_BYTE::2]
    lane_of = lanes.__getitem__  # as a key for sorting, it is quicker than a lambda
    docs: list[int] = []
    for level in range(most >> 8, 0, -1):
        if level in top_bytes:
            doc = top_bytes.find(level)
            while doc >= 0:
                docs.append(doc)
                doc = top_bytes.find(level, doc + 1)
            if len(docs) >= k:
                docs.sort(key=lane_of, reverse=True)
                if lanes[docs[k - 1]] - slack >= level << 8:
                    break
    else:
        docs = sorted(compress(range(len(lanes)), lanes), key=lane_of, reverse=True)
    least = lanes[docs[:k][-1]] - slack
    return [doc for doc in docs if lanes[doc] >= least]


# ==== The command =================================================================================


def print_hits(folder: str, query: str) -> int:
    """The lecture's command. The status is 0 with hits and 1 with none."""
    posts = load_posts(folder)
    index = Index({slug: text for slug, (_, text) in posts.items()})
    for name, hits in ("TF-IDF", index.tfidf(query, 3)), ("BM25", index.bm25(query, 3)):
        print(name)
        for slug, score in hits:
            print(f"  {score:7.3f}  {printable(posts[slug][0])}")
    return 0 if hits else 1


def main() -> int:
    """Hand over to the full command in beyond/. A lone copy of this file has the lecture's."""
    if os.path.isfile(os.path.dirname(os.path.realpath(__file__)) + "/beyond/command.py"):
        gc.disable()  # importing makes no garbage, and would look for it for 1 ms
        sys.modules.setdefault(__spec__.name if __spec__ else "search", sys.modules[__name__])
        return int(import_module(f"{__package__ or ''}.beyond.command".lstrip(".")).lecture())
    try:
        if len(sys.argv) < 3 or any(regex("--[a-z]|-[kh]$").match(word) for word in sys.argv):
            raise ValueError("give FOLDER QUERY...; the options need beyond/ beside search.py")
        sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
        return print_hits(sys.argv[1], " ".join(sys.argv[2:]))
    except (OSError, ValueError) as error:
        note(f"error: {cause(error)}")
        return 2


if __name__ == "__main__":
    sys.exit(main())
