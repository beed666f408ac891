import json
import os
import shlex
import unittest
from unittest import mock

from beyond import command
from beyond.meaning import client
from beyond.measure.embeddings import PATIENT
from tests.meaning import mock_server
from tests.measure.support import Evaluating
from tests.support import call

SECRET = "sk-not-a-real-key"


class Embedding(Evaluating):
    def setUp(self):
        super().setUp()
        self.server = mock_server.start(self)
        self.waits = []
        for patch in (
            mock.patch.object(client, "sleep", self.waits.append),
            mock.patch.dict(os.environ, {client.KEY: SECRET}),
        ):
            patch.start()
            self.addCleanup(patch.stop)

    def embed(self, *args):
        result = self.evaluate("--json", "--embeddings", self.server.url, "--model", "m", *args)
        self.assertNotIn(SECRET, result.out + result.err)
        return result

    def ranks(self, *args, system="embeddings"):
        return json.loads(self.embed(*args).out)["sets"][0]["systems"][system]["ranks"]

    def assertFails(self, *words):
        result = self.embed()
        self.assertError(result._replace(err=result.err.splitlines(True)[-1]), "error: ", *words)


class Ranking(Embedding):
    def test_embeddings_close_a_gap_and_are_added_to_best(self):
        self.assertEqual(self.ranks(), [1, 5, 1, 1])
        self.label("quokka\tquokka")  # only Best searches file names, and no vector knows the word
        self.write({"quokka.md": "---\ntitle: Another\n---\nmice mice mice"})
        self.assertGreater(self.ranks()[0], 3)
        self.assertEqual(self.ranks("--brief", system="hybrid/embeddings"), [1])

    def test_a_post_is_as_near_as_its_nearest_passage(self):
        self.write({"mixed.md": "## A\n\nfox fox fox fox\n\n## B\n\nmice\n"})
        self.label("mice\tmixed")
        self.assertEqual(self.ranks(), [1])

    def test_the_hybrid_is_the_commands_from_the_same_vectors(self):
        self.server.vector = mock_server.bag_of_words
        words = "fox owl mice den oak dusk bird tree".split()
        self.write({f"p{i}.md": " ".join(words[i % 8 :: 1 + i % 3]) + f" w{i}" for i in range(20)})
        labels = [(f"{words[i % 8]} {words[i % 5]} x{i}", f"p{i}") for i in range(20)]
        self.label("".join(f"{query}\t{answer}\n" for query, answer in labels))
        ranks = self.ranks(system="hybrid/embeddings")
        self.server.embedded.clear()
        for (query, answer), rank in zip(labels, ranks):
            model = "--embeddings", self.server.url, "--model", "m"
            hits = json.loads(call(command, self.posts, query, "--json", *model).out)["hybrid"]
            self.assertEqual({hit["id"]: i for i, hit in enumerate(hits, 1)}.get(answer), rank)
        self.assertEqual(self.server.embedded, [query for query, _ in labels])

    def test_a_verdict_for_it_gives_a_command_that_runs(self):
        self.label("".join(f"nocturnal {i}x\towl\n" for i in range(10)))
        flags = "--embeddings", self.server.url, "--model", "m", "--query-prefix", "q: "
        line = self.evaluate(*flags).out.splitlines()[-1]
        words = shlex.split(line.replace("QUERY", "nocturnal"))
        self.assertEqual(words[:3], ["python3", "-m", "beyond"])
        self.assertIn("owl.md", call(command, *words[3:], "-k", 1).out)
        self.assertEqual(self.server.embedded[-1], "q: nocturnal")

    def test_a_linking_page_does_not_compete(self):
        self.label("query\tanswer\tlinked_from\nmice\tMy fox\ttwin0 | twin1\n")
        self.assertEqual(self.ranks(), [3])

    def test_what_is_sent_is_announced_and_prefixed(self):
        said = self.embed("--query-prefix", "Q: ", "--passage-prefix", "P: ").err
        self.assertEqual([text[:3] for text in self.server.embedded], ["Q: "] * 4 + ["P: "] * 6)
        size = sum(map(len, self.server.embedded[4:]))
        self.assertIn(f"6 passages ({size} characters) to 127.0.0.1:", said)
        self.assertEqual(
            {(path, key, asked["model"]) for path, key, asked in self.server.requests},
            {("/v1/embeddings", f"Bearer {SECRET}", "m")},
        )

    def test_a_text_that_is_too_long_is_split_and_none_of_it_is_lost(self):
        self.write({"long.md": "mice " * 150 + "word " * 100 + "nocturnal"})
        self.label("nocturnal\tlong\n" + "mice " * 80 + "\ttwin0\n")
        self.server.most_words = 50
        for model, refusal in {
            "llama.cpp": self.server.too_long,
            "llama.cpp too": (400, {"error": {"type": "exceed_context_size_error"}}, {}),
            "openai": (400, {"error": {"message": "maximum context length is 8192 tokens"}}, {}),
            "ollama": (500, {"error": "the input length exceeds the context length"}, {}),
            "tei": (422, {"message": "`inputs` must have less than 50 tokens. Given: 60"}, {}),
        }.items():
            self.server.too_long, self.server.embedded = refusal, []
            self.assertEqual(self.ranks("--model", model)[0], 1)
            self.assertEqual(" ".join(self.server.embedded).count("word"), 100)


