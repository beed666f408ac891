"""Folders' index at one moment, and the way from a document's number back to its file."""

from __future__ import annotations

import os
from _thread import RLock  # threading.RLock, without the time that importing that takes
from array import array
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple, TypeVar
from unicodedata import is_normalized, normalize

from .. import search
from ..text.page import Page, pages, unrendered
from . import changes
from .building import Builder
from .cache import Cache, Recent, remove
from .reader import IndexReader
from .segments import Damaged, Schema, sealed, unsealed
from .store import Commit, Store, Watch

T = TypeVar("T")
ROOM_FOR_PAGES = 8 * 2**20  # bytes
TRIES = 3  # with the saved index, before one search does without it


class Root:
    """One of a snapshot's folders."""

    def __init__(self, commit: Commit, prefix: str) -> None:
        self.commit, self.folder, self.stamps = commit, commit.folder, commit.stamps
        self.prefix = prefix  # of its ids, such as "notes/" among several folders

    @cached_property
    def slugs(self) -> dict[str, str]:
        """{path: id}, but only if two files might share an id. Most folders are spared the sort."""
        names = "\0".join([*self.stamps.values(), ""])
        endings = (names.count(extension + "\0") for extension in search.EXTENSIONS)
        if len(self.stamps) in endings and is_normalized("NFC", names):
            return {}
        return {path: slug for slug, path in search.name_files(self.stamps.values()).items()}

    def slug(self, path: str) -> str:
        """A post's id within this folder."""
        return self.slugs.get(path) or normalize("NFC", path).rpartition(".")[0]


class Origin(NamedTuple):
    """Where a document came from."""

    root: Root
    path: str  # of its file, in that folder
    stamp: int
    part: int  # which of the file's pages it is


class Snapshot(IndexReader):
    """An index that no later edit changes. A ranker sees its folders only through this."""

    def __init__(self, roots: list[Root], builder: Builder, forks: int) -> None:
        self.roots, self.cache, self.forks = roots, builder.cache, forks
        self.schema, self.passages = builder.schema, builder.passages
        self.origins = {f.segment: (root, f) for root in roots for f in root.commit.segments}
        super().__init__((f.segment, f.live_documents()) for _, f in self.origins.values())
        self.recent_pages: Recent[list[Page]] = Recent(ROOM_FOR_PAGES)

    @cached_property
    def norm(self) -> list[float]:
        """TF-IDF's norms. After an edit they are the costly part, so they are saved too."""
        state = [(os.path.basename(r.segment.path), bytes(r.live)) for r in self.readers]
        if not self.cache or not all(name for name, _ in state):
            return self.vector_lengths(self.forks)
        kind = f"norms{len(self.roots)}-"
        for path in self.cache.paths(kind):
            with suppress(OSError, Damaged), open(path, "rb") as file:
                saved_state, saved = unsealed(file.read())
                if saved_state == state:
                    return array("d", saved).tolist()
        norms = self.vector_lengths(self.forks)
        self.cache.clear(kind)
        self.cache.write(kind, sealed((state, array("d", norms))))
        return norms

    def skipped(self) -> list[str]:
        """A note on each file that could not be read."""
        return sorted({note for root in self.roots for note in root.commit.skipped.values()})

    def origin(self, doc: int) -> Origin:
        segment, number = self.locate(doc)
        root, files = self.origins[segment]
        stamp, part = files.place(number)
        return Origin(root, root.stamps[stamp], stamp, part)

    def place(self, doc: int) -> tuple[str, int]:
        """The path of a document's file in its folder, and which of that file's pages it is."""
        origin = self.origin(doc)
        return origin.path, origin.part

    def path(self, doc: int) -> str:
        """Where a user would open a document's file."""
        origin = self.origin(doc)
        return os.path.join(origin.root.folder, origin.path)

    def order(self, doc: int) -> tuple[str, int]:
        """What settles a tie: the post's id, then the place in the post."""
        root, path, _, part = self.origin(doc)
        return root.prefix + root.slug(path), part

    def slug(self, doc: int) -> str:
        """The id of a document's post."""
        slug, _ = self.order(doc)
        return slug

    def read_file(self, doc: int, rendered: bool = True) -> list[Page]:
        """The pages of a document's file as it is now. It has none if it has just gone."""
        root, path, stamp, _ = self.origin(doc)
        if (known := self.recent_pages.get((root, stamp, rendered))) is not None:
            return known
        try:
            post, is_as_indexed = changes.read_stamped(root.folder, path, stamp)
        except (OSError, ValueError):
            return []
        found = (
            list(pages(root.slug(path), post, self.passages)) if rendered else [unrendered(post)]
        )
        if is_as_indexed:
            size = 8 * len(post.source) + 100 * post.source.count("\n") + 1000 * len(found)
            self.recent_pages.keep((root, stamp, rendered), found, size)
        return found

    def read_page(self, doc: int, rendered: bool = True) -> Page | None:
        """A document's page, read from its file."""
        found, part = self.read_file(doc, rendered), self.origin(doc).part
        return found[part] if part < len(found) else None


