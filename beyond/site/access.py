"""Which pages the site's own files keep from the public: .htaccess, _headers and robots.txt.

A rule that covers the whole site covers the index too, and so keeps nothing from it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

WHOLE_SITE = ("/", "/*", "*", "/**")
OTHER_ADDRESS = ("*/index.html", "*index.html")  # these only say which address is the usual one
SET_VARIABLE = re.compile(r'(?i)SetEnvIf\w*\s+Request_URI\s+"?([^"\s]+)"?\s+(\w+)')
SHUT_BY_VARIABLE = re.compile(r"(?i)(?:allow\s+from\s+env=!|deny\s+from\s+env=|not\s+env\s+)(\w+)")
RESTRICTION = re.compile(r"(?i)require\s+(?!all\s+granted|not\s|method\s)|deny\s+from\s+all")


def settings(path: Path) -> list[str]:
    """The lines of a file of settings, without blanks and comments. A missing file has none."""
    if not path.is_file():
        return []
    lines = map(str.strip, path.read_text("utf-8-sig", "replace").splitlines())
    return [line for line in lines if line and not line.startswith("#")]


def served_at(path: str) -> list[str]:
    """The addresses at which hosts serve a file, the usual one first."""
    if PurePosixPath(path).name == "index.html":
        folder = "/" + path.removesuffix("index.html")
        return [folder, folder.rstrip("/"), f"/{path}"] if folder != "/" else ["/"]
    return [f"/{path}", f"/{path.rpartition('.')[0]}"]


def matches(pattern: str, address: str) -> bool:
    """Does the whole address fit a pattern in which only * is special?"""
    return fnmatchcase(address, re.sub(r"([\[?])", r"[\1]", unquote(pattern)))


def robots_rules(lines: list[str]) -> list[tuple[str, bool]]:
    """(pattern, is it allowed) for each rule that speaks to every robot. See RFC 9309."""
    rules, is_for_all, in_rules = [], False, False
    for line in lines:
        key, _, value = (part.strip() for part in line.partition("#")[0].partition(":"))
        if key.lower() == "user-agent":
            is_for_all, in_rules = value == "*" or (is_for_all and not in_rules), False
        elif key.lower() in ("allow", "disallow"):
            in_rules = True
            if is_for_all and value:
                rules.append((value if value[0] in "/*" else f"/{value}", key.lower() == "allow"))
    return rules


def is_disallowed(path: str, rules: list[tuple[str, bool]]) -> bool:
    """The longest rule that fits decides, and of two as long, the one that allows."""
    addresses = served_at(path)
    fitting = [
        (len(pattern), is_allowed)
        for pattern, is_allowed in rules
        for address in (addresses[:1] if pattern.endswith(OTHER_ADDRESS) else addresses)
        if matches(pattern[:-1] if pattern.endswith("$") else f"{pattern}*", address)
    ]
    return bool(fitting) and not max(fitting)[1]


def netlify_logins(site: Path) -> Iterator[tuple[str, str]]:
    """(pattern, the file that says so) for each address that wants a password or a role."""
    pattern = ""
    for line in settings(site / "_headers"):
        if line.startswith(("/", "https://", "http://")):
            pattern = re.sub(r"^https?://[^/]*", "", line)
        elif line.lower().startswith("basic-auth"):
            yield pattern, "_headers"
    for line in settings(site / "_redirects"):
        if re.search(r"\sRole=", line):
            yield line.split()[0], "_redirects"


def section_applies(opening: str, path: str) -> bool:
    """Do the directives in a section such as <Files "a.html"> apply to someone who gets a page?"""
    kind, argument = [*opening.strip("<>").split(None, 1), "", ""][:2]
    kind, name = kind.lower(), PurePosixPath(path).name
    try:
        if kind == "filesmatch" or (kind == "files" and argument.startswith("~")):
            return bool(re.search(argument.lstrip("~ ").strip("\"' "), name))
        if kind == "if" and (test := re.search(r"REQUEST_URI\} *=~ *m?(\W)(.*?)\1", argument)):
            return any(re.search(test[2], address) for address in served_at(path))
    except re.error:  # Apache knows patterns that Python does not
        return True
    if kind == "if" and (test := re.search(r"REQUEST_URI\} *(?:==|-strmatch) *'(.*?)'", argument)):
        return any(matches(test[1], address) for address in served_at(path))
    if kind in ("limit", "limitexcept"):
        return ("GET" in argument.split()) == (kind == "limit")
    return kind != "files" or fnmatchcase(name, argument.strip("\"' "))


def apache_restrictions(lines: list[str]) -> list[list[str]]:
    """For each directive that shuts somebody out, the sections that it stands in."""
    found = []
    sections: list[str] = []
    for line in lines:
        if line.startswith("</"):
            del sections[-1:]
        elif line.startswith("<"):
            sections.append(line)
        elif RESTRICTION.match(line):
            found.append(list(sections))
    # A variable may be set for some addresses, and those who have it be shut out.
    shut_out = {name for line in lines for name in SHUT_BY_VARIABLE.findall(line)}
    for pattern, name in (match.groups() for match in map(SET_VARIABLE.match, lines) if match):
        if name in shut_out:
            found.append([f"<If %{{REQUEST_URI}} =~ m`(?i){pattern}`>"])
    return found


class Access:
    """The rules of the site that has these pages."""

    def __init__(self, site: Path, paths: Sequence[str]) -> None:
        self.robots = robots_rules(settings(site / "robots.txt"))
        if all(is_disallowed(path, self.robots) for path in paths):
            self.robots = [rule for rule in self.robots if rule[0] not in WHOLE_SITE]
        self.logins = [
            (re.sub(r":\w+", "*", pattern), file)
            for pattern, file in netlify_logins(site)
            if pattern not in WHOLE_SITE
        ]
        folders = {folder for path in paths for folder in PurePosixPath(path).parents}
        self.apache = {f: apache_restrictions(settings(site / f / ".htaccess")) for f in folders}
        top = PurePosixPath()
        self.apache[top] = [
            sections
            for sections in self.apache.get(top, [])
            if not all(section_applies(each, "bm25lab/pieces/0.json") for each in sections)
        ]

    def refusal(self, path: str) -> str:
        """Why this page is not public, or ""."""
        for folder in PurePosixPath(path).parents:
            for sections in self.apache.get(folder, []):
                if all(section_applies(opening, path) for opening in sections):
                    return f"protected by {folder / '.htaccess'}"
        for pattern, file in self.logins:
            if any(matches(pattern.lower(), address.lower()) for address in served_at(path)):
                return f"protected by {file}"
        return "disallowed by robots.txt" if is_disallowed(path, self.robots) else ""
