"""The two tools that a language model gets: what it is told of them, and what they reply."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any

from . import search
from .folder import Folder
from .rank.hits import Hit

Json = dict[str, Any]

# Sizes are bytes of UTF-8, which follow a model's tokens in any language better than characters do.
REPLY_BYTES = 32_000
TEXT_BYTES = 4_000  # of one passage
LABEL_BYTES = 500  # of a title, a tag, a note or the like
MOST_LABELS = 10  # in one list
DEFAULT_HITS, MOST_HITS = 5, 30

SEARCH = """Search the user's Markdown files in {folders}, as they are at this moment. Gives the \
best passages first, each with its text, path and lines.

{matching} Give a few distinctive words, as the page would put them, or paste a name or an error \
message. Not every word must occur, and word forms and typos are forgiven. The only syntax is \
"an exact phrase" and prefix*.

A hit's `lacks` lists your words that its passage doesn't hold, and `notes` names words that no \
page holds. If the first hits lack a word that matters, or don't answer the question, search \
again with synonyms, the field's own term, or the language that the files are written in. Scores \
compare only within one search. Use `read` for the lines around a hit."""
BY_WORDS = "It matches words, not meaning."
BY_BOTH = "It matches both words and meaning."

READ = """Read a Markdown file that `search` covers, whole or some lines of it, as it is at this \
moment. A long reply is cut, and then ends by saying how to go on."""


def describe(folders: list[str], knows_meaning: bool) -> list[Json]:
    """The tools, as `tools/list` gives them."""
    matching = BY_BOTH if knows_meaning else BY_WORDS
    return [
        tool(
            "search",
            SEARCH.format(folders=", ".join(folders), matching=matching),
            query=string(
                "Words to search for. Leave it empty, with `tags`, to list a tag's pages."
            ),
            k=number(f"How many passages: {DEFAULT_HITS} by default, and {MOST_HITS} at most."),
            tags=strings("Only pages that have all of these tags. Notes call it --tag."),
            within=strings(
                "Only pages in one of these subfolders, files or globs, such as guides or "
                "2026-*.md. Notes call it --in."
            ),
        ),
        tool(
            "read",
            READ,
            path=string("The file's path, as a hit gave it."),
            start_line=number("The first line to give. Lines count from 1, as in a hit."),
            end_line=number("The last line to give. By default, the file's last."),
            start_column=number("The character of start_line to start at, if a reply said so."),
        ),
    ]


def tool(name: str, description: str, **arguments: Json) -> Json:
    """A tool that only reads. Its first argument is required."""
    return {
        "name": name,
        "description": description,
        "inputSchema": {
            "type": "object",
            "properties": arguments,
            "required": list(arguments)[:1],
            "additionalProperties": False,
        },
        "annotations": {"readOnlyHint": True, "openWorldHint": False},
    }


def string(description: str) -> Json:
    return {"type": "string", "description": description}


def strings(description: str) -> Json:
    return {"type": "array", "items": {"type": "string"}, "description": description}


def number(description: str) -> Json:
    return {"type": "integer", "minimum": 1, "description": description}


# Calling a tool


def call(folder: Folder, tool: Json, arguments: Json) -> Json:
    """The result of `tools/call`. An error is a result too, so that the model can mend its call."""
    try:
        arguments = checked(arguments, tool["inputSchema"])
        if tool["name"] == "read":
            return {"content": as_content(*read(folder, **arguments)), "isError": False}
        text = well_formed(as_text(find(folder, **arguments)))
        # Some clients show the model only the one, and some only the other.
        return {
            "content": as_content(text),
            "structuredContent": json.loads(text),
            "isError": False,
        }
    except (OSError, ValueError) as error:
        return {"content": as_content(shortened(search.cause(error))), "isError": True}


def checked(arguments: Json, schema: Json) -> Json:
    """The arguments, less any that are null. Raises ValueError unless they suit the schema."""
    known = schema["properties"]
    given = {name: value for name, value in arguments.items() if value is not None}
    if odd := [name for name in given if name not in known]:
        raise ValueError(f"the arguments are {', '.join(known)}; there is no {odd[0]!r}")
    if missing := [name for name in schema["required"] if name not in given]:
        raise ValueError(f"give {missing[0]}. {known[missing[0]]['description']}")
    return {name: of_type(known[name]["type"], name, value) for name, value in given.items()}


def of_type(kind: str, name: str, value: Any) -> object:
    """The value, if it is of this JSON type. One string will do for a list, and 3.0 for 3."""
    if kind == "string":
        if not isinstance(value, str):
            raise ValueError(f"{name} must be a string")
        return value
    if kind == "array":
        items = value if isinstance(value, list) else [value]
        if not all(isinstance(item, str) for item in items):
            raise ValueError(f"{name} must be a list of strings")
        return items
    if type(value) not in (int, float) or value % 1 != 0 or value < 1:
        raise ValueError(f"{name} must be a whole number, 1 or more")
    return int(value)


def as_content(*texts: str) -> list[Json]:
    return [{"type": "text", "text": well_formed(text)} for text in texts]


def as_text(value: object) -> str:
    """JSON in as few tokens as it takes."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def well_formed(text: str) -> str:
    """Without lone surrogates, as from a file's name that isn't UTF-8: clients refuse them."""
    return text.encode(errors="replace").decode()


