"""What the Python makes of texts and queries, for browser/parity.test.mjs.

    python3 -m tests.site.expected OUTPUT BUILT_SITE...

It indexes many collections into OUTPUT/parity/, as if each were a language of one site: the built
sites' own languages, and the few pages of each test case. OUTPUT/expected.json has the answers.
"""

from __future__ import annotations

import json
import random
import sys
import unicodedata
from collections.abc import Iterator
from pathlib import Path

import queries
import search
from beyond.rank import filters, wording
from beyond.rank.query import Query
from beyond.rank.ranking import PageIndex, Ranking
from beyond.rank.words import is_run, tok_words
from beyond.site import command, pieces
from beyond.site.article import Article, Section
from beyond.site.crawl import crawl
from beyond.site.rules import MOST_COMPLETIONS, rules
from beyond.text.page import Page, pages
from tests import test_readings

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared" / "cases.json"
SAMPLED = 40  # pages of each language, from whose words queries are made
TRICKY = [
    "getRetries parseURL HTTPServer base64Url utf8mb4 __init__ WM_COPYDATA _ x86_64",
    "C++ c++17 C# F#, a#b abc++ C#é 3.11.7 v1.2.3.4.5 ３.１１ ١.٢",
    "Résumé re\u0301sume\u0301 Bò STRAẞE Straße İstanbul ılık Øl œuf ǅ ﬁne Ÿ",
    "ΟΔΟΣ οδός θάλασσα Ёлка мой مَدْرَسَة إعدادات کتاب لـــم לֶחֶם किताब",
    "秘密鍵 我々 鍵 𠮷野家 ｶﾞｲﾄﾞ か\u3099 コード・レビュー 葛\U000e0100城 〆切 MySQLの接続",
    "락을 퀵정렬 \u1112\u1161\u11ab글 ㄱㅅ 검ㅅ API를 แมวน้ำ ສະບາຍດີ",
    "Acme™ Einstein¹ km² CO₂ ½ №5 ① Ⅳ ㈱ ＡＢＣ＿ｄ 𝐁𝐨𝐥𝐝 a…b “q” it’s ¿qué? 5×3",
    "Queue\u200bReader soft\u00adware \ufeffa a\u00a0b a\u0085b 日\u200b本 \u200b語",
    "👩\u200d💻 x🙂y constructor __proto__ toString",
]
# query -> a page that it has to do with
MORE_CASES = {
    "cta": "a cat",
    "مكتبة": "في المكتبة",
    "Schluessel": "der Schlüssel",
    "versicherung": "eine Haftpflichtversicherung",
    "xeyboard": "a keyboard",
    "りんご": "リンゴを食べる",
    "go-go": "go go go go go",
    '"javascript runs"': "JavaScript runs",
    '"cafe au lait"': "un café au lait",
    '"a 64bit v2 build"': "a 64bit v2 build",
    '"won\'t start"': "it won’t start",
    '"red fox"': "the red and brown fox",
    '"設定API"': "ファイルの設定APIを使う",
    '"설정 파일"': "설정을 파일에",
    '"設定 API"': "環境設定APIを使う",
    '"정렬 숙제"': "퀵정렬 숙제",
    '"의 첫"': "함수의 첫 인자",
    '"힙 정렬"': "힙정렬 숙제",
}

Collection = tuple[str, list[Article], list[str]]  # its name, its pages, and queries for it


def shared_cases() -> list[dict]:
    return json.loads(SHARED.read_text("utf-8")) if SHARED.exists() else []


def texts() -> list[str]:
    """The tricky texts, the sample posts, and the shared cases where they are at hand."""
    found = TRICKY + [path.read_text("utf-8") for path in sorted(ROOT.glob("content/*/*.md"))]
    for case in shared_cases():
        found += [*case["files"].values(), *case.get("args", [])]
    return [text for text in found if isinstance(text, str)]


def as_articles(some: list[Page]) -> list[Article]:
    """Pages as if a site had them."""
    articles = []
    for n, page in enumerate(some):
        lines = page.text.split("\n")
        sections = [
            Section("", "", [line], line if line in page.headings else "") for line in lines
        ]
        steps = [*page.folders, *page.names[:1]]
        articles.append(Article(f"{n}.html", steps, page.title, page.tags, sections))
    return articles


def small_collections() -> Iterator[Collection]:
    """One for each case."""
    cases = [(asked, [*hits, *others]) for asked, hits, others in test_readings.CASES]
    cases += [(asked, [text]) for asked, text in MORE_CASES.items()]
    for n, (asked, texts) in enumerate(cases):
        yield f"case{n}", as_articles(list(map(test_readings.page, [*texts, "filler"]))), [asked]
    words = [word for text in TRICKY for word in text.split()]
    yield "tricky", as_articles([Page("t", text) for text in TRICKY]), TRICKY + words
    for n, case in enumerate(shared_cases()):
        if case["name"].startswith("best:"):
            files = [(name, text) for name, text in case["files"].items() if isinstance(text, str)]
            posts = [next(pages(name[:-3], search.Post(name, text), False)) for name, text in files]
            yield f"shared{n}", as_articles(posts), case["args"]


