"""Ask an OpenAI-compatible server for embeddings. No other file opens a connection."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from http.client import HTTPException, IncompleteRead
from math import hypot, isfinite
from queue import Empty, SimpleQueue
from threading import Thread
from time import sleep
from typing import NamedTuple
from urllib import request
from urllib.parse import SplitResult, quote, urlsplit

from .pieces import halves

KEY = "BM25LAB_API_KEY"
TOO_LONG = (  # as llama.cpp, Ollama, OpenAI and others word it, for a text or for a batch
    r"(?i)too (large|long|many)|context.(length|size|window)|max.{0,30}(tokens|length)|batch size"
)
SHORTEST = 16  # characters: a text as short as this is not refused for its length
HINTS = {
    401: f"set {KEY} to a key that it accepts",
    403: f"set {KEY} to a key that it accepts",
    404: "check that the URL ends in /v1, and that the server has the model",
    429: "check your quota, or try again later",
}

Vector = Sequence[float]  # of length 1


class Input(NamedTuple):
    """A text, and what the model wants in front of it."""

    prefix: str
    text: str


class Patience(NamedTuple):
    """How long to wait for a server, in seconds, and whom to tell of a wait."""

    timeout: float  # for one answer
    waits: Sequence[float]  # before each new try, unless the server names its own
    longest_wait: float  # that it may name
    note: Callable[[str], None] = lambda message: None


class Reply(NamedTuple):
    """An HTTP response."""

    status: int
    reason: str
    headers: dict[str, str]  # with their names in lower case
    body: bytes


class Unavailable(ValueError):
    """No sound vectors can be had just now."""


class TooLong(Unavailable):
    """The server refused a request for the size or the number of its texts."""


class Busy(Unavailable):
    """The server may answer later: after `wait` seconds, if it said so."""

    def __init__(self, message: str, wait: str = "") -> None:
        super().__init__(message)
        self.wait = float(wait) if re.fullmatch(r"\d+(\.\d+)?", wait) else None


def unit(vector: Sequence[float]) -> Vector:
    """The vector at length 1. One of all zeros has no direction, and raises ZeroDivisionError."""
    length = hypot(*vector)
    if not (vector and isfinite(length)):
        raise ValueError("a vector must hold finite numbers")
    return [value / length for value in vector]


def parse_url(url: str) -> SplitResult:
    """The address of the embeddings endpoint, from an API's base. Errors don't repeat a secret."""
    try:
        parts = urlsplit(url.strip())
        is_sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_sound = False
    if not is_sound:
        raise ValueError("--embeddings takes an API's address, such as http://localhost:11434/v1")
    if "@" in parts.netloc:
        raise ValueError(f"the URL may not hold a name or a password; put the key in {KEY}")
    path = parts.path.rstrip("/").removesuffix("/embeddings") + "/embeddings"
    return parts._replace(path=quote(path, "/%:@"), query=quote(parts.query, "=&%+"), fragment="")


def opener_for(url: SplitResult) -> request.OpenerDirector:
    """It follows no redirect, so that the key and the texts go only where the user sent them."""
    opener = request.OpenerDirector()
    opener.add_handler(request.HTTPHandler())
    opener.add_handler(request.UnknownHandler())
    is_local = url.hostname in ("localhost", "127.0.0.1", "::1")  # no proxy could reach it
    if not is_local:
        opener.add_handler(request.ProxyHandler())
    if not is_local or url.scheme == "https":  # loading the certificates is slow
        opener.add_handler(request.HTTPSHandler())
    return opener


def complaint(body: str) -> str:
    """What an error says: OpenAI's {"error": {"message"}}, Ollama's {"error"}, or {"message"}."""
    with suppress(ValueError, KeyError, AttributeError, RecursionError):
        answer = json.loads(body)
        error = answer.get("error", answer)
        return str(error["message"] if isinstance(error, dict) else error)
    return body


class Client:
    """One model at one address. Threads may share it."""

    def __init__(self, url: str, model: str) -> None:
        parts = parse_url(url)
        self.url, self.host, self.model = parts.geturl(), parts.netloc, model
        self.key = os.environ.get(KEY, "").strip()
        if not (self.key.isascii() and self.key.isprintable()):
            raise ValueError(f"{KEY} holds a character that no key has; set it again")
        self.opener = opener_for(parts)

    def embed(self, inputs: Sequence[Input], patience: Patience) -> list[list[Vector]]:
        """Each text's vectors. A batch that is too long is halved, and then so is a text."""
        try:
            reply = self.post_patiently([prefix + text for prefix, text in inputs], patience)
            return [[vector] for vector in self.vectors_in(reply, len(inputs))]
        except TooLong:
            if len(inputs) == 1 and len(inputs[0].text) <= SHORTEST:
                raise
        if middle := len(inputs) // 2:
            return self.embed(inputs[:middle], patience) + self.embed(inputs[middle:], patience)
        parts = [Input(inputs[0].prefix, half) for half in halves(inputs[0].text)]
        return [[vector for vectors in self.embed(parts, patience) for vector in vectors]]

    def vectors_in(self, body: bytes, count: int) -> list[Vector]:
        """The vectors of an answer, whose items may come in any order."""
        try:
            items = enumerate(json.loads(body)["data"])
            found = {item.get("index", place): item["embedding"] for place, item in items}
            if len(found) == count and len(set(map(len, found.values()))) == 1:
                return [unit(found[i]) for i in range(count)]
        except ZeroDivisionError:
            raise Unavailable(
                f"{self.host} gave a vector of all zeros; check that {self.model} is a model for "
                "embeddings, and that the server was started for them"
            ) from None
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
            pass
        raise Unavailable(
            f"{self.host} did not answer with one vector for each text; check that the URL is "
            "the base of an OpenAI-compatible API, which mostly ends in /v1"
        )

    def post_patiently(self, texts: list[str], patience: Patience) -> bytes:
        """One request, tried again while the server is busy."""
        for usual_wait in patience.waits:
            try:
                return self.post(texts, patience.timeout)
            except Busy as busy:
                wait = usual_wait if busy.wait is None else busy.wait
                if wait > patience.longest_wait:
                    raise
                if wait >= 1:
                    patience.note(f"{self.host} is busy; trying again in {wait:g} s")
                sleep(wait)
        return self.post(texts, patience.timeout)

    def post(self, texts: list[str], timeout: float) -> bytes:
        """One request, and the body of its answer.

        A thread sends it, since a socket's timeout covers neither looking up the host nor an answer
        that trickles in.
        """
        outcomes: SimpleQueue[Reply | Exception] = SimpleQueue()
        Thread(target=lambda: outcomes.put(self.exchange(texts, timeout + 1)), daemon=True).start()
        try:
            outcome = outcomes.get(timeout=timeout)
        except Empty:
            message = f"no answer from {self.host} in {timeout:g} s; it may be busy, so try again"
            raise Unavailable(message) from None
        if isinstance(outcome, Exception):
            reason = getattr(outcome, "reason", outcome)
            cause = self.quoted(getattr(reason, "strerror", None) or reason)
            message = f"no answer from {self.host} ({cause}); check the URL, and that it is running"
            was_cut_off = isinstance(reason, (ConnectionResetError, IncompleteRead))
            raise Busy(message) if was_cut_off else Unavailable(message)
        if outcome.status != 200:
            raise self.refusal(outcome)
        return outcome.body

    def exchange(self, texts: list[str], timeout: float) -> Reply | Exception:
        """The server's reply to these texts, or what kept it from coming."""
        headers = {"Content-Type": "application/json", "User-Agent": "bm25lab"}
        if self.key:
            headers["Authorization"] = f"Bearer {self.key}"
        asked = json.dumps({"model": self.model, "input": texts}, ensure_ascii=False)
        sent = request.Request(self.url, asked.encode("utf-8", "replace"), headers)
        try:
            with self.opener.open(sent, timeout=timeout) as answer:
                named = {name.lower(): value for name, value in answer.headers.items()}
                return Reply(answer.status, answer.reason, named, answer.read())
        except (OSError, ValueError, HTTPException) as error:
            return error

    def refusal(self, reply: Reply) -> Unavailable:
        """What an HTTP error means for us. It is retried where OpenAI's own client would retry."""
        status, body = reply.status, reply.body[: 2**16].decode("utf-8", "replace")
        if 300 <= status < 400:
            target = self.quoted(reply.headers.get("location", "another address"))
            return Unavailable(
                f"{self.host} redirects to {target}; if you trust that, give its URL"
            )
        said = f"{self.host} answered {status}: {self.quoted(complaint(body) or reply.reason)}"
        message = f"{said}; {HINTS.get(status, 'check the server and the model')}"
        if status in (413, 422) or status in (400, 500) and re.search(TOO_LONG, body):
            return TooLong(message)
        if (status in (408, 409, 429) or status >= 500) and "insufficient_quota" not in body:
            return Busy(message, reply.headers.get("retry-after", ""))
        return Unavailable(message)

    def quoted(self, said: object) -> str:
        """What the server said, in short and without the key."""
        text = str(said).replace(self.key, "[key]") if self.key else str(said)
        return " ".join(text.split())[:300]
