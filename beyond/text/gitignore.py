"""Which files a repository ignores, by the rules of gitignore(5)."""

from __future__ import annotations

import os
import re
from fnmatch import fnmatchcase

from .. import search

WILD = "*?[]\\"


class Rule:
    """One line of a .gitignore that stands in the repository's folder `base`, such as "docs/"."""

    def __init__(self, line: str, base: str) -> None:
        self.ignores, self.only_folders = not line.startswith("!"), line.endswith("/")
        line, self.base = line.removeprefix("!").removesuffix("/"), base
        self.parts = line.removeprefix("/").split("/") if "/" in line else ["**", line]
        if self.parts[-1] == "**":  # all that is inside, but not the folder itself
            self.parts.append("*")
        self.tail = self.parts[-1][1 + max(map(self.parts[-1].rfind, WILD)) :]  # a quick first test

    def matches(self, path: str) -> bool:
        """Does it match this path in the repository? ** stands for any number of folders."""
        names = path.removeprefix(self.base).split("/")
        reached = {0}  # how many of the names the parts so far can account for
        for part in self.parts:
            if part == "**":
                reached = set(range(min(reached, default=len(names)), len(names)))
            else:
                reached = {n + 1 for n in reached if n < len(names) and glob(names[n], part)}
        return len(names) in reached

    def may_match_a_post(self) -> bool:
        """Could it match a Markdown file? Most rules can't, and are then tried on folders alone."""
        tail = self.tail.lower()
        endings = (tail.endswith(ext) or ext.endswith(tail) for ext in search.EXTENSIONS)
        return not self.only_folders and any(endings)


def glob(name: str, pattern: str) -> bool:
    """fnmatch, with git's backslash escapes and [^a]."""
    if "\\" in pattern:
        pattern = re.sub(r"\\(.)", lambda c: f"[{c[1]}]" if c[1] in "*?[" else c[1], pattern)
    return fnmatchcase(name, pattern.replace("[^", "[!"))


def read(path: str) -> str:
    """A file of git's, which need not exist."""
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return ""
    with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
        return file.read()


def read_rules(path: str, base: str) -> list[Rule]:
    """A file's rules, less its comments and the spaces that end a line unescaped."""
    lines = ((line.rstrip(" "), line) for line in read(path).split("\n"))
    kept = (bare + " " * (bare.endswith("\\") and bare != line) for bare, line in lines)
    return [Rule(line, base) for line in kept if line.strip("!/") and line[0] != "#"]


def own_rules(root: str) -> list[Rule]:
    """The rules that are not checked in: the user's global ones, then .git/info/exclude."""
    home = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    config = read(f"{home}/git/config") + "\n" + read(os.path.expanduser("~/.gitconfig"))
    named = re.findall(r'(?im)^[ \t]*excludesfile[ \t]*=[ \t]*"?([^"\n]+)', config)
    path = os.path.expanduser(named[-1].strip()) if named else f"{home}/git/ignore"
    return read_rules(path, "") + read_rules(os.path.join(root, ".git/info/exclude"), "")


class Scope:
    """A folder within a repository, and the rules that hold there. The last to match decides."""

    def __init__(self, base: str, rules: list[Rule]) -> None:
        self.base, self.rules = base, rules
        self.for_posts = [rule for rule in rules if rule.may_match_a_post()]

    def inside(self, name: str, path: str) -> Scope:
        """The scope of its subfolder `name`, which is at `path`."""
        scope, base = Scope(self.base + name + "/", []), self.base + name + "/"
        if rules := read_rules(os.path.join(path, ".gitignore"), base):
            return Scope(base, self.rules + rules)
        scope.rules, scope.for_posts = self.rules, self.for_posts
        return scope

    def ignores(self, name: str, is_folder: bool) -> bool:
        for rule in reversed(self.rules if is_folder else self.for_posts):
            if name.endswith(rule.tail) and rule.matches(self.base + name):
                return rule.ignores
        return False


def repository(root: str) -> Scope:
    """The scope at the top of a repository."""
    return Scope("", own_rules(root) + read_rules(os.path.join(root, ".gitignore"), ""))


def scope_of(folder: str) -> Scope | None:
    """A folder's scope, with the rules of the folders above it. None outside a repository."""
    path, names = os.path.realpath(folder), []
    while not os.path.exists(os.path.join(path, ".git")):
        path, name = os.path.split(path)
        if not name:
            return None
        names.append(name)
    scope = repository(path)
    for name in reversed(names):
        scope = scope.inside(name, path := os.path.join(path, name))
    return scope
