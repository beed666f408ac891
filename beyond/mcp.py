"""Let a language model search and read folders of Markdown, by the Model Context Protocol.

    python3 -m beyond.mcp ~/notes ~/work/docs

A client starts this program, and they exchange JSON-RPC, a message a line. This file is the
protocol, and tools.py is what the model sees.

The main thread reads the messages, and answers all but the tools' calls at once. Each tool has a
queue and a thread for those. The first job of the search tool's thread is to index the folders.
"""

from __future__ import annotations

import json
import os
import sys
from contextlib import suppress
from queue import SimpleQueue
from threading import Condition, Thread
from typing import Any, NamedTuple

from . import __version__, command, terminal, tools
from .folder import Folder
from .tools import Json

# From 2026-07-28, each request names its version. Before, `initialize` agreed on one.
MODERN = "2026-07-28"
LEGACY = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"]
VERSIONS = [MODERN, *LEGACY]
META = "io.modelcontextprotocol/"  # starts the protocol's own keys in `_meta`
METHODS = "server/discover", "initialize", "ping", "tools/list", "tools/call"

SERVER = {"name": "bm25lab", "version": __version__}
CAPABILITIES: Json = {"tools": {}}
CACHING = {"ttlMs": 0, "cacheScope": "private"}  # the tools name the user's folders

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603
UNSUPPORTED_VERSION = -32022


class ProtocolError(Exception):
    """A fault in a message, with JSON-RPC's code for it."""

    def __init__(self, code: int, message: str, data: Json | None = None) -> None:
        self.as_json: Json = {"code": code, "message": tools.shortened(message)}
        if data:
            self.as_json["data"] = data


class Request(NamedTuple):
    """A message from the client. One without an id is a notification, and gets no reply."""

    id: int | str | None
    method: str
    params: Json

    @property
    def meta(self) -> Json:
        meta = self.params.get("_meta")
        return meta if isinstance(meta, dict) else {}

    @property
    def version(self) -> object:
        return self.meta.get(META + "protocolVersion")


def decode(line: bytes) -> Json:
    try:
        message = json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        raise ProtocolError(PARSE_ERROR, "not JSON in UTF-8; send one message a line") from None
    if not isinstance(message, dict):
        raise ProtocolError(INVALID_REQUEST, "a message must be one JSON object")
    return message


def as_id(value: Any) -> int | str | None:
    """The value, if a request may have it as its id."""
    return value if type(value) in (int, str) else None


def as_request(message: Json) -> Request:
    method, params = message.get("method"), message.get("params")
    if message.get("jsonrpc") != "2.0" or not isinstance(method, str):
        raise ProtocolError(INVALID_REQUEST, 'a request needs "jsonrpc": "2.0" and a method')
    if "id" in message and as_id(message["id"]) is None:
        raise ProtocolError(INVALID_REQUEST, "an id must be a string or a whole number")
    if "id" in message and not isinstance(params, (dict, type(None))):
        raise ProtocolError(INVALID_PARAMS, "params must be an object")
    return Request(message.get("id"), method, params if isinstance(params, dict) else {})


