"""Draft a file of labelled queries from the links between a folder's posts.

    python3 queries.py ~/notes > my-queries.tsv

This module holds every source of labelled queries: the sample blog's, a user's table, a collection
in the BEIR layout, and a folder's links. `load_source` gives them all one shape.
"""

from __future__ import annotations

import csv
import html
import io
import json
import os
import posixpath
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from hashlib import sha256
from math import inf
from typing import TYPE_CHECKING, Any
from unicodedata import normalize
from urllib.parse import unquote

if TYPE_CHECKING or not __package__:
    import search
else:
    from . import search

# ---- The sample blog's queries: (query, slug of the right post) ----------------------------------
# They were written after the posts and before any score was seen. Never edit one to move a figure.

# Written while looking at the titles.
QUERIES: dict[str, list[tuple[str, str]]] = {
    "en": [
        # The lecture's
        (
            "mysql error 1226 too many connections per hour",
            "mysql-max-connections-per-hour-shared-hosting",
        ),
        ("quicksort stack overflow on sorted input", "algorithm-sorting"),
        ("CS8509 switch expression not exhaustive", "csharp-if-else-switch"),
        ("WM_COPYDATA send a string to another process", "winapi-sendmessage"),
        # Model-labelled
        ("php 7.4 to 8 breaking changes", "php-8-upgrade-breaking-changes"),
        ("pdo prepared statement example", "php-pdo-prepared-statements"),
        ("cron job not running but script works manually", "cron-job-not-running"),
        ("php cors preflight OPTIONS request", "cors-preflight-php-api"),
        ("block xmlrpc.php brute force", "wordpress-xmlrpc-brute-force"),
        ("flutter setState called after dispose", "flutter-setstate-after-dispose"),
        ("privacy policy for mobile app", "app-privacy-policy-page"),
        ("c# interface vs abstract class", "csharp-interfaces-abstract-classes"),
        ("when to use StringBuilder", "csharp-strings-stringbuilder"),
        ("winforms minimize to system tray", "winforms-notifyicon-tray"),
        ("c# pinvoke DllImport", "winapi-pinvoke-basics"),
        ("regex negative lookahead", "regex-lookaround"),
        ("regex capture groups", "regex-subexpression"),
        ("dijkstra c++ priority queue", "algorithm-dijkstra"),
        ("knapsack dp", "algorithm-dynamic-programming"),
        ("hash table implementation in c", "data-structure-hash-table"),
    ],
    "ja": [
        # The lecture's
        ("MySQL 1226 エラー 接続回数", "mysql-max-connections-per-hour-shared-hosting"),
        ("クイックソート スタックオーバーフロー", "algorithm-sorting"),
        ("WinForms 多重起動 防止", "winforms-single-instance-form"),
        ("ヨセフス問題", "data-structure-circular-linked-list"),
        ("後方参照", "regex-backreferences"),
        # Model-labelled
        ("MySQL 絵文字 保存できない", "mysql-utf8mb4-emoji"),
        ("mysqldump バックアップ リストア 手順", "mysqldump-backup-restore"),
        ("PDO IN句 プレースホルダ", "php-pdo-prepared-statements"),
        ("cron 動かない 原因", "cron-job-not-running"),
        ("htaccess 常時SSL化 リダイレクト", "https-migration-htaccess-redirect"),
        ("アプリ 強制アップデート 実装", "app-force-update-version-check"),
        ("PHPでプッシュ通知を予約送信", "fcm-scheduled-push-php-cron"),
        ("C# 値型 参照型 違い", "csharp-value-reference-types"),
        ("抽象クラスとインターフェースの違い", "csharp-interfaces-abstract-classes"),
        ("C# タスクトレイ 常駐", "winforms-notifyicon-tray"),
        ("DataGridView バインド 反映されない", "winforms-datagridview-binding"),
        ("正規表現 先読み 後読み", "regex-lookaround"),
        ("ナップサック問題 DP", "algorithm-dynamic-programming"),
        ("迷路 最短経路 幅優先探索", "algorithm-bfs"),
        ("ハッシュテーブル C言語 実装", "data-structure-hash-table"),
    ],
    "ko": [
        # Model-labelled
        ("mysql 이모지 저장 오류", "mysql-utf8mb4-emoji"),
        ("느린 쿼리 실행계획 인덱스", "mysql-slow-query-explain-index"),
        ("mysqldump 백업 복원", "mysqldump-backup-restore"),
        ("크론탭 실행 안됨", "cron-job-not-running"),
        ("php cors 에러 해결", "cors-preflight-php-api"),
        ("htaccess https 리다이렉트 설정", "https-migration-htaccess-redirect"),
        ("애드몹 app-ads.txt 인식 안됨", "admob-app-ads-txt"),
        ("fcm 예약 푸시 보내기", "fcm-scheduled-push-php-cron"),
        ("앱 강제업데이트 구현", "app-force-update-version-check"),
        ("c# 값타입 참조타입 차이", "csharp-value-reference-types"),
        ("c# 추상클래스 인터페이스 차이", "csharp-interfaces-abstract-classes"),
        ("윈폼 중복 실행 방지", "winforms-single-instance-form"),
        ("전역 단축키 등록", "winapi-registerhotkey"),
        ("c# 폼 간 데이터 전달", "winforms-pass-data-between-forms"),
        ("정규식 전방탐색 후방탐색", "regex-lookaround"),
        ("정규표현식 문자열 치환", "regex-replace"),
        ("bfs 미로 최단거리", "algorithm-bfs"),
        ("배낭 문제 dp", "algorithm-dynamic-programming"),
        ("c언어 해시테이블 구현", "data-structure-hash-table"),
        ("원형 큐 구현", "data-structure-queue"),
    ],
}

