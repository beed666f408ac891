"""Drive the MCP server with the official client, in both versions of the protocol.

    pip install mcp
    python3 tests/mcp_client.py python3 -m beyond.mcp

The arguments are the command that starts the server, less its folder. `.ci/run` runs this.
"""

import asyncio
import os
import sys
import tempfile
from pathlib import Path

from jsonschema import Draft202012Validator
from mcp import Client, MCPError, StdioServerParameters

MODES = {"auto": "2026-07-28", "2026-07-28": "2026-07-28", "legacy": "2025-11-25"}


async def use(client, folder):
    """What a model would do, and two of its mistakes."""
    tools = (await client.list_tools()).tools
    assert [tool.name for tool in tools] == ["search", "read"], tools
    for tool in tools:
        Draft202012Validator.check_schema(tool.input_schema)
        assert tool.annotations.read_only_hint, tool

    (folder / "日本.md").write_text("# Otters\n\n## Food\n\nThey eat 魚 and crabs.\n", "utf-8")
    found = await client.call_tool("search", {"query": "crab", "k": 3})
    [hit] = found.structured_content["hits"]
    assert "They eat 魚" in hit["text"], hit
    read = await client.call_tool("read", {"path": hit["path"], "start_line": hit["line"]})
    assert read.content[0].text == "They eat 魚 and crabs.\n", read

    refused = await client.call_tool("read", {"path": str(folder / ".secret.md")})
    assert refused.is_error, refused
    try:
        await client.call_tool("write", {})
    except MCPError as error:
        assert error.code == -32602, error
    else:
        raise AssertionError("an unknown tool was accepted")


async def main(command, *args):
    for mode, version in MODES.items():
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch, "posts")
            folder.mkdir()
            for name in "first.md", ".secret.md":
                (folder / name).write_text("crayfish")
            env = {"XDG_CACHE_HOME": os.path.join(scratch, "cache")}
            server = StdioServerParameters(command=command, args=[*args, str(folder)], env=env)
            async with Client(server, mode=mode, read_timeout_seconds=60) as client:
                assert client.protocol_version == version, client.protocol_version
                await use(client, folder)
        print(f"MCP {version}, by the client's mode {mode}: ok")


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