def slips(page: Page, chance: random.Random) -> list[str]:
    """A page's title and headings, and a few of its words as a reader might type them."""
    words = [word.text for word in wording.split(page.text) if word.matters] * 2 or ["a", "b"]
    at = chance.randrange(len(words) - 1)
    a, b = words[at : at + 2]
    word = chance.choice([word for word in words if len(word) > 3] or words)
    cut = chance.randrange(len(word))
    start, end = word[:cut], word[cut:]
    misspelt = [start + end[1:], start + end[1::-1] + end[2:], start + chance.choice(word) + end]
    compounds = [word for word in words if not is_run(word) and tok_words(word)[1:]] or words
    joined = [
        a + b,
        f"{a}.{misspelt[0]}",
        f"/x/{a}/{b}",
        f"{a}-{b}",
        f"{a}_{b}",
        f"{a} {b}",
        f"{start} {end}",
    ]
    line = chance.choice(page.text.split("\n"))[:200].replace('"', "")
    asked = [page.title, *page.headings[:2], line, chance.choice(compounds), f'"{a} {b}"']
    return [*asked, *misspelt, *joined, word[:5], word[:5] + "*"]


def site_collections(site: Path) -> Iterator[Collection]:
    """One for each language. Definitions are left out, since only a site has them."""
    rows = (ROOT / "tests/bench/typed-queries.tsv").read_text("utf-8").splitlines()
    typed = [row.split("\t")[2] for row in rows[1:]]
    for lang, found in crawl(site).languages.items():
        articles = [
            article._replace(sections=[each._replace(defines=()) for each in article.sections])
            for article in found
        ]
        sample = queries.QUERIES.get(lang, []) + queries.PARAPHRASE.get(lang, [])
        asked, chance = [*typed, *(text for text, _ in sample)], random.Random(1)
        for article in chance.sample(articles, min(SAMPLED, len(articles))):
            asked += slips(article.page(), chance)
        yield f"{site.name}.{lang}".replace("-", ""), articles, list(dict.fromkeys(asked))


def answers(name: str, articles: list[Article], asked: list[str]) -> Iterator[dict[str, object]]:
    """The best ranking's answer to each query."""
    ids = pieces.page_ids(articles)  # the script settles ties by these
    some = [article.page() for article in articles]
    index = PageIndex({str(n): page for n, page in enumerate(some)}).index
    for text in asked:
        query = Query(text)
        ranking = Ranking(index, ids.__getitem__, query)
        completed = [r for word in ranking.words for r in word.readings if r.name == "completed"]
        if any(len(reading.terms[0].forms) > MOST_COMPLETIONS for reading in completed):
            continue  # the script takes only so many
        hits = {d for d in ranking.hits if all(filters.holds(some[d], p) for p in query.phrases)}
        if not hits and query.looks_pasted:
            ranking = Ranking(index, ids.__getitem__, Query.of_words(text))
            hits = ranking.hits
        best = ranking.top(10, hits.__contains__).items()
        unknown = [word for word in ranking.words if word.instead is not None]
        yield {
            "lang": name,
            "query": text,
            "hits": [[articles[doc].url, score, ranking.lacks(doc)] for doc, score in best],
            "total": len(hits),
            "changes": [{"typed": word.typed.text, "searched": word.instead} for word in unknown],
        }


def write_index(folder: Path, collections: list[Collection]) -> None:
    made: dict[str, bytes] = {}
    firsts = {name: pieces.add_language(articles, made) for name, articles, _ in collections}
    (folder / "pieces").mkdir(parents=True, exist_ok=True)
    for name, data in made.items():
        (folder / "pieces" / f"{name}.json").write_bytes(data)
    site = {"format": command.FORMAT, "languages": firsts, "rules": rules()}
    (folder / "index.json").write_text(json.dumps(site))
    (folder / "search.js").write_text(command.script(), "utf-8")


def main() -> None:
    output, *sites = map(Path, sys.argv[1:])
    collections = [*small_collections(), *(each for s in sites for each in site_collections(s))]
    write_index(output / "parity" / "bm25lab", collections)
    tokens = {text: tok_words(text) for text in texts()}
    stems = {word: search.stem(word) for words in tokens.values() for word in words}
    chars = [c for c in map(chr, range(0x20000)) if unicodedata.category(c) not in ("Cn", "Cs")]
    tables = {"tokens": tokens, "stems": stems, "folds": {c: search.fold(c) for c in chars}}
    expected = {name: list(table.items()) for name, table in tables.items()}
    found = [answer for collection in collections for answer in answers(*collection)]
    (output / "expected.json").write_text(json.dumps({**expected, "answers": found}))


if __name__ == "__main__":
    main()
