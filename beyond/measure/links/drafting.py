"""Draft labelled queries from links: a link's text is a query, and its target is the answer."""

from __future__ import annotations

import os
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence

from ... import search, terminal
from ...text import files
from ..collection import LabelledQuery
from ..formats.query_file import EXAMPLE, query_cell
from ..formats.table import join_row
from ..names import name_cell
from .link_map import LinkMap, PostLink

SET = "links"
MOST_TARGETS = 3  # a text that leads to more pages than this is as vague as "here"
VAGUE_WORDS = {
    *"click see read learn find out more about here there this that it the a in of".split(),
    *"link page post article guide section chapter docs documentation details".split(),
    *"next previous last earlier later back above below".split(),
    *"여기 여기를 여기서 이곳 이 글 문서 페이지 링크 자세히 보기 더 더보기 다음 이전".split(),
}
VAGUE_JAPANESE = "こちら|ここ|[こ前次]?の(記事|ページ|章)|詳細は?|詳しくは|リンク|次へ|前へ"
NUMBERED = (  # Chapter 3, Figure 4-2, Appendix B, Part II, 第3章, 3장
    r"\b(chapter|ch|section|part|appendix|figure|fig|table|listing|step|lesson)s? "
    r"(\d+|[a-z]|[ivx]+|one|two|three|four|five)\b|[第제]? ?\d+ ?[章節回장절편]|付録 ?[a-z]"
)
NOT_A_PAGE = r"(?i)\.(png|jpe?g|gif|svg|webp|avif|pdf|zip|gz|mp[34]|css|js|json|xml|txt|csv)$"


def is_vague(text: str) -> bool:
    """Does this text say nothing of its target? An address, "here" and "Chapter 3" don't."""
    if re.fullmatch(r"https?://\S+", text):
        return True
    words = re.sub(f"{NUMBERED}|{VAGUE_JAPANESE}", " ", " ".join(search.fold(text[:300]).split()))
    return all(word in VAGUE_WORDS or word.isdigit() and len(word) < 3 for word in words.split())


def note_other_hosts(site: LinkMap, links: list[PostLink]) -> None:
    """If most links to another host would lead to our posts, it may be the site's own."""
    paths = sorted({(link.host, link.path) for link in links if link.path.strip("/")})
    linked = Counter(host for host, _ in paths)
    matching = Counter(host for host, path in paths if site.at_absolute(path))
    for host, count in matching.most_common(1):
        if 2 * count > linked[host]:
            terminal.note(f"links to {host} were left out; if that is this site, add --site {host}")


def followed(site: LinkMap) -> list[tuple[PostLink, str]]:
    """(link, target) for the links between posts, with a note on those that lead nowhere."""
    links = [link for link in site.links if link.path]
    found = [(link, site.target(link)) for link in links if link.host in site.hosts]
    lost = [k.path for k, target in found if not (target or re.search(NOT_A_PAGE, k.path))]
    if lost := [path for path in lost if path != "/"]:
        terminal.note(f"{len(lost):,} links lead to no post in this folder, such as {lost[0]}")
    if site.hosts == {""}:
        note_other_hosts(site, [link for link in links if link.host])
    return [(link, target) for link, target in found if target and target != link.source]


def draft_queries(folder: str, exclude: Sequence[str] = (), url: str = "") -> list[LabelledQuery]:
    """A query for each telling text of a link between a folder's posts."""
    site = LinkMap(folder, search.name_files(files.find(folder, exclude).paths), url)
    if not site.pages:
        raise files.no_posts(folder)
    alike: dict[str, list[tuple[str, str, str]]] = defaultdict(list)  # (text, target, source)
    for link, target in followed(site):
        text = " ".join(search.normal("NFC", terminal.printable(link.text)).split())
        alike[text.casefold()].append((text, target, link.source))
    queries = []
    for links in alike.values():
        texts, targets, sources = zip(*links)
        if not is_vague(texts[0]) and len(set(targets)) <= MOST_TARGETS:
            queries.append(
                LabelledQuery(texts[0], SET, dict.fromkeys(targets, 1), "", frozenset(sources))
            )
    return queries


def as_table(queries: list[LabelledQuery]) -> str:
    """The query file, with a row for each answer."""
    lines = [join_row(["query", "answer", "set", "linked_from"])]
    for query in queries:
        linking = " | ".join(map(name_cell, sorted(query.barred)))
        for answer in query.grades:
            lines.append(join_row([query_cell(query.text), name_cell(answer), query.set, linking]))
    return "".join(lines)


def save(path: str, table: str) -> None:
    """Write a new file. One with anything else in it may hold the user's own labels."""
    data = table.encode("utf-8", "backslashreplace")
    if os.path.isfile(path):
        with open(path, "rb") as file:
            if file.read(len(data) + 1) not in (b"", data):
                raise ValueError(f"{path} exists and is not this draft; give another name")
    with open(path, "wb") as output:
        output.write(data)


def draft(folder: str, exclude: Sequence[str], url: str, path: str | None) -> int:
    """Write the draft to a file or to standard output. The status is 1 if there are no links."""
    if not (queries := draft_queries(folder, exclude, url)):
        terminal.note(
            f"no links between the posts in {folder}; label queries with --label FILE, "
            f"or write the file yourself: {EXAMPLE}"
        )
        return 1
    if path:
        save(path, as_table(queries))
    else:
        sys.stdout.write(as_table(queries))
    terminal.note(
        f"{len(queries):,} queries from the links in {folder}. Link texts lean on their target's "
        "words, so add queries that readers really typed, with --label FILE."
    )
    return 0
