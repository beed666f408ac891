"""The MCP server, by its pipes. tests/mcp_client.py drives it with the official client."""

import json
import os
import re
import shutil
import subprocess
import sys
import unittest
from itertools import count

from beyond import Folder, __version__, tools
from tests.meaning import mock_server
from tests.support import ROOT, FolderTest, spawn

POSTS = {
    "otter.md": "---\ntitle: Otters\ntags: [wild]\n---\nOn the river.\n\n"
    "## Food\n\nThey eat fish.\n",
    "farm/cow.md": "# Cows\n\nCows drink from the river. 牛は草を食べる。\n",
}
VERSION = "io.modelcontextprotocol/protocolVersion"
META = {VERSION: "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}}
# A server whose indexing lasts until its folder holds a file named go.
SLOW = """
import os, sys, time
from beyond import Folder, mcp
def index(self, passages):
    while not os.path.exists(sys.argv[1] + "/go"):
        time.sleep(0.01)
Folder.index = index
mcp.main()
"""


class ServerTest(FolderTest):
    def setUp(self):
        super().setUp()
        self.write(POSTS)
        self.ids = count(1)

    def start(self, *args, program=("-m", "beyond.mcp"), **env):
        line = [sys.executable, *program, *(args or [self.posts])]
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        self.server = subprocess.Popen(line, cwd=ROOT, env={**os.environ, **env}, **pipes)
        self.addCleanup(self.server.communicate)
        self.addCleanup(self.server.kill)

    def send(self, message):
        line = message if isinstance(message, bytes) else json.dumps(message).encode()
        self.server.stdin.write(line + b"\n")
        self.server.stdin.flush()

    def receive(self):
        return json.loads(self.server.stdout.readline())

    def post(self, method, **params):
        """Send a request, and return its id."""
        number = next(self.ids)
        params = {"_meta": META, **params}
        self.send({"jsonrpc": "2.0", "id": number, "method": method, "params": params})
        return number

    def request(self, method, **params):
        number = self.post(method, **params)
        reply = self.receive()
        self.assertEqual((reply["jsonrpc"], reply["id"]), ("2.0", number))
        return reply

    def call(self, name, **arguments):
        return self.request("tools/call", name=name, arguments=arguments)["result"]

    def find(self, query, **arguments):
        result = self.call("search", query=query, **arguments)
        self.assertFalse(result["isError"], result)
        self.assertEqual(json.loads(result["content"][0]["text"]), result["structuredContent"])
        return result["structuredContent"]

    def titles(self, query, **arguments):
        return sorted(hit["title"] for hit in self.find(query, **arguments)["hits"])

    def read(self, name, **arguments):
        result = self.call("read", path=str(self.posts / name), **arguments)
        self.assertFalse(result["isError"], result)
        return [block["text"] for block in result["content"]]

    def assertRefused(self, result, words=""):
        self.assertTrue(result["isError"], result)
        self.assertIn(words, result["content"][0]["text"])


class Protocol(ServerTest):
    def test_the_modern_version_needs_no_handshake(self):
        self.start()
        listed = self.request("tools/list")["result"]
        self.assertEqual([tool["name"] for tool in listed["tools"]], ["search", "read"])
        self.assertIn(str(self.posts), listed["tools"][0]["description"])
        found = self.request("server/discover")["result"]
        self.assertEqual(found["supportedVersions"][:2], ["2026-07-28", "2025-11-25"])
        self.assertEqual(found["capabilities"], {"tools": {}})
        for result in listed, found:
            self.assertEqual(result["resultType"], "complete")
            self.assertLessEqual({"ttlMs", "cacheScope"}, result.keys())
            server = result["_meta"]["io.modelcontextprotocol/serverInfo"]
            self.assertEqual(server, {"name": "bm25lab", "version": __version__})

    def test_each_modern_request_names_a_version_that_we_serve(self):
        self.start()
        error = self.request("tools/list", _meta={**META, VERSION: "2099-01-01"})["error"]
        self.assertEqual((error["code"], error["data"]["requested"]), (-32022, "2099-01-01"))
        self.assertIn("2026-07-28", error["data"]["supported"])
        for meta in {}, [], {VERSION: "2026-07-28"}, {**META, VERSION: ["2026-07-28"]}:
            self.assertEqual(self.request("tools/list", _meta=meta)["error"]["code"], -32602)

    def test_older_versions_start_with_a_handshake(self):
        self.start()
        self.assertEqual(self.request("ping", _meta={})["result"], {})
        latest = "2025-11-25"
        for asked, agreed in (latest, latest), ("2025-06-18", "2025-06-18"), ("2099", latest):
            result = self.request("initialize", _meta={}, protocolVersion=asked)["result"]
            self.assertEqual(result["protocolVersion"], agreed)
        self.send({"jsonrpc": "2.0", "method": "notifications/initialized"})
        self.send({"jsonrpc": "2.0", "id": 0, "method": "tools/list"})
        self.assertEqual(len(self.receive()["result"]["tools"]), 2)

    def test_bad_messages_get_their_errors_and_the_server_goes_on(self):
        self.start()
        ping = {"jsonrpc": "2.0", "id": "a", "method": "ping"}
        for message, code, its_id in [
            (b"{oops", -32700, None),
            (b'"\xff"', -32700, None),
            (b"[" * 200_000, -32700, None),
            (b"3", -32600, None),
            ([ping], -32600, None),
            ({**ping, "id": None}, -32600, None),
            ({**ping, "id": True}, -32600, None),
            ({**ping, "jsonrpc": "1.0"}, -32600, "a"),
            ({**ping, "method": 3}, -32600, "a"),
            ({**ping, "method": "resources/list"}, -32601, "a"),
            ({**ping, "params": [1]}, -32602, "a"),
        ]:
            self.send(message)
            reply = self.receive()
            self.assertEqual((reply["error"]["code"], reply["id"]), (code, its_id), message)
        for params in {}, {"name": "write"}, {"name": []}, {"name": "read", "arguments": "a.md"}:
            self.assertEqual(self.request("tools/call", **params)["error"]["code"], -32602)
        self.assertEqual(self.titles("fish"), ["Otters"])

    def test_notifications_and_blank_lines_get_no_reply(self):
        self.start()
        self.send(b"\r")
        for method in "tools/list", "odd", "notifications/cancelled":
            for params in None, [], {"requestId": [1]}:
                self.send({"jsonrpc": "2.0", "method": method, "params": params})
        self.assertIn("result", self.request("ping"))

    def test_only_searches_wait_for_the_index_and_they_can_be_cancelled(self):
        self.start(program=("-c", SLOW))
        call = {"name": "search", "arguments": {"query": "fish"}}
        cancelled, kept = self.post("tools/call", **call), self.post("tools/call", **call)
        params = {"requestId": cancelled}
        self.send({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": params})
        for method in "ping", "tools/list", "server/discover":
            self.assertIn("result", self.request(method))
        self.assertEqual(self.read("otter.md"), [POSTS["otter.md"]])
        self.write({"go": ""})
        self.assertEqual(self.receive()["id"], kept)

    def test_the_end_of_input_waits_for_calls_but_not_for_the_index(self):
        self.start(program=("-c", SLOW))
        self.assertEqual(self.server.communicate(timeout=60), (b"", b""))
        self.assertEqual(self.server.returncode, 0)
        self.start()
        self.post("tools/call", name="search", arguments={"query": "fish"})
        self.assertIn(b"They eat fish", self.server.communicate(timeout=60)[0])

    def test_a_fault_of_ours_is_an_error_and_the_server_goes_on(self):
        broken = "from beyond import Folder, mcp; Folder.read = lambda *_: 1 / 0; mcp.main()"
        self.start(program=("-c", broken))
        reply = self.request("tools/call", name="read", arguments={"path": "otter.md"})
        self.assertEqual(reply["error"]["code"], -32603)
        self.assertEqual(self.titles("fish"), ["Otters"])

    def test_any_text_crosses_in_any_locale(self):
        self.start(PYTHONIOENCODING="cp1252")
        params = {"_meta": META, "name": "search", "arguments": {"query": "草"}}
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        self.send(json.dumps(message, ensure_ascii=False).encode())
        self.assertIn("牛は草を", self.receive()["result"]["content"][0]["text"])
        for result in self.call("search", query="fish \ud800"), self.call("read", path="\ud800"):
            self.assertNotRegex(json.dumps(result, ensure_ascii=False), "[\ud800-\udfff]")

    def test_the_command(self):
        self.assertIn("example:", spawn("-m", "beyond.mcp", "--help").out)
        self.assertError(spawn("-m", "beyond.mcp"), "FOLDER")
        self.assertError(spawn("-m", "beyond.mcp", self.posts, "missing"), "missing")
        self.write({"bee.md": "# Bees\n\nriver"}, self.scratch / "more")
        self.start("~/posts", "--exclude", "farm", self.scratch / "more")
        self.assertEqual(self.titles("river"), ["Bees", "Otters"])


class Meaning(ServerTest):
    def test_the_hybrid_is_served_and_described(self):
        self.start(self.posts, "--embeddings", mock_server.start(self).url, "--model", "m")
        [search, _] = self.request("tools/list")["result"]["tools"]
        self.assertIn("words and meaning", search["description"])
        self.assertIn("cosine", self.find("fish")["hits"][0])


class Search(ServerTest):
    def setUp(self):
        super().setUp()
        self.start()

    def test_hits_are_folders_passages(self):
        expected = Folder(self.posts).search("river zzzz", passages=True).as_json()
        self.assertEqual(
            self.find("river zzzz"), {"hits": expected["best"], "notes": expected["notes"]}
        )

    def test_arguments(self):
        self.assertEqual(self.titles("river", k=None), ["Cows", "Otters"])
        self.assertEqual(len(self.titles("river", k=1.0)), 1)
        self.assertEqual(self.titles("river", tags=["wild"]), ["Otters"])
        self.assertEqual(self.titles("river", within="farm"), ["Cows"])
        self.assertEqual(self.titles("", tags=["wild"]), ["Otters"])

    def test_a_tags_list_says_when_it_is_cut(self):
        self.write({f"{n}.md": "# Page\n\nText #birds\n\n## More\n\nText" for n in range(7)})
        self.assertIn("raise k", self.find("", tags=["birds"])["notes"][0])
        found = self.find("", tags=["birds"], k=7)
        self.assertEqual((len({hit["path"] for hit in found["hits"]}), found["notes"]), (7, []))

    def test_wrong_arguments_are_told_to_the_model(self):
        for arguments, words in [
            ({}, "give query"),
            ({"query": 3}, "query must be a string"),
            ({"query": "?"}, "nothing to search for"),
            ({"query": "fish", "limit": 3}, "query, k, tags, within"),
            ({"query": "fish", "tags": [1]}, "list of strings"),
            *(({"query": "fish", "k": k}, "whole number") for k in (0, True, "3", 1.5, 1e999)),
        ]:
            self.assertRefused(self.call("search", **arguments), words)

    def test_each_edit_is_seen_at_once(self):
        for word in "heron", "egret", "crane":
            self.write({"bird.md": f"# {word}"})
            self.assertEqual(self.titles(word), [word])
        shutil.rmtree(self.posts)
        self.assertRefused(self.call("search", query="crane"), "posts")
        self.write(POSTS)
        self.assertEqual(self.titles("fish"), ["Otters"])

    def test_a_reply_suits_a_prompt_whatever_the_pages(self):
        tags = ", ".join(f"{'t' * 600}{n}" for n in range(50))
        odd = f"---\ntitle: {'長' * 5000}\ntags: [{tags}]\n---\n# {'x' * 9000}\nzebra " + '"' * 9000
        self.write({f"long{n}.md": "yak " * 5000 for n in range(40)})
        self.write({f"odd{n}.md": odd for n in range(40)})
        self.write({f"bad{n}.md": b"\xff" for n in range(500)})
        for query in "yak zzzz", "zebra zzzz":
            found = self.find(query, k=10**30)
            self.assertLess(tools.size(found), tools.REPLY_BYTES + 500)
            self.assertTrue(found["hits"])
            for words in "more notes", "zzzz", "cut short", "only the first":
                self.assertIn(words, " ".join(found["notes"]))
        texts = [hit["text"] for hit in self.find("yak", k=30)["hits"]]
        self.assertEqual((len(texts), texts[-1]), (30, "…"))
        self.assertRegex(texts[0], "(yak ){900}.*…$")


class Read(ServerTest):
    def test_a_hits_lines(self):
        self.start()
        [hit] = self.find("fish")["hits"]
        lines = {key: hit[key] for key in ("start_line", "end_line")}
        self.assertEqual(self.read(hit["path"], **lines)[0].strip(), "## Food\n\nThey eat fish.")
        self.assertEqual(self.read("otter.md"), [POSTS["otter.md"]])
        self.assertEqual(self.read("otter.md", start_line=9, end_line=99), ["They eat fish.\n"])
        for lines in {"start_line": 99}, {"start_line": 3, "end_line": 2}, {"start_column": 9}:
            self.assertRefused(self.call("read", path=hit["path"], **lines))

    def test_following_the_notes_gives_a_long_file_whole(self):
        text = "short\n" * 9000 + "長い" * 20_000 + "\n" + "x" * 40_000 + "\nend\n"
        self.write({"long.md": text})
        self.start()
        pieces, onwards = [], {}
        while onwards is not None:
            piece, *cut = self.read("long.md", **onwards)
            self.assertLessEqual(len(piece.encode()), tools.REPLY_BYTES)
            pieces.append(piece)
            onwards = {k: int(n) for k, n in re.findall(r"(\w+)=(\d+)", cut[0])} if cut else None
        self.assertEqual("".join(pieces), text)

    @unittest.skipUnless(os.name == "posix" and shutil.which("git"), "needs links and git")
    def test_nothing_that_a_search_passes_over(self):
        inside = [".hidden.md", ".dot/a.md", "ignored.md", "excluded.md", "key.txt"]
        self.write({name: "secret" for name in [*inside, "node_modules/a.md"]})
        self.write({"outside.md": "secret", "out/a.md": "secret", "key": "secret"}, self.scratch)
        self.write({".gitignore": "ignored.md"})
        subprocess.run(["git", "init", "--quiet", self.posts], check=True)
        (self.posts / "linked").symlink_to(self.scratch / "out")
        (self.posts / "key.md").symlink_to(self.scratch / "key")
        self.start(self.posts, "--exclude", "excluded.md")
        self.assertEqual(self.titles("secret"), [])
        ways_out = ["../outside.md", "farm/../../outside.md", "linked/a.md", "key.md"]
        for name in *inside, *ways_out, "node_modules/a.md", "farm", "", "missing.md", "a\0.md":
            for path in name, f"{self.posts}/{name}":
                self.assertRefused(self.call("read", path=path))
        self.assertRefused(self.call("read", path=str(self.scratch / "outside.md")))

        self.assertEqual(self.read("otter.md"), [POSTS["otter.md"]])
        self.write({".gitignore": "otter.md"})
        self.assertRefused(self.call("read", path=str(self.posts / "otter.md")))