# The symptom, without the title's words.
PARAPHRASE: dict[str, list[tuple[str, str]]] = {
    "en": [
        # The lecture's
        (
            "database refuses logins after too many in an hour",
            "mysql-max-connections-per-hour-shared-hosting",
        ),
        (
            "mobile apps keep getting stale data after a deploy",
            "cdn-caches-api-responses-and-redirects",
        ),
        ("keep only one copy of my desktop program running", "winforms-single-instance-form"),
        # Model-labelled
        (
            "saving a comment with a smiley face turns it into ???? in the database",
            "mysql-utf8mb4-emoji",
        ),
        (
            "visitors still see the old stylesheet after I deploy until they hard refresh",
            "cdn-cache-busting-static-assets",
        ),
        (
            "make people on an old release of my app install the new one before they can continue",
            "app-force-update-version-check",
        ),
        (
            "my desktop program looks fuzzy and the text is cut off on a 4K laptop",
            "winforms-high-dpi",
        ),
        (
            "pattern match hangs at 100% cpu on certain long strings",
            "regex-catastrophic-backtracking",
        ),
    ],
    "ja": [
        # The lecture's
        ("1時間 DBに繋がらない", "mysql-max-connections-per-hour-shared-hosting"),
        ("アプリに古いデータが返る", "cdn-caches-api-responses-and-redirects"),
        ("アプリが二重に立ち上がる", "winforms-single-instance-form"),
        ("https移行後 送信データが消える", "dart-http-post-redirect-not-followed"),
        # Model-labelled
        (
            "ログイン中に重い処理を走らせると、終わるまで同じサイトの別タブも開かない",
            "php-session-lock",
        ),
        (
            "CSSを直してアップしたのに、見に来た人には前のデザインのまま表示される",
            "cdn-cache-busting-static-assets",
        ),
        (
            "ほかのソフトを使っている最中でも、ショートカットで自作ツールを呼び出したい",
            "winapi-registerhotkey",
        ),
        (
            "長い入力をパターンでチェックするとCPUが100%になって固まる",
            "regex-catastrophic-backtracking",
        ),
    ],
    "ko": [
        # Model-labelled
        (
            "웹호스팅 사이트가 매시간 한동안 DB 접속이 막혔다가 저절로 풀려요",
            "mysql-max-connections-per-hour-shared-hosting",
        ),
        ("두 송금이 서로 끝나기를 기다리다가 한쪽이 취소돼요", "mysql-deadlock-retry"),
        (
            "사이트 자물쇠 표시가 사라지고 유효 기간이 지났다는 경고가 떠요",
            "lets-encrypt-renewal-fails",
        ),
        (
            "스토어에 올리려는데 사용자 데이터를 어떻게 쓰는지 안내하는 문서 주소를 내래요",
            "app-privacy-policy-page",
        ),
        (
            "방금 저장한 파일을 다시 열면 다른 데서 쓰고 있다고 안 열려요",
            "csharp-idisposable-using",
        ),
        ("4K 모니터에서 내 프로그램 글씨가 뿌옇게 번져 보여요", "winforms-high-dpi"),
        (
            "입력값 형식 검사에 긴 글을 넣으면 CPU가 치솟고 서버가 먹통이 돼요",
            "regex-catastrophic-backtracking",
        ),
        ("길마다 걸리는 시간이 다를 때 제일 빨리 가는 길을 찾고 싶어요", "algorithm-dijkstra"),
    ],
}