class KeptVectors(Embedding):
    def test_a_second_run_sends_only_what_is_new(self):
        first = self.embed()
        self.server.embedded.clear()
        self.assertEqual(self.embed(), first._replace(err=""))
        self.write({"owl.md": "Owls slept"})
        self.embed()
        self.assertEqual(self.server.embedded, ["owl\nOwls slept"])
        self.embed("--model", "another")
        self.assertEqual(len(self.server.embedded), 1 + 10)

    def test_so_does_a_run_after_ctrl_c(self):
        self.write({f"more{i}.md": "text" for i in range(40)})
        self.server.script = [None, None, None, (503, "", {})]
        with mock.patch.object(client, "sleep", side_effect=KeyboardInterrupt):
            self.assertEqual(self.embed().status, 130)
        self.assertIn("sending 38 passages", self.embed().err)
        self.assertEqual(len(self.server.embedded), 4 + 46)

    @unittest.skipIf(os.name == "nt", "Windows has no such modes")
    def test_they_are_private(self):
        self.embed()
        [file] = (self.caches / "vectors").iterdir()
        self.assertEqual([path.stat().st_mode & 0o77 for path in (file, file.parent)], [0, 0])

    def test_damaged_ones_are_replaced(self):
        first = self.embed()
        [file] = (self.caches / "vectors").iterdir()
        file.write_bytes(b"x" * 5000)
        self.assertEqual(self.embed(), first)

    def test_without_a_place_to_keep_them_it_still_runs(self):
        self.write({"vectors": "a file"}, self.caches)
        self.assertEqual(self.ranks(), [1, 5, 1, 1])

    def test_another_model_under_the_same_name_is_noticed(self):
        self.embed()
        self.server.vector = lambda text: mock_server.vector(text)[::-1]
        self.label("hoot\towl")
        self.assertIn("m is now another model", self.embed().err)
        self.assertEqual(self.ranks(), [1])

    def test_so_is_one_that_is_swapped_in_midway(self):
        self.write({f"more{i}.md": "text" for i in range(40)})
        requests, vector = self.server.requests, mock_server.vector
        self.server.vector = lambda text: vector(text)[::-1] if requests[3:] else vector(text)
        self.assertFails("changed its model")
        self.assertIn("sending 46 passages", self.embed().err)


class Failures(Embedding):
    def test_a_busy_server_is_tried_again(self):
        cut_off = 200, "{", {"Content-Length": 9}
        self.server.script = [(503, "Loading", {}), (429, "", {"Retry-After": "7"}), cut_off]
        self.server.script += [(500, "Oops", {}), (409, "", {})]
        self.assertEqual(self.ranks(), [1, 5, 1, 1])
        self.assertEqual(self.waits, [1, 7, 4, 8, 16])

    def test_but_not_for_ever(self):
        self.server.script = [(503, "Loading", {})] * 99
        self.assertFails("503: Loading")
        self.assertEqual(self.waits, PATIENT.waits)

    def test_the_rest_fail_at_once_in_one_line(self):
        nan = {"data": [{"index": i, "embedding": [float("nan")]} for i in range(1)]}
        for status, body, words in [
            (401, {"error": {"message": f"Incorrect key:\n{SECRET}"}}, "key: [key]; set BM25LAB"),
            (404, {"error": 'model "m" not found'}, 'model "m" not found; check'),
            (429, {"error": {"message": "Pay", "code": "insufficient_quota"}}, "quota"),
            (200, "<html>", "one vector for each"),
            (200, {"data": []}, "one vector for each"),
            (200, {"data": [{"index": 0, "embedding": [0, 0.0]}]}, "all zeros"),
            (200, nan, "one vector for each"),
        ]:
            self.server.script = [(status, body, {})]
            self.assertFails(words)
        self.assertEqual(self.waits, [])

    def test_a_refusal_that_halving_does_not_cure_is_in_the_servers_words(self):
        self.server.script = [(422, {"message": "No such input", "code": 422}, {})] * 99
        self.assertFails("answered 422: No such input; check")

    def test_a_batch_that_is_too_large_is_halved(self):
        self.server.most_texts = 2
        self.assertEqual(self.ranks(), [1, 5, 1, 1])

    def test_zeros_are_not_kept(self):
        self.server.vector = lambda text: [0] * 4 if "hooted" in text else mock_server.vector(text)
        self.assertFails("all zeros")
        self.server.vector = mock_server.vector
        self.assertEqual(self.ranks(), [1, 5, 1, 1])

    def test_a_redirect_is_not_followed(self):
        other = mock_server.start(self)
        for status in 301, 302, 303, 307, 308:
            self.server.script = [(status, "", {"Location": other.url})]
            self.assertFails(f"redirects to {other.url}")
        self.assertEqual(other.requests, [])

    def test_a_server_that_has_stopped(self):
        self.server.shutdown()
        self.server.server_close()
        self.assertFails("no answer from 127.0.0.1", "running")

    def test_bad_arguments_send_nothing_and_show_no_secret(self):
        url = self.server.url
        self.assertError(self.evaluate("--embeddings", url), "--model")
        self.assertError(self.embed("--embeddings", url.removeprefix("http://")), "address")
        self.assertError(
            self.embed("--embeddings", url.replace("//", f"//a:{SECRET}@")), "password"
        )
        with mock.patch.dict(os.environ, {client.KEY: f"{SECRET}\nx"}):
            self.assertError(self.embed(), client.KEY)
        self.assertEqual(self.server.requests, [])
