"""Ask an OpenAI-compatible server for embeddings. No other file opens a connection."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable, Iterator
from http.client import HTTPException, IncompleteRead
from math import hypot, isfinite
from time import sleep
from urllib import request
from urllib.error import HTTPError
from urllib.parse import SplitResult, quote, urlsplit

KEY = "BM25LAB_API_KEY"
TIMEOUT = 600  # seconds for one batch, which a large model on a small computer can need
WAITS = 1, 2, 4, 8, 16, 32  # seconds before each new try, unless the server names its own
LONGEST_WAIT = 120
BUSY = 408, 429, 502, 503, 504
TOO_LONG = r"(?i)too (large|long|many)|context.(length|size|window)|max.{0,30}(tokens|length)"
SHORTEST = 16  # characters: a text as short as this is not refused for its length
HINTS = {
    401: f"set {KEY} to a key that it accepts",
    403: f"set {KEY} to a key that it accepts",
    404: "check that the URL ends in /v1, and that the server has the model",
    429: "check your quota, or try again later",
}

Vector = list[float]  # of length 1


class TooLong(ValueError):
    """The server refused a request for the size of its texts."""


class Busy(ValueError):
    """The server may answer later: after `wait` seconds, if it said so."""

    def __init__(self, message: str, wait: str = "") -> None:
        super().__init__(message)
        self.wait = float(wait) if re.fullmatch(r"\d+(\.\d+)?", wait) else None


class NoRedirects(request.HTTPRedirectHandler):
    """A redirect is an error, so that the key and the texts go only where the user sent them."""

    def redirect_request(self, *_: object) -> None:
        return None


def unit(vector: list[float]) -> Vector:
    """The vector at length 1, or [] if it has no direction."""
    length = hypot(*vector)
    if not isfinite(length):
        raise ValueError("a vector must hold finite numbers")
    return [value / length for value in vector] if length else []


def halves(text: str) -> list[str]:
    """A text in two, cut at a line's end or a space if there is one near the middle."""
    start, end = len(text) // 3, 2 * len(text) // 3
    cuts = text.find("\n", start, end), text.find(" ", len(text) // 2, end), len(text) // 2
    cut = next(cut for cut in cuts if cut > 0)
    return [half for half in (text[:cut].strip(), text[cut:].strip()) if half]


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


def complaint(body: str) -> str:
    """What an error's body says: OpenAI's {"error": {"message"}}, Ollama's {"error"}, or text."""
    try:
        error = json.loads(body)["error"]
        return str(error["message"] if isinstance(error, dict) else error)
    except (ValueError, KeyError, TypeError, RecursionError):
        return body


class Client:
    """One model at one address."""

    def __init__(self, url: str, model: str, note: Callable[[str], None]) -> None:
        self.note = note
        parts = parse_url(url)
        self.url, self.host, self.model = parts.geturl(), parts.netloc, model
        self.key = os.environ.get(KEY, "").strip()
        if not (self.key.isascii() and self.key.isprintable()):
            raise ValueError(f"{KEY} holds a character that no key has; set it again")
        is_local = parts.hostname in ("localhost", "127.0.0.1", "::1")  # no proxy could reach it
        proxies = request.ProxyHandler({} if is_local else None)
        self.opener = request.build_opener(NoRedirects, proxies)

    def quoted(self, said: object) -> str:
        """What the server said, in short and without the key."""
        text = str(said).replace(self.key, "[key]") if self.key else str(said)
        return " ".join(text.split())[:300]

    def refusal(self, error: HTTPError) -> ValueError:
        """What an HTTP error means for us."""
        with error:
            body = error.read(2**16).decode("utf-8", "replace")
        said = f"{self.host} answered {error.code}: {self.quoted(complaint(body) or error.reason)}"
        message = f"{said}; {HINTS.get(error.code, 'check the server and the model')}"
        if 300 <= error.code < 400:
            target = self.quoted(error.headers.get("Location", "another address"))
            return ValueError(f"{self.host} redirects to {target}; if you trust that, give its URL")
        if error.code in BUSY and "insufficient_quota" not in body:
            return Busy(message, error.headers.get("Retry-After", ""))
        if error.code == 413 or error.code in (400, 422, 500) and re.search(TOO_LONG, body):
            return TooLong(message)
        return ValueError(message)

    def post(self, texts: list[str]) -> bytes:
        """One request, and the body of its answer."""
        headers = {"Content-Type": "application/json", "User-Agent": "bm25lab"}
        if self.key:
            headers["Authorization"] = f"Bearer {self.key}"
        asked = json.dumps({"model": self.model, "input": texts}, ensure_ascii=False)
        sent = request.Request(self.url, asked.encode("utf-8", "replace"), headers)
        try:
            try:
                with self.opener.open(sent, timeout=TIMEOUT) as answer:
                    return bytes(answer.read())
            except HTTPError as error:
                raise self.refusal(error) from None
        except (OSError, HTTPException) as error:
            cause = self.quoted(getattr(error, "reason", error))
            message = f"no answer from {self.host} ({cause}); check the URL, and that it is running"
            was_cut_off = isinstance(error, (ConnectionResetError, IncompleteRead))
            raise (Busy if was_cut_off else ValueError)(message) from None

    def post_patiently(self, texts: list[str]) -> bytes:
        """The same, tried again while the server is busy."""
        for usual_wait in WAITS:
            try:
                return self.post(texts)
            except Busy as busy:
                wait = usual_wait if busy.wait is None else busy.wait
                if wait > LONGEST_WAIT:
                    raise
                self.note(f"{self.host} is busy; trying again in {wait:g} s")
                sleep(wait)
        return self.post(texts)

    def vectors(self, texts: list[str]) -> list[Vector]:
        """A vector for each text. The answer's items may come in any order."""
        body = self.post_patiently(texts)
        try:
            items = enumerate(json.loads(body)["data"])
            found = {item.get("index", place): item["embedding"] for place, item in items}
            if len(found) == len(texts) and all(found.values()):
                return [unit(found[i]) for i in range(len(texts))]
        except (
            ValueError,
            LookupError,
            TypeError,
            AttributeError,
            ArithmeticError,
            RecursionError,
        ):
            pass
        raise ValueError(
            f"{self.host} did not answer with one vector for each text; check that the URL is "
            "the base of an OpenAI-compatible API, which mostly ends in /v1"
        )

    def pieces(self, prefix: str, text: str) -> list[Vector]:
        """A text's vector or, if it is too long for the model, one for each piece of it."""
        try:
            return self.vectors([prefix + text])
        except TooLong:
            if len(text) <= SHORTEST:
                raise
        return [vector for half in halves(text) for vector in self.pieces(prefix, half)]

    def embed(self, prefix: str, texts: list[str]) -> Iterator[list[Vector]]:
        """Each text's vectors. One long text fails its whole batch, which then goes one by one."""
        try:
            together = self.vectors([prefix + text for text in texts]) if texts[1:] else []
        except TooLong:
            together = []
        for i, text in enumerate(texts):
            yield [together[i]] if together else self.pieces(prefix, text)