class Server:
    """One client's server. serve() runs in the main thread, and work() in each tool's."""

    def __init__(self, folder: Folder, described: list[Json]) -> None:
        self.folder = folder
        self.tools = {tool["name"]: tool for tool in described}
        self.is_initialized = False
        self.calls: dict[str, SimpleQueue[Request]] = {name: SimpleQueue() for name in self.tools}
        self.awaited: list[object] = []  # the ids of calls that are neither answered nor cancelled
        self.turn = Condition()  # held to write a line, or to change `awaited`

    def serve(self) -> None:
        """Answer until the input ends, and then finish the calls that are still awaited."""
        for name in self.tools:
            Thread(target=self.work, args=[name], daemon=True).start()
        for line in sys.stdin.buffer:
            if line.strip():
                self.receive(line)
        with self.turn:
            self.turn.wait_for(lambda: not self.awaited)

    def receive(self, line: bytes) -> None:
        message = {}
        try:
            message = decode(line)
            request = as_request(message)
            if request.id is not None:
                self.check(request)
                self.answer(request)
            elif request.method == "notifications/cancelled":
                self.stop_awaiting(as_id(request.params.get("requestId")))
        except ProtocolError as error:
            self.send({"id": as_id(message.get("id")), "error": error.as_json})

    def check(self, request: Request) -> None:
        """Raise ProtocolError unless we have the request's method, in a version that we serve."""
        if request.method not in METHODS:
            raise ProtocolError(METHOD_NOT_FOUND, f"there is no method {request.method!r}")
        if request.version is None:
            if not self.is_initialized and request.method not in ("initialize", "ping"):
                remedy = f"give {META}protocolVersion in _meta, or start with initialize"
                raise ProtocolError(INVALID_PARAMS, remedy)
        elif not isinstance(request.version, str):
            raise ProtocolError(INVALID_PARAMS, f"{META}protocolVersion must be a string")
        elif request.version not in VERSIONS:
            data = {"supported": VERSIONS, "requested": request.version}
            raise ProtocolError(UNSUPPORTED_VERSION, "unsupported protocol version", data)
        elif not isinstance(request.meta.get(META + "clientCapabilities"), dict):
            raise ProtocolError(INVALID_PARAMS, f"give {META}clientCapabilities in _meta")

    def answer(self, request: Request) -> None:
        if request.method == "tools/call":
            self.enqueue(request)
            return
        result: Json = {}  # a ping's
        if request.method == "server/discover":
            result = {"supportedVersions": VERSIONS, "capabilities": CAPABILITIES, **CACHING}
        elif request.method == "tools/list":
            result = {"tools": list(self.tools.values()), **CACHING}
        elif request.method == "initialize":
            asked = request.params.get("protocolVersion")
            agreed = asked if asked in LEGACY else LEGACY[0]
            result = {"protocolVersion": agreed, "capabilities": CAPABILITIES, "serverInfo": SERVER}
            self.is_initialized = True
        self.send(reply_to(request, result))

    def enqueue(self, call: Request) -> None:
        name, arguments = call.params.get("name"), call.params.get("arguments")
        if not isinstance(name, str) or name not in self.tools:
            raise ProtocolError(INVALID_PARAMS, f"the tools are search and read, not {name!r}")
        if not isinstance(arguments, (dict, type(None))):
            raise ProtocolError(INVALID_PARAMS, "arguments must be an object")
        with self.turn:
            self.awaited.append(call.id)
        self.calls[name].put(call)

    def work(self, name: str) -> None:
        """Run one tool's calls, in the order in which they came."""
        if name == "search":
            with suppress(Exception):  # the first search will meet it again, and tell the model
                self.folder.index(passages=True)
        while True:
            call = self.calls[name].get()
            if call.id in self.awaited:
                reply = self.run(call)
                with self.turn:
                    if self.stop_awaiting(call.id):
                        self.send(reply)

    def run(self, call: Request) -> Json:
        tool, arguments = self.tools[call.params["name"]], call.params.get("arguments") or {}
        try:
            return reply_to(call, tools.call(self.folder, tool, arguments))
        except Exception as error:  # our own fault, which must not leave the client waiting
            return {"id": call.id, "error": ProtocolError(INTERNAL_ERROR, repr(error)).as_json}

    def stop_awaiting(self, call_id: object) -> bool:
        """Was this call still awaited? From now on it is not."""
        with self.turn:
            if call_id not in self.awaited:
                return False
            self.awaited.remove(call_id)
            self.turn.notify()
            return True

    def send(self, message: Json) -> None:
        with self.turn:
            try:
                print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)
            except OSError:  # the client has gone
                os._exit(141)


def reply_to(request: Request, result: Json) -> Json:
    if request.version == MODERN:
        result = {"resultType": "complete", **result, "_meta": {META + "serverInfo": SERVER}}
    return {"id": request.id, "result": result}


@terminal.command
def main() -> None:
    parser = terminal.Parser(__doc__)
    if parser.prog == "mcp.py":
        parser.prog = "python3 -m beyond.mcp"
    parser.add_argument("folders", nargs="+", metavar="FOLDER", help="searched as one collection")
    command.add_folder_options(parser)
    args = parser.parse_intermixed_args()
    paths = [os.path.expanduser(path) for path in args.folders]  # a client starts no shell
    for path in paths:
        if not os.path.isdir(path):
            raise ValueError(f"there is no folder {os.path.abspath(path)}; give its whole path")
    if not sys.stdin:
        raise ValueError("standard input is closed; an MCP client sends its requests there")
    if sys.stdin.isatty():
        terminal.note("waiting for an MCP client's messages; Ctrl-C ends")
    names = [tools.well_formed(os.path.abspath(path)) for path in paths]
    described = tools.describe(names, knows_meaning=bool(args.embeddings))
    server = Server(command.open_folder(paths, args), described)
    try:
        server.serve()
    except KeyboardInterrupt:
        os._exit(130)
    os._exit(0)  # sys.exit would wait for any indexing, which is safe to drop at any moment


if __name__ == "__main__":
    sys.exit(main())
