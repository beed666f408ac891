"""Lists in front matter, such as tags and aliases. search.field reads single values."""

from __future__ import annotations

from .. import search

ITEM = r""""(?:\\.|[^"\\])*"|'(?:''|[^'])*'|[^,\s][^,\n]*"""  # quoted, or up to a comma


def values(front: str, key: str) -> list[str]:
    """A key's values, in any of the ways that YAML, TOML and JSON write one or several."""
    if key not in front.lower():
        return []
    if front.startswith("{"):
        import json

        value = json.loads(front).get(key)
        return [v for v in (value if isinstance(value, list) else [value]) if isinstance(v, str)]
    found = search.regex(rf"(?im)^[\"']?{key}[\"']?[ \t]*[:=]\s*").search(front)
    if not found:
        return []
    rest = front[found.end() :]
    if rest.startswith("["):  # [a, "b"], on one line or several
        inside = search.regex(r"(?m)\][ \t]*(?:#.*)?$").split(rest[1:], 1)[0]
        items = search.regex(ITEM).findall(inside)
    elif block := search.regex(r"(?:[ \t]*-[ \t].*\n+)+").match(rest):  # a dash before each
        items = [line.strip()[2:] for line in block[0].split("\n")]
    else:
        return list(filter(None, [search.field(front, key)[1]]))
    return list(filter(None, (search.field(f"item: {item}\n", "item")[1] for item in items)))