# ---- One shape for labelled queries --------------------------------------------------------------

DEFAULT_SET = "queries"


@dataclass
class Query:
    text: str
    set: str = DEFAULT_SET
    grades: dict[str, int] = field(default_factory=dict)  # document id -> grade; above 0 is right
    id: str = ""

    def __post_init__(self) -> None:
        # Named by its content, so that a run still fits after the query file is edited or sorted.
        self.id = self.id or "q" + sha256(ascii((self.set, self.text)).encode()).hexdigest()[:12]


@dataclass
class Collection:
    name: str
    docs: dict[str, str]  # id -> text, whose first line is the title
    queries: list[Query]

    def sets(self) -> dict[str, list[Query]]:
        """The queries by set, in the order of their first mention."""
        sets = defaultdict(list)
        for query in self.queries:
            sets[query.set].append(query)
        return dict(sets)


class Names:
    """Finds documents by what people call them: an id, a path, or the end of either."""

    def __init__(self, ids: Iterable[str], files: dict[str, str], folder: str = "") -> None:
        self.folder, self.exact = folder, {name: name for name in ids}
        self.exact |= {normalize("NFC", files[slug]): slug for slug in self.exact if slug in files}
        self.whole: dict[str, set[str]] = defaultdict(set)  # these two ignore letter case
        self.ending: dict[str, set[str]] = defaultdict(set)
        for name, slug in self.exact.items():
            self.whole[name.casefold()].add(slug)
            parts = name.casefold().split("/")
            for start in range(1, len(parts)):
                self.ending["/".join(parts[start:])].add(slug)

    def find(self, name: str) -> list[str]:
        """The ids that the name could mean."""
        name = normalize("NFC", name)
        path = re.sub(r"^(?:\.?/)+|/$|:\d+$", "", name.replace("\\", "/"))  # as search.py prints it
        spellings = [name, path]
        if self.folder and os.path.isfile(full := re.sub(r":\d+$", "", name)):
            spellings.append(os.path.relpath(full, self.folder).replace(os.sep, "/"))
        for spelling in spellings:
            if spelling in self.exact:
                return [self.exact[spelling]]
        return sorted(self.whole.get(path.casefold()) or self.ending.get(path.casefold(), set()))

    def one(self, name: str) -> str:
        """The id that the name means. Raises ValueError with the nearest, or with the choices."""
        found = self.find(name)
        if len(found) > 1:
            raise ValueError(f"{name!r} could be {' or '.join(found[:5])}; give more of its path")
        if not found:
            [close] = get_close_matches(name.casefold(), [*self.whole, *self.ending], n=1, cutoff=0)
            nearest = min(self.whole.get(close) or self.ending[close])
            raise ValueError(f"no document is called {name!r}; the nearest id is {nearest!r}")
        return found[0]


def load_folder(folder: str) -> tuple[dict[str, str], dict[str, str]]:
    """A Markdown folder's {id: text} and {id: path}, from one walk."""
    files = search.name_files(search.find_files(folder))
    return search.load_texts(folder, files), files


# ---- The user's query file -----------------------------------------------------------------------

COLUMNS = {  # what a header may call each column
    "query": "(search.?)?(query|queries|terms?)|search|question|クエリ|質問|쿼리|질문|검색어",
    "answer": "((expected|right|correct|relevant).?)?(answers?|slug|doc(ument)?(.?id)?|path|file"
    "|post|page)|expected|target|id|正解|回答|정답",
    "grade": "grade|relevance|relevant|rating|label|score",
    "set": "set|group",
}
FORMULA = "=+-@"  # a spreadsheet runs a cell that starts with one of these, unless ' comes first
EXAMPLE = "query<TAB>answer, then rows like: reset my password<TAB>account/passwords.md"
Row = tuple[int, list[str]]  # line number, cells


