"""A site's index, read back as a browser would read it."""

import json


def records(root, piece):
    """All that is on a shelf. `piece` gives a file's bytes by its name."""
    found = root["records"]
    for _ in range(root["levels"]):
        found = [record for _, name in found for record in json.loads(piece(name))]
    return found


def stretches(site):
    """(lang, url, title, heading, anchor, text) for all the text. Raises if a piece is missing."""

    def piece(name):
        return (site / "bm25lab" / "pieces" / f"{name}.json").read_bytes()

    found = []
    for lang, name in json.loads((site / "bm25lab/index.json").read_bytes())["languages"].items():
        first = json.loads(piece(name))
        shelves = {key: records(root, piece) for key, root in first.items() if "levels" in root}
        found += [(lang, *value) for _, value in shelves["texts"]]
    return found


def indexed(site):
    """{url: (title, text)}"""
    pages = {}
    for _, url, title, _, _, text in stretches(site):
        before = pages.get(url, ("", ""))[1]
        pages[url] = title, " ".join(f"{before} {text}".split())
    return pages