def size(value: object) -> int:
    return len(as_text(value).encode(errors="replace"))


def start_of(text: str, limit: int) -> str:
    """As many of the text's first characters as fit in this many bytes."""
    return text[:limit].encode(errors="replace")[:limit].decode(errors="ignore")


def shortened(text: str, limit: int = LABEL_BYTES) -> str:
    start = start_of(text, limit)
    return start if len(start) == len(text) else start + "…"


# search


def find(
    folder: Folder,
    query: str,
    k: int = DEFAULT_HITS,
    tags: Sequence[str] = (),
    within: Sequence[str] = (),
) -> Json:
    """{"hits": ..., "notes": ...}, within REPLY_BYTES and a few notes on what was cut."""
    limit = min(k, MOST_HITS)
    wants_more = k > limit or not query.strip()  # if so, one more hit shows that there are more
    asked = limit + 1 if wants_more else limit
    found = folder.search(query, asked, passages=True, tags=tags, within=within)
    notes = [shortened(note) for note in found.notes[-MOST_LABELS:]]  # the query's own come last
    if len(notes) < len(found.notes):
        notes.insert(0, f"{len(found.notes) - len(notes):,} more notes are left out")

    entries = fitted(found[:limit], REPLY_BYTES - size(notes))
    cut = [hit for entry, hit in zip(entries, found) if entry["text"] != hit.text]
    if cut:
        notes.append(
            f"the text of {len(cut)} of these hits is cut short, and ends in …; "
            "read gives it, by the hit's path, start_line and end_line"
        )
    if len(entries) < len(found):
        remedy = "narrow the search by words, tags or within"
        if len(entries) == k < MOST_HITS:
            remedy = f"raise k, or {remedy}"
        notes.append(f"only the first {len(entries)} hits are given; for others, {remedy}")
    return {"hits": entries, "notes": notes}


def fitted(hits: list[Hit], room: int) -> list[Json]:
    """As many hits as fit in this many bytes, and then as many of their texts."""
    entries = []
    for hit in hits:
        entry = without_text(hit)
        if size(entry) > room:
            break
        entries.append(entry)
        room -= size(entry) + len(",")
    for entry, hit in zip(entries, hits):
        text = shortened(hit.text, TEXT_BYTES)
        if size(text) <= room:
            entry["text"] = text
            room -= size(text)
    return entries


def without_text(hit: Hit) -> Json:
    """The hit's JSON, less its text. Whatever else a page can make long is cut short."""
    entry = hit.as_json()
    for key, value in entry.items():
        if isinstance(value, list):
            labels = [shortened(label) for label in value[:MOST_LABELS]]
            entry[key] = labels if len(labels) == len(value) else [*labels, "…"]
        elif isinstance(value, str) and key != "path":
            entry[key] = shortened(value)
    return {**entry, "text": "…"}


# read


def read(
    folder: Folder,
    path: str,
    start_line: int = 1,
    end_line: int | None = None,
    start_column: int = 1,
) -> list[str]:
    """The lines, within REPLY_BYTES. If they are cut, a second text says where to go on."""
    lines = folder.read(path, start_line, end_line)
    if start_column > 1 and start_column > len(lines.partition("\n")[0]) + 1:
        raise ValueError(f"line {start_line} ends before column {start_column}")
    text = lines[start_column - 1 :]
    given = start_of(text, REPLY_BYTES)
    if given == text:
        return [text]
    last_line = start_line + text.removesuffix("\n").count("\n")
    if "\n" in given:
        given = given[: given.rindex("\n") + 1]
        next_line = start_line + given.count("\n")
        onwards = f"start_line={next_line}"
    else:
        onwards = f"start_line={start_line} and start_column={start_column + len(given)}"
    return [given, f"[Cut short of line {last_line}. For the rest, read again with {onwards}.]"]