class Slugs(Sequence[str]):
    """The id of each document's post, looked up only when it is asked for."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot

    def __len__(self) -> int:
        return self.snapshot.N

    def __getitem__(self, place: Any) -> Any:
        docs = range(len(self))[place]
        return self.snapshot.slug(docs) if isinstance(docs, int) else [self[doc] for doc in docs]


class SnapshotManager:
    """Gives out snapshots of some folders. Threads take turns to update, and then share them."""

    def __init__(
        self, folders: list[str], selection: changes.Selection, use_cache: bool, watch: Watch
    ) -> None:
        self.trackers = [changes.Tracker(folder, selection) for folder in folders]
        self.prefixes, self.use_cache, self.watch = id_prefixes(folders), use_cache, watch
        self.lock, self.has_looked = RLock(), False
        self.stores: dict[tuple[str, bool], list[Store]] = {}  # by schema and passages
        self.snapshots: dict[tuple[str, bool], Snapshot] = {}

    def refresh(self, forks: int, meanwhile: Callable[[], None] = lambda: None) -> None:
        """Look at the files, and forget the snapshots that no longer show them."""
        with self.lock:
            try:
                for tracker in self.trackers:
                    if tracker.look(forks, meanwhile):
                        self.snapshots.clear()
            except BaseException:
                self.has_looked = False
                raise
            for key, snapshot in list(self.snapshots.items()):
                if any(root.commit.needs_another_try() for root in snapshot.roots):
                    del self.snapshots[key]
            self.has_looked = True

    def after_refresh(self, answer: Callable[[], T], forks: int) -> T:
        """Equal to refresh(forks) and then answer(), which must change nothing.

        While a worker looks at the files, the answer is worked out from the snapshots that there
        are. It stands if the look then finds all as it was, as it nearly always does.
        """
        early: list[tuple[T, object]] = []

        def answer_early() -> None:
            if self.has_looked and self.snapshots and not early:
                with suppress(OSError, ValueError):  # the look may be about to remove its cause
                    early.append((answer(), self.all_seen()))

        with self.lock:
            self.refresh(forks, answer_early)
            for found, seen in early:
                if seen == self.all_seen():
                    return found
        return answer()

    def all_seen(self) -> object:
        """All that an answer can rest on."""
        return dict(self.snapshots), [(t.listing.notes, t.listing.ignored) for t in self.trackers]

    def snapshot(self, schema: Schema, passages: bool, forks: int) -> Snapshot:
        """One index of the files as they were last seen."""
        key = schema.name, passages
        with self.lock:
            if not self.has_looked or not any(tracker.stamps for tracker in self.trackers):
                self.refresh(forks)
            if key not in self.stores:
                self.stores[key] = [self.store(t, schema, passages) for t in self.trackers]
            if key not in self.snapshots:
                stores = self.stores[key]
                commits = [store.update(t.stamps) for store, t in zip(stores, self.trackers)]
                hide_repeats(self.trackers, commits)
                roots = list(map(Root, commits, self.prefixes))
                self.snapshots[key] = Snapshot(roots, stores[0].builder, forks)
            return self.snapshots[key]

    def store(self, tracker: changes.Tracker, schema: Schema, passages: bool) -> Store:
        """A folder has the same saved index whether it is searched alone or among others."""
        key = ascii([os.path.realpath(tracker.folder), schema.name, passages, *tracker.selection])
        cache = Cache(key, len(self.trackers)) if self.use_cache else None
        return Store(Builder(tracker.folder, schema, passages, key, cache), self.watch)

    def despite_damage(self, answer: Callable[[], T]) -> T:
        """If a saved segment fails, even halfway through, index its files again and start over."""
        try:
            return answer()
        except Damaged as error:
            damage = error
        with self.lock:  # so that no other thread deletes a segment meanwhile
            for _ in range(TRIES):
                remove(damage.path)
                self.stores, self.snapshots = {}, {}
                try:
                    return answer()
                except Damaged as error:
                    damage = error
            use_cache, self.use_cache = self.use_cache, False
            self.stores, self.snapshots = {}, {}
            try:
                return answer()
            finally:
                self.use_cache, self.stores, self.snapshots = use_cache, {}, {}


def id_prefixes(folders: list[str]) -> list[str]:
    """Nothing for one folder. For several, as many of their last names as tell them apart."""
    if len(folders) == 1:
        return [""]
    names = [normalize("NFC", os.path.abspath(folder)).split(os.sep) for folder in folders]
    for depth in range(1, max(map(len, names)) + 1):
        prefixes = ["/".join(parts[-depth:]) + "/" for parts in names]
        if len(set(prefixes)) == len(folders):
            return prefixes
    return [f"{number}/" for number in range(1, len(folders) + 1)]


def hide_repeats(trackers: list[changes.Tracker], commits: list[Commit]) -> None:
    """A file that several folders reach counts in the first. Its state is alike by any path."""
    earlier: set[int] = set()
    for before, tracker, commit in zip(trackers, trackers[1:], commits[1:]):
        earlier.update(before.states)
        states = zip(tracker.listing.paths, tracker.states)
        if repeats := {path for path, state in states if state in earlier}:
            for files in commit.segments:
                rows = zip(files.stamps, files.live)
                files.live = [live and commit.stamps[stamp] not in repeats for stamp, live in rows]
