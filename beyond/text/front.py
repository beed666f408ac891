"""Lists in front matter, such as tags and aliases. search.field reads single values."""

from __future__ import annotations

from .. import search

QUOTED = r""""(?:\\.|[^"\\])*"|'(?:''|[^'])*'"""
IN_BRACKETS = rf"#.*|[\[\]]|{QUOTED}|[^,\s](?:[^,\]\s]|[ \t]+(?![ \t#]))*"  # a comment, or an item
DASHES = r"(?:[ \t]*(?:-[ \t].*|-|#.*)?\n)+"  # lines with a dash before each item, and comments
ONE_TAG = "tag", "category"  # keys whose value may hold spaces, in Jekyll too
SEVERAL_TAGS = "tags", "categories", "topics"


def tags(front: str) -> list[str]:
    """A post's tags, under any of the keys that Jekyll, Hugo, Zola, Zenn and Obsidian use.

    `tags: old birds` is two tags to Jekyll and one to the others, so it gives all three.
    """
    found: list[str] = []
    for key in SEVERAL_TAGS + ONE_TAG:
        value = read(front, key)
        for entry in [value] if isinstance(value, str) else value:
            found += [tag.strip() for tag in entry.split(",")]
        if isinstance(value, str) and key in SEVERAL_TAGS and "," not in value:
            found += value.split()
    return [tag for tag in dict.fromkeys(found) if tag]


def values(front: str, key: str) -> list[str]:
    """A key's values, whether it has one or several."""
    value = read(front, key)
    return [text for text in ([value] if isinstance(value, str) else value) if text]


def read(front: str, key: str) -> str | list[str]:
    """A key's string or list, in any of the ways that YAML, TOML and JSON write them."""
    if key not in front.lower():
        return []
    if front.startswith("{"):
        import json

        value = json.loads(front).get(key)
        if isinstance(value, list):
            return [str(item) for item in value if isinstance(item, (str, int))]
        return value if isinstance(value, str) else []
    found = search.regex(rf"(?i)\n[\"']?{key}[\"']?[ \t]*[:=](?:\s|#.*)*").search(front)
    if not found:
        return []
    rest = front[found.end() :]
    if rest.startswith("["):
        return in_brackets(rest)
    if block := search.regex(DASHES).match(rest):
        lines = [line.strip() for line in block[0].split("\n")]
        items = [line[1:].strip() for line in lines if line.startswith("-")]
        return [text for item in items for text in in_item(item)]
    return search.field(front, key).text


def in_item(item: str) -> list[str]:
    """What follows a dash: one value, or a list of its own, as in Hexo's categories."""
    return in_brackets(item) if item.startswith("[") else [unquoted(item)]


def in_brackets(text: str) -> list[str]:
    """The items of the list that opens the text: [a, "b"], on one line or several."""
    items, depth = [], 0
    for found in search.regex(IN_BRACKETS).finditer(text):
        if found[0] == "[":
            depth += 1
        elif found[0] == "]":
            depth -= 1
        elif not found[0].startswith("#"):
            items.append(unquoted(found[0]))
        if not depth:
            break
    return items


def unquoted(item: str) -> str:
    return search.field(f"\nitem: {item}\n", "item").text
