"""qmd's keyword search, which loads no model. It is used if `qmd` is on the PATH.

npm install --global @tobilu/qmd    # it needs Node 22
"""

from __future__ import annotations

import shutil
from typing import Any

from bench import Bench
from kept import McpClient

SEARCH = ["qmd", "search", "-n", 10, "--"]
UPDATE = ["qmd", "update"]


def is_installed() -> bool:
    return bool(shutil.which("qmd"))


def add(bench: Bench) -> list[object]:
    """The command that indexes the same files as we do."""
    mask = "**/*.{md,mdx,markdown}"
    return ["qmd", "collection", "add", bench.folder, "--name", "posts", "--mask", mask]


class QmdClient(McpClient):
    """qmd's MCP server, on a new index."""

    def __init__(self, bench: Bench) -> None:
        bench.forget("qmd")
        bench.milliseconds("qmd", add(bench))
        super().__init__(bench, "qmd", ["qmd", "mcp"])

    def search(self, query: str) -> list[Any]:
        """It refuses a query with an odd quote, so quotes are left out."""
        searches = [{"type": "lex", "query": query.replace('"', " ")}]
        arguments = {"searches": searches, "limit": 10, "rerank": False}
        result = self.request("tools/call", name="query", arguments=arguments)
        return result["structuredContent"]["results"]
