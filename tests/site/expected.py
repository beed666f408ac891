"""What the Python makes of texts and queries, as JSON for browser/parity.test.mjs.

python3 -m tests.site.expected BUILT_BLOG
"""

from __future__ import annotations

import json
import sys
import unicodedata
from pathlib import Path

import search
from beyond.rank.ranking import PageIndex
from beyond.rank.words import tok_words
from beyond.site.crawl import crawl
from beyond.site.pieces import page_ids

ROOT = Path(__file__).resolve().parents[2]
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


def texts() -> list[str]:
    """The tricky texts, the sample posts, and the shared cases where they are at hand."""
    found = TRICKY + [path.read_text("utf-8") for path in sorted(ROOT.glob("content/*/*.md"))]
    cases = ROOT.parent / "shared" / "cases.json"
    for case in json.loads(cases.read_text("utf-8")) if cases.exists() else []:
        found += [text for text in [*case["files"].values(), *case["args"]] if type(text) is str]
    return found


def rankings(site: Path) -> list[dict[str, object]]:
    """Best's hits for each post's title, and for its first heading."""
    found: list[dict[str, object]] = []
    for lang, entries in crawl(site).languages.items():
        ids = page_ids(entries)  # the script settles ties by these
        best = PageIndex({f"{n:08}{entry.url}": entry.page() for n, entry in zip(ids, entries)})
        for entry in entries:
            for query in [entry.title, *entry.page().headings[:1]]:
                hits = [(name[8:], score) for name, score in best.rank(query)]
                found.append({"lang": lang, "query": query, "hits": hits})
    return found


def main() -> None:
    tokens = {text: tok_words(text) for text in texts()}
    stems = {word: search.stem(word) for words in tokens.values() for word in words}
    chars = [c for c in map(chr, range(0x20000)) if unicodedata.category(c) not in ("Cn", "Cs")]
    tables = {"tokens": tokens, "stems": stems, "folds": {c: search.fold(c) for c in chars}}
    expected = {name: list(table.items()) for name, table in tables.items()}
    print(json.dumps({**expected, "rankings": rankings(Path(sys.argv[1]))}))


if __name__ == "__main__":
    main()
