"""From a command's SOURCE to collections: the sample blog, a Markdown folder, or BEIR's layout."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from functools import cached_property

from .. import search, terminal
from ..text import files
from .collection import Collection, LabelledQuery
from .formats import beir
from .formats.query_file import read_queries
from .links.link_map import LinkMap
from .names import DocumentNames, without_line

Sample = Mapping[str, Mapping[str, list[tuple[str, str]]]]  # set -> language -> [(query, slug)]


def source_parser(doc: str | None, brief: str) -> terminal.Parser:
    """What evaluate.py and sweep.py take: documents, queries, and the form of the output."""
    parser = terminal.Parser(doc)
    add = parser.add_argument
    add("source", help="content, content/ja, a Markdown folder (with --queries), or a BEIR folder")
    add(
        "--queries", metavar="FILE", help="your table of queries and answers; queries.py drafts one"
    )
    add_exclude(parser)
    add("--passages", action="store_true", help="rank passages, and a post by its best one")
    add("--brief", action="store_true", help=f"print only the lecture's {brief}")
    add("--json", action="store_true", help="print the report as JSON")
    return parser


def add_exclude(parser: terminal.Parser) -> None:
    """--exclude, as the search command takes it."""
    says = "leave out these files or folders; may be repeated"
    parser.add_argument("--exclude", action="append", default=[], metavar="GLOB", help=says)


def load_folder(folder: str, exclude: Sequence[str] = (), by_passage: bool = False) -> Collection:
    """A folder's posts, as the search command would find them, with no queries yet."""
    paths = files.find(folder, exclude).paths
    docs = {slug: text for slug, (_, text) in search.load_posts(folder, paths=paths).items()}
    if not docs:
        raise files.no_posts(folder)
    named = {slug: path for slug, path in search.name_files(paths).items() if slug in docs}
    name = os.path.basename(os.path.abspath(folder))
    return Collection(name, docs, [], folder, named, exclude, by_passage)


class PostNames(DocumentNames):
    """An answer may also be a post's published address, or a post that is not searched."""

    def __init__(self, collection: Collection) -> None:
        super().__init__(collection.docs, collection.files, collection.folder)
        self.files = collection.files

    @cached_property
    def site(self) -> LinkMap:
        """The posts' addresses, which take reading every link."""
        return LinkMap(self.folder, self.files)

    @cached_property
    def unfiltered(self) -> DocumentNames:
        """The names of all the files, whatever --exclude and .gitignore say."""
        named = search.name_files(files.walk(self.folder, (), False, False).paths)
        return DocumentNames(named, named, self.folder)

    def meanings(self, name: str) -> list[str]:
        is_path = self.at(name.strip("/")) or os.path.isfile(without_line(name))
        if name.startswith(("/", "http://", "https://")) and not is_path:
            if slug := self.site.at_url(name):
                return [slug]
        return self.find(name) or self.unfiltered.find(name)


def note_lost_answers(collection: Collection) -> None:
    """Say so if some right answers are not among the posts that are searched."""
    answers = {doc for query in collection.queries for doc in query.answers}
    if lost := answers - collection.docs.keys():
        terminal.note(f"{len(lost):,} answers are excluded, ignored or unread, such as {min(lost)}")


def sample_queries(collection: Collection, sample: Sample) -> list[LabelledQuery]:
    """The sample blog's queries in the language that the folder is named for."""
    queries = []
    for group, languages in sample.items():
        for text, slug in languages[collection.name]:
            if slug not in collection.docs and not collection.exclude:
                raise ValueError(
                    f"give --queries FILE, which queries.py can draft: {collection.folder} is not "
                    f"the sample blog, since it has no post {slug!r}"
                )
            queries.append(LabelledQuery(text, group, {slug: 1}))
    return queries


def load_beir(source: str, query_file: str | None) -> Collection:
    """A collection in the BEIR layout, with its own queries or the user's."""
    docs = beir.read_corpus(source)
    queries = (
        read_queries(query_file, DocumentNames(docs, {}))
        if query_file
        else beir.read_queries(source, docs)
    )
    return Collection(os.path.basename(os.path.abspath(source)), docs, queries)


def load(
    source: str, query_file: str | None, exclude: Sequence[str], by_passage: bool, sample: Sample
) -> list[Collection]:
    """The collections that a command's SOURCE and --queries stand for."""
    entries = os.listdir(source)
    if "corpus.jsonl" in entries:
        if exclude or by_passage:
            raise ValueError(f"{source} is a BEIR collection; leave out --exclude and --passages")
        return [load_beir(source, query_file)]
    if query_file:
        collection = load_folder(source, exclude, by_passage)
        collection.queries = read_queries(query_file, PostNames(collection))
        note_lost_answers(collection)
        return [collection]
    languages = next(iter(sample.values()))
    folders = [os.path.join(source, language) for language in languages if language in entries]
    if not folders and os.path.basename(os.path.abspath(source)) not in languages:
        raise ValueError(
            f"no queries for {source}: give --queries FILE, which queries.py can draft"
        )
    collections = [load_folder(folder, exclude, by_passage) for folder in folders or [source]]
    for collection in collections:
        collection.queries = sample_queries(collection, sample)
        note_lost_answers(collection)
    return collections
