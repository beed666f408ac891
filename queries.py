"""Make a file of labelled queries: draft it from the links between your posts, or type them in.

    python3 queries.py ~/notes -o my-queries.tsv
    python3 queries.py ~/notes --label my-queries.tsv

This file is the lecture's list of queries for the sample blog. Reading, drafting and labelling
your own are in beyond/measure.
"""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING or not __package__:
    from beyond import terminal
    from beyond.measure import labelling, sources
    from beyond.measure.collection import Collection
    from beyond.measure.links import drafting
else:
    from .beyond import terminal
    from .beyond.measure import labelling, sources
    from .beyond.measure.links import drafting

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


# ---- Any queries ---------------------------------------------------------------------------------


def load_source(
    source: str, query_file: str | None = None, exclude: Sequence[str] = (), passages: bool = False
) -> list[Collection]:
    """The documents and queries that a command's SOURCE and --queries stand for."""
    sample = {"labelled": QUERIES, "paraphrase": PARAPHRASE}
    return sources.load(source, query_file, exclude, passages, sample)


@terminal.command
def main() -> int:
    parser = terminal.Parser(__doc__)
    parser.add_argument("folder", help="a folder of Markdown files")
    sources.add_exclude(parser)
    parser.add_argument("--site", default="", metavar="URL", help="where the folder is published")
    add = parser.add_mutually_exclusive_group().add_argument
    add("-o", "--output", metavar="FILE", help="write the draft to a new file, in UTF-8")
    add("--label", metavar="FILE", help="type queries, pick their answers, and add them to FILE")
    args = parser.parse_args()
    if args.label:
        labelling.label(args.folder, args.exclude, args.label)
        return 0
    return drafting.draft(args.folder, args.exclude, args.site, args.output)


if __name__ == "__main__":
    sys.exit(main())