def split_rows(text: str, separator: str) -> list[Row]:
    """The rows that are not empty. Quotes are a spreadsheet's if they can be, or else text."""
    rows: list[Row] = []
    lines, at = io.StringIO(text).readlines(), 0
    while at < len(lines):
        rest = (lines[i] for i in range(at, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            cells = next(reader)
        except csv.Error:
            cells = []
        used = reader.line_num
        if not cells or any(separator in cell.partition("\n")[0] for cell in cells if "\n" in cell):
            # Typed by hand: a stray quote must not swallow the next row.
            cells = [re.sub(r'^"([^"]*)"$', r"\1", c.strip()) for c in lines[at].split(separator)]
            used = 1
        cells = [cell.strip().replace("\n", " ") for cell in cells]
        if any(cells):
            rows.append((at + 1, cells))
        at += used
    return rows


def header_of(cells: list[str]) -> dict[str, int]:
    """{column: position} if this row is a header."""
    header = {}
    for column, names in COLUMNS.items():
        found = [i for i, cell in enumerate(cells) if re.fullmatch(f"(?i)#? ?(?:{names})", cell)]
        if found:
            header[column] = min(
                found, key=lambda i: (cells[i].lower() != column, len(cells[i]) < 3)
            )
    return header if {"query", "answer"} <= header.keys() else {}


def is_remark(cells: list[str]) -> bool:
    """Is this row a comment, a spreadsheet's hint, or the rule or fence of a Markdown table?"""
    return bool(re.fullmatch(r"#[^\t]*|# .*|sep=|[-:\t]+|```\w*", "\t".join(cells)))


def record_of(cells: list[str], header: list[str], names: Names) -> dict[str, str]:
    """A row's cells by column. Without a header: query, answer, then a grade, a set or both."""
    columns = header_of(header)
    if header and "" not in header[: max(columns.values())] and len(cells) > len(header):
        cells = list(filter(None, cells))  # lined up with extra tabs
    if header:
        if any(cells[len(header) :]):
            raise ValueError(
                "more cells than the header has; quote a query that holds the separator"
            )
        return {column: cells[i] for column, i in columns.items() if i < len(cells)}
    cells = list(filter(None, cells))
    record = dict(zip(["query", "answer"], cells))
    for cell in cells[2:]:
        column = "grade" if re.fullmatch(r"-?[\d.,]+", cell) else "set"
        if column in record or (column == "set" and names.find(cell)):
            raise ValueError(f"what is {cell!r}? Give each answer its own row, or add a header")
        record[column] = cell
    return record


def grade_of(cell: str) -> int:
    """A grade, also as a spreadsheet writes it: 2, 2.0 or 2,00."""
    with suppress(ValueError):
        if (grade := float(cell.replace(",", "."))).is_integer() and grade >= 0:
            return int(grade)
    raise ValueError(f"the grade {cell!r} should be a whole number, 0 or more")


def add_label(queries: dict[tuple[str, str], Query], record: dict[str, str], names: Names) -> None:
    """Add one row to the queries so far. Rows with the same set and query are one query."""
    text = " ".join(normalize("NFC", record.get("query", "")).split())
    if not text or not record.get("answer"):
        raise ValueError(f"a row needs a query and an answer ({EXAMPLE})")
    answer, grade = names.one(record["answer"]), grade_of(record.get("grade") or "1")
    group = normalize("NFKC", record.get("set", "")).rstrip(".。")
    query = Query(re.sub(f"^'(?=[{re.escape(FORMULA)}])", "", text), group or DEFAULT_SET)
    query = queries.setdefault((query.set.casefold(), query.text.casefold()), query)
    if query.grades.setdefault(answer, grade) != grade:
        raise ValueError(f"{answer!r} has another grade for this query above; keep one of the two")


def table_rows(text: str, names: Names) -> list[Row]:
    """The rows by whichever separator yields a header, or else most answers, or else most cells."""

    def sense(rows: list[Row]) -> tuple[bool, int, int]:
        sample = [cells for _, cells in rows[:200] if len(cells) > 1]
        answers = sum(any(map(names.find, cells)) for cells in sample)
        return any(map(header_of, sample)), answers, len(sample)

    rows = max((split_rows(text, separator) for separator in "\t,;|"), key=sense)
    found = [[bool(names.find(cell)) for cell in cells[:2]] for _, cells in rows]
    if found[1:] and all(row == [True, False] for row in found):  # the answers come first
        return [(line, [cells[1], cells[0], *cells[2:]]) for line, cells in rows]
    return rows


def read_queries(path: str, names: Names) -> list[Query]:
    """The queries in a table, as people type or save it. docs/measuring.md gives the format."""
    rows = table_rows(search.read_text(path), names)
    first_label = next((line for line, cells in rows if any(map(names.find, cells[1:]))), inf)
    headers = (row for row in rows if row[0] <= first_label and header_of(row[1]))
    header_line, header = next(headers, (0, []))
    if unused := [c for i, c in enumerate(header) if c and i not in header_of(header).values()]:
        if any(re.match("(?i)answer", cell) for cell in unused):
            raise ValueError(
                f"{path}, line {header_line}: give each answer its own row, not column"
            )
        search.note(f"{path}: not using the columns {', '.join(unused)}")
    queries: dict[tuple[str, str], Query] = {}
    for line, cells in rows:
        filled = list(filter(None, cells))
        has_answer = any(map(names.find, filled[1:]))
        if cells == header or not has_answer and (line < header_line or is_remark(filled)):
            continue
        if filled[0].startswith("# ") or (len(filled) == 1 and not header and not queries):
            search.note(f"{path}, line {line}: read as a comment or a title, not as a query")
            continue
        try:
            add_label(queries, record_of(cells, header, names), names)
        except ValueError as error:
            hint = "" if queries or header else " (a header names the columns query and answer)"
            raise ValueError(f"{path}, line {line}: {error}{hint}") from None
    if not queries:
        raise ValueError(f"{path}: no queries; write a table with the header {EXAMPLE}")
    spelt = {query.set.casefold(): query.set for query in reversed(queries.values())}
    if not header and list(spelt) != [DEFAULT_SET]:
        search.note(f"{path} has no header, so words after an answer are read as the name of a set")
    return [Query(q.text, spelt[q.set.casefold()], q.grades) for q in queries.values()]


# ---- Collections in the BEIR layout --------------------------------------------------------------


def numbered_lines(path: str) -> Iterator[tuple[int, str]]:
    """A file's lines that are not blank, with their numbers."""
    return (row for row in enumerate(search.read_text(path).split("\n"), 1) if row[1].strip())


def read_records(path: str) -> dict[str, dict[str, Any]]:
    """{_id: object} from a file with one JSON object on each line."""
    records: dict[str, dict[str, Any]] = {}
    for number, line in numbered_lines(path):
        try:
            record = json.loads(line)
            name, record["text"] = str(record["_id"]), record["text"] + ""
        except (ValueError, KeyError, TypeError):
            raise ValueError(f"{path}, line {number}: should be JSON with _id and text") from None
        if records.setdefault(name, record) is not record:
            raise ValueError(f"{path}, line {number}: the _id {name!r} is used twice; keep one")
    if not records:
        raise ValueError(f"{path} is empty: it should hold a JSON object on each line")
    return records


def read_beir_queries(folder: str, docs: dict[str, str]) -> list[Query]:
    """The queries that qrels/test.tsv labels."""
    records = read_records(os.path.join(folder, "queries.jsonl"))
    if not os.path.exists(path := os.path.join(folder, "qrels", "test.tsv")):
        raise ValueError(f"{path} is missing; copy the split that you want to that name")
    queries: dict[str, Query] = {}
    for row, (number, line) in enumerate(numbered_lines(path)):
        name, *rest = map(str.strip, line.strip().split("\t"))
        if row == 0 and name not in records and not re.search(r"\d\s*$", line):
            continue  # the header
        if len(rest) != 2 or name not in records or not re.fullmatch(r"-?\d+", rest[1]):
            problem = "should be a query's _id, a document's _id and a grade, with tabs between"
            raise ValueError(f"{path}, line {number}: {problem}")
        group = str(records[name].get("set", "test"))
        query = queries.setdefault(name, Query(records[name]["text"], group, id=name))
        query.grades[rest[0]] = int(rest[1])
    if not queries:
        raise ValueError(f"{path} labels no query; add rows, or give --queries FILE")
    if lost := {doc for query in queries.values() for doc in query.grades} - docs.keys():
        search.note(
            f"{path}: {len(lost)} labelled ids are not in the corpus, such as {min(lost)!r}"
        )
    return list(queries.values())


# ---- Any source ----------------------------------------------------------------------------------

SOURCE_HELP = "content, content/ja, a Markdown folder (with --queries), or a BEIR collection"
QUERIES_HELP = "your own table of queries and answers; queries.py drafts one"


def sample_blog(folder: str, language: str) -> Collection:
    """One language of the sample blog, or of the lecture's, with the queries above."""
    docs, queries = search.load_texts(folder), []
    for group, pairs in ("labelled", QUERIES[language]), ("paraphrase", PARAPHRASE[language]):
        for text, slug in pairs:
            if slug not in docs:
                raise ValueError(
                    f"give --queries FILE, which queries.py can draft: {folder} is not the "
                    f"sample blog, since it has no post {slug!r}"
                )
            queries.append(Query(text, group, {slug: 1}))
    return Collection(language, docs, queries)


def load_source(source: str, query_file: str | None = None) -> list[Collection]:
    """The collections that a command's SOURCE and --queries stand for."""
    name, entries = os.path.basename(os.path.abspath(source)), os.listdir(source)
    if "corpus.jsonl" in entries:
        records = read_records(os.path.join(source, "corpus.jsonl"))
        docs = {key: f"{doc.get('title') or ''}\n{doc['text']}" for key, doc in records.items()}
        if query_file:
            return [Collection(name, docs, read_queries(query_file, Names(docs, {})))]
        return [Collection(name, docs, read_beir_queries(source, docs))]
    if query_file:
        docs, files = load_folder(source)
        return [Collection(name, docs, read_queries(query_file, Names(docs, files, source)))]
    if languages := [language for language in QUERIES if language in entries]:
        return [sample_blog(os.path.join(source, language), language) for language in languages]
    if name in QUERIES:
        return [sample_blog(source, name)]
    raise ValueError(f"no queries for {source}: give --queries FILE, which queries.py can draft")


# ---- Drafting queries from links -----------------------------------------------------------------

LINK = re.compile(
    rf"(?m){search.FENCE}|`[^`\n]+`|<!--[^>]{{0,2000}}-->"  # code and comments hold no links
    r"|(?P<image>!?)(?:\[\[(?P<page>[^\[\]|\n]+?)(?:\\?\|(?P<alias>[^\[\]\n]+))?\]\]"
    r"|\[(?P<text>[^\[\]]{1,300})\]"
    r"(?:\(\s*(?P<url><[^<>\n]+>|(?:[^\s()]|\([^\s()]*\)){1,500})|\[(?P<label>[^\[\]]*)\]|(?!:)))"
)
TEMPLATE = re.compile(  # Hugo's and Jekyll's ways to write a link's target
    r"""\{[{%][<%]? *(?:ref|relref|link|post_url) +"?([^\s"{}%>]+)"? *[>%]?[}%]\}"""
    r"|\{\{ *site\.(?:base)?url *\}\}"
)
DEFINITION = re.compile(r"(?m)^ {0,3}\[([^\[\]\n]+)\]:[ \t]*(<[^<>\n]+>|\S+)")
VAGUE = re.compile(  # link texts that say nothing of their target
    r"(?:(?:(?:click|see|read|learn|find|out|more|about|here|there|this|that|it|the|a|link|page"
    r"|post|article|guide|section|docs|documentation|details|next|previous|back|above|below"
    r"|\d{1,2})\b"
    r"|こちら(?:の記事|のページ)?|ここ|この(?:記事|ページ)|詳細は?|詳しくは|リンク|次へ|前へ"
    r"|여기[를서]?|이곳|이|글|문서|페이지|링크|자세히|보기|더|다음|이전) ?)*"
)
MOST_TARGETS = 3  # a text that leads to more pages than this is as vague as "here"


def links(body: str) -> Iterator[tuple[str, str, bool]]:
    """(text, target, is it a wiki link?) for each link in a post."""
    body = TEMPLATE.sub(r"\1", body)
    defined = {label.casefold(): url for label, url in DEFINITION.findall(body)}
    for link in LINK.finditer(body):
        if link["page"] and not link["image"]:
            page = link["page"].partition("#")[0].strip()
            yield link["alias"] or posixpath.basename(page), page, True
        elif link["text"] and not link["image"]:
            url = link["url"] or defined.get((link["label"] or link["text"]).casefold(), "")
            if not re.match(r"[a-zA-Z][\w+.-]*:|//", url := url.strip("<>")):
                yield link["text"], normalize("NFC", unquote(re.split("[#?]", url)[0])), False


def page_at(path: str, names: Names) -> str:
    """The post at a path or at its published address, or ""."""
    path = posixpath.normpath(path)
    bare = re.sub(r"\.html?$", "", path)
    for name in path, bare, *(f"{bare}/{index}" for index in ("index", "_index", "readme")):
        name = name.removeprefix("./")
        if found := names.exact.get(name) or min(names.whole.get(name.casefold(), [""])):
            return found
    return ""


def site_root(urls: Iterable[str], names: Names) -> str:
    """Where the folder is published, such as /en/ or /blog/: the root that most links agree on."""
    votes = Counter(
        url[: slash.end()]
        for url in set(urls)
        for slash in re.finditer("/(?=.)", url)
        if page_at(url[slash.end() :], names)
    )
    return min(votes, key=lambda root: (-votes[root], root), default="/")


def target_of(slug: str, url: str, is_wiki: bool, root: str, names: Names) -> str:
    """The post that a link in the post `slug` leads to, or ""."""
    if url.startswith("/"):
        return page_at(url.removeprefix(root).lstrip("/"), names)
    # Beside the file; or else from the top of a wiki, or from a page published as a folder.
    target = page_at(f"{slug}/../{url}", names) or page_at(
        url if is_wiki else f"{slug}/{url}", names
    )
    choices = [target] if target else names.find(url)  # Obsidian and Hugo go by a unique name
    return choices[0] if len(choices) == 1 else ""


def plain_text(markdown: str) -> str:
    """A link's text as a reader sees it."""
    markup = r"`|\*\*|^\*(?=.*\*$)|(?<=[^`])\*$|\\(?=\W)|</?(?:b|i|em|strong|code)>|^# "
    return " ".join(search.printable(html.unescape(re.sub(markup, "", markdown))).split())


def draft_queries(folder: str) -> list[tuple[str, str]]:
    """(a link's text, the post it leads to), for the links between a folder's posts."""
    docs, files = load_folder(folder)
    names = Names(docs, files)
    found = [(slug, *link) for slug, text in docs.items() for link in links(text) if link[1]]
    root = site_root((url for _, _, url, _ in found if url.startswith("/")), names)
    targets: dict[str, dict[str, str]] = defaultdict(dict)  # folded text -> {target: text}
    lost = []
    for slug, text, url, is_wiki in found:
        target, text = target_of(slug, url, is_wiki, root, names), plain_text(text)
        if not target:
            lost.append(url)
        elif target != slug and not VAGUE.fullmatch(" ".join(search.fold(text).split()[:12])):
            targets[text.casefold()].setdefault(target, text)
    if lost:
        search.note(f"{len(lost):,} links lead to no post's file, such as {lost[0]}")
    return [
        (next(iter(texts.values())), target)
        for texts in targets.values()
        if len(texts) <= MOST_TARGETS
        for target in texts
    ]


@search.command
def main() -> int:
    parser = search.Parser(__doc__)
    parser.add_argument("folder", help="a folder of Markdown files")
    folder = parser.parse_args().folder
    rows = draft_queries(folder)
    if not rows:
        search.note(f"no links between the posts in {folder}; write the file yourself: {EXAMPLE}")
        return 1
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # as it is read back
    table = csv.writer(sys.stdout, delimiter="\t", lineterminator="\n")
    table.writerow(["query", "answer"])
    for text, target in rows:
        safe_target = "./" * (target[0] in FORMULA) + search.printable(target)
        table.writerow(["'" * (text[0] in FORMULA) + text, safe_target])
    search.note(
        f"{len({text for text, _ in rows}):,} queries from the links in {folder}. Link texts lean "
        "on their target's words, so add queries that readers really typed."
    )
    return 0


if __name__ == "__main__":
    sys.exit(main())
