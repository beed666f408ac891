"""Programs that stay running, each in its own process: a kept Folder, and an MCP server."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from time import perf_counter
from typing import Any

from bench import PYTHON, ROOT, Bench

# Run in a checkout, old or new. For each query that comes in, it prints the call's milliseconds.
KEEP_A_FOLDER = """
import json, sys, time
from beyond import Folder
folder = Folder(sys.argv[1])
def quoted(hits): return [(hit.line, hit.snippet) for hit in hits]
for line in sys.stdin:
    query, start = json.loads(line), time.perf_counter()
    {call}
    print(1000 * (time.perf_counter() - start), flush=True)
"""


class Program:
    """A process that answers each line of JSON with another."""

    def __init__(self, bench: Bench, name: str, command: Sequence[object], cwd: Path) -> None:
        words, environment = [str(word) for word in command], bench.environment(name)
        self.name = name
        self.process = Popen(
            words, env=environment, cwd=cwd, stdin=PIPE, stdout=PIPE, stderr=DEVNULL
        )

    def send(self, value: object) -> None:
        self.process.stdin.write(json.dumps(value).encode() + b"\n")
        self.process.stdin.flush()

    def receive(self) -> Any:
        if not (line := self.process.stdout.readline()):
            raise ValueError(f"{self.name} has stopped")
        return json.loads(line)

    def close(self) -> None:
        self.process.communicate()


class KeptFolder(Program):
    def __init__(self, bench: Bench, age: str, call: str) -> None:
        command = PYTHON, "-c", KEEP_A_FOLDER.format(call=call), bench.folder
        super().__init__(bench, f"kept, {age}", command, bench.checkouts[age])

    def milliseconds(self, query: str) -> float:
        self.send(query)
        return self.receive()


class McpClient(Program):
    """Our server's. It is timed from outside: from writing a request to parsing its reply."""

    def __init__(self, bench: Bench, name: str, command: Sequence[object]) -> None:
        super().__init__(bench, name, command, ROOT)
        client = {"name": "bench", "version": "1"}
        self.request("initialize", protocolVersion="2025-11-25", capabilities={}, clientInfo=client)
        self.send({"jsonrpc": "2.0", "method": "notifications/initialized"})

    def request(self, method: str, **params: object) -> Any:
        self.send({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        reply = self.receive()
        if "error" in reply or reply["result"].get("isError"):
            raise ValueError(f"{self.name} refused {params}: {reply}")
        return reply["result"]

    def search(self, query: str) -> list[Any]:
        result = self.request("tools/call", name="search", arguments={"query": query, "k": 10})
        return result["structuredContent"]["hits"]

    def milliseconds(self, query: str) -> float:
        start = perf_counter()
        self.search(query)
        return 1000 * (perf_counter() - start)
