"""Small sites to index, and their index read back as a browser would read it."""

import json
from functools import cache, partial
from unittest import mock

from beyond.site import command
from beyond.site.hidden import selector
from beyond.site.paths import page_at
from beyond.site.reader import scan
from tests.support import FolderTest, call

RULES = cache(command.rules)  # they take longer to work out than a small site does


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


def read(html, *selectors, css="", pages=("b.html", "c.html")):
    """a.html, read by itself."""
    resolve = partial(page_at, source="a.html", paths=["a.html", *pages])
    return scan(html, resolve, lambda link: css, [selector(text) for text in selectors])


def lines(html, *selectors, **options):
    return [line.text for line in read(html, *selectors, **options).lines]


class SiteTest(FolderTest):
    """Each test gets an empty site."""

    def setUp(self):
        super().setUp()
        self.site, self.out = self.posts, self.posts / "bm25lab"

    def build(self, pages, *args):
        """Add these pages, and run the command."""
        self.write(pages)
        with mock.patch.object(command, "rules", RULES):
            return call(command, self.site, *args)

    def pages(self, pages=None, *args):
        """{url: (title, text)}, as the index has them once these pages are added."""
        if pages is not None:
            status, _, self.err = self.build(pages, *args)
            self.assertEqual(status, 0, self.err)
        return indexed(self.site)

    def assertNotPublished(self, word):
        files = [path for path in self.out.rglob("*") if path.is_file()]
        self.assertEqual([path for path in files if word.encode() in path.read_bytes()], [])
