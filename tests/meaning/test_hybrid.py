import json
import random
import shutil
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from statistics import pstdev
from unittest import mock

import search
from beyond import Folder, command
from beyond.meaning import client, model, nearness, vectors
from tests.meaning import mock_server
from tests.support import FolderTest, Terminal, call, spawn

POSTS = {
    "fox.md": "---\ntitle: Reynard\ntags: [mammal]\n---\nThe fox sleeps in a den under the oak.\n",
    "wood.md": "# The wood\n\nA stream runs by.\n\n## By night\n\nAn owl hoots in the oak.\n",
    "mice.md": "---\ntitle: Small fry\ntags: [mammal]\n---\nMice eat the seeds.\n",
}


class Searching(FolderTest):
    def setUp(self):
        super().setUp()
        self.write(POSTS)
        self.server = mock_server.start(self)
        self.flags = "--embeddings", self.server.url, "--model", "m"
        patch = mock.patch.object(client, "sleep")
        self.sleep = patch.start()
        self.addCleanup(patch.stop)

    def run_hybrid(self, *args, **options):
        return call(command, self.posts, *args, *self.flags, **options)

    def hybrid(self, *args):
        return json.loads(self.run_hybrid("--json", *args).out)["hybrid"]

    def found(self, *args):
        return [hit["id"] for hit in self.hybrid(*args)]

    def folder(self, **options):
        return Folder(self.posts, embeddings=self.server.url, model="m", **options)

    def sent_by(self, *args):
        self.server.embedded.clear()
        self.hybrid(*args)
        return self.server.embedded

    def in_the_file(self, statement):
        [file] = (self.caches / "vectors").iterdir()
        with closing(sqlite3.connect(file)) as db, db:
            return db.execute(statement).fetchall()


class Ranking(Searching):
    def test_a_page_found_by_meaning_alone_is_quoted_at_its_nearest_passage(self):
        self.assertEqual(self.best_ids("nocturnal"), [])
        hit = self.hybrid("nocturnal")[0]
        quoted = hit["id"], hit["line"], hit["snippet"], hit["by_meaning"]
        self.assertEqual(quoted, ("wood", 7, "An owl hoots in the oak.", True))
        self.assertIn("The wood  (by meaning alone)", self.run_hybrid("nocturnal").out)
        self.assertIn("wood.md:7:1:An owl", self.run_hybrid("nocturnal", "--vimgrep").out)
        self.assertEqual(self.found("nocturnal", "--passages")[0], "wood#by-night")

    def test_a_page_that_holds_the_words_is_quoted_at_them(self):
        hit = next(hit for hit in self.hybrid("nocturnal stream") if hit["id"] == "wood")
        self.assertEqual((hit["line"], hit["by_meaning"]), (3, False))

    def test_the_score_is_the_documented_sum(self):
        hits = self.hybrid("den", "--explain")
        [keyword_hit] = self.best("den")
        spread = pstdev(hit["cosine"] for hit in hits)
        for hit in hits:
            keywords = keyword_hit["score"] / search.idf(1, 3) if hit["id"] == "fox" else 0
            meaning = 0.4 * hit["cosine"] / spread
            self.assertAlmostEqual(hit["score"], keywords + meaning)
            shares = [(share["field"] == "meaning", share["score"]) for share in hit["terms"]]
            self.assertAlmostEqual(sum(score for _, score in shares), hit["score"])
            self.assertAlmostEqual(dict(shares)[True], meaning)
        self.assertAlmostEqual(hits[0]["cosine"], 2.25 / (1.25 * 4.25) ** 0.5, places=5)
        self.assertRegex(self.run_hybrid("den", "--explain").out, r"keywords [\d.]+ \+ meaning")

    def test_words_that_no_page_holds_leave_less_to_the_keywords(self):
        hit = next(
            hit for hit in self.hybrid("seeds nocturnal", "--explain") if hit["id"] == "mice"
        )
        keywords = sum(share["score"] for share in hit["terms"] if share["field"] != "meaning")
        total_idf = search.idf(1, 3) + search.idf(0, 3)
        self.assertAlmostEqual(keywords, self.best("seeds nocturnal")[0]["score"] / total_idf)

    def test_phrases_and_filters_bind_what_the_model_finds(self):
        self.assertEqual(self.found('nocturnal "the oak"'), ["wood", "fox"])
        self.assertEqual(sorted(self.found("nocturnal", "--tag", "mammal")), ["fox", "mice"])
        self.assertEqual(self.found("nocturnal", "--not", "oak"), ["mice"])

    def test_several_folders_are_ranked_as_one(self):
        alone = self.folder().search("nocturnal oak")
        (other := self.scratch / "other").mkdir()
        (self.posts / "wood.md").rename(other / "wood.md")
        folder = Folder([self.posts, other], embeddings=self.server.url, model="m")
        both = folder.search("nocturnal oak")
        self.assertEqual(self.server.embedded[-2:], [self.server.embedded[4], "nocturnal oak"])
        self.assertEqual([hit.score for hit in both], [hit.score for hit in alone])
        self.assertEqual([hit.id for hit in folder.search("hoot", within=["f*"])], ["posts/fox"])

    def test_listing_a_tag_sends_nothing(self):
        self.assertEqual(self.found("--tag", "mammal"), ["fox", "mice"])
        self.assertEqual(self.server.requests, [])

    def test_pages_that_are_all_as_near_go_by_their_keywords(self):
        self.server.vector = lambda text: [0.1, 0.7, 0.3]
        hits = self.hybrid("seeds")
        self.assertEqual(hits[0]["id"], "mice")
        self.assertAlmostEqual(hits[1]["score"], 0.4, places=5)

    def test_another_method_sends_nothing(self):
        self.assertIn("best", json.loads(self.run_hybrid("den", "--json", "--method", "best").out))
        self.assertEqual(self.server.requests, [])

    def test_the_lectures_command_takes_it_too(self):
        self.assertEqual(self.hits("nocturnal", *self.flags, method="hybrid")[0]["id"], "wood")

    def test_bad_arguments(self):
        self.assertError(call(command, self.posts, "den", "--model", "m"), "--embeddings URL")
        self.assertError(call(command, self.posts, "den", "--method", "hybrid"), "--embeddings")
        self.assertRaises(ValueError, Folder, self.posts, embeddings=self.server.url)

    def test_a_keyword_search_loads_none_of_it(self):
        loaded = spawn("-X", "importtime", "-m", "beyond", self.posts, "den").err
        self.assertIn("beyond.rank.best", loaded)
        self.assertNotRegex(loaded, r"beyond\.meaning|sqlite3|urllib\.request|\bssl\b")


class Following(Searching):
    def test_the_first_search_says_what_goes_where_and_later_ones_send_the_query(self):
        result = self.run_hybrid("den", "--json")
        size = sum(map(len, self.server.embedded[1:]))
        said = f"sending 4 passages ({size} characters) to 127.0.0.1:{self.server.server_port}"
        self.assertEqual((result.err, json.loads(result.out)["notes"]), (said + "\n", [said]))
        self.assertEqual(self.sent_by('"an owl"'), ["an owl"])
        self.assertEqual(self.sent_by("owl", "--passages"), ["owl"])
        self.assertEqual(self.sent_by("owl", "--exclude", "fox.md"), ["owl"])

    def test_a_terminal_sees_progress_and_the_time_left(self):
        self.write({f"more{i}.md": f"text {i}" for i in range(99)})
        clock = iter(range(10**9, 2 * 10**9, 5))
        with mock.patch.object(time, "monotonic", lambda: next(clock)):
            shown = self.run_hybrid("den", stream=Terminal).err
        self.assertRegex(shown, r"Embedding passages \d+/103, about \d+ min left")

    def test_an_edit_sends_only_its_passage_and_nothing_that_was_deleted(self):
        self.best("den")
        (self.posts / "mice.md").unlink()
        self.assertNotIn("seeds", " ".join(self.sent_by("den")))
        self.write({"wood.md": POSTS["wood.md"].replace("stream", "fox")})
        self.assertEqual(self.sent_by("den"), ["den", "The wood\nThe wood\nA fox runs by."])

    def test_ctrl_c_keeps_the_work(self):
        self.write({f"more{i}.md": f"text {i}" for i in range(40)})
        self.server.script, self.sleep.side_effect = [None, None, (503, "", {})], KeyboardInterrupt
        self.assertEqual(self.run_hybrid("den").status, 130)
        self.assertEqual(len(self.sent_by("den")), 1 + 44 - model.FIRST_BATCH)

    def test_old_vectors_do_not_pile_up_but_another_folders_stay(self):
        self.write({"a.md": "Elsewhere"}, self.scratch / "other")
        other = call(command, self.scratch / "other", "elsewhere", *self.flags)
        with mock.patch.object(vectors, "SPARE", 3):
            for i in range(30):
                self.write({"mice.md": f"Draft {i}"})
                self.hybrid("den")
        self.assertLess(self.in_the_file("SELECT count(*) FROM vectors")[0][0], 20)
        self.assertLess(self.in_the_file("SELECT count(*) FROM sketches")[0][0], 6)
        again = call(command, self.scratch / "other", "elsewhere", *self.flags)
        self.assertEqual(again, other._replace(err=""))

    def test_a_claim_lapses_a_month_after_its_index_has_gone(self):
        self.hybrid("den", "--exclude", "fox.md")
        for index in self.caches.glob("index-*"):
            shutil.rmtree(index)
        now = time.time()
        for days, claims in (0, 2), (29, 2), (31, 1):
            self.write({"mice.md": f"Day {days}"})
            with mock.patch.object(vectors, "time", mock.Mock(time=lambda d=days: now + d * 86400)):
                self.hybrid("den")
            self.assertEqual(self.in_the_file("SELECT count(*) FROM claims"), [(claims,)])

    def test_a_kept_folder_outlives_damage_and_a_swapped_model(self):
        folder = self.folder()
        expected = [hit.as_json() for hit in folder.search("nocturnal")]
        for harm in (
            lambda: self.in_the_file("DELETE FROM vectors"),
            lambda: self.in_the_file("UPDATE vectors SET numbers = zeroblob(99)"),
            lambda: shutil.rmtree(self.caches),
        ):
            harm()
            self.assertEqual([hit.as_json() for hit in folder.search("nocturnal")], expected)
        self.server.vector = mock_server.bag_of_words
        fresh = self.folder(cache=False).search("stream")
        self.assertEqual([h.score for h in folder.search("stream")], [h.score for h in fresh])

    def test_threads_share_a_folder_and_send_each_passage_once(self):
        for cache in True, False:
            folder = self.folder(cache=cache)
            with ThreadPoolExecutor(4) as threads:
                for i in range(3):
                    self.write({"mice.md": f"Draft {i} {cache}"})
                    self.server.embedded.clear()
                    answers = list(threads.map(folder.search, ["nocturnal"] * 8))
                    self.assertEqual({(h.method, h[0].id) for h in answers}, {("hybrid", "wood")})
                    self.assertEqual(self.server.embedded.count(f"mice\nDraft {i} {cache}"), 1)

    def test_index_embeds_in_the_background_while_keywords_serve(self):
        go_on = threading.Event()
        self.addCleanup(go_on.set)
        self.server.vector = lambda text: (
            ("seeds" not in text or go_on.wait()) and mock_server.vector(text)
        )
        folder = self.folder()
        folder.index()
        with mock.patch.object(model, "WAIT_FOR_A_TURN", 0.01):
            self.assertIn("still being embedded", folder.search("den").notes[-1])
        go_on.set()
        hits = folder.search("nocturnal")
        self.assertEqual((hits.method, hits[0].id, hits.announced), ("hybrid", "wood", []))

    def test_a_slow_server_gets_small_batches(self):
        self.write({f"more{i}.md": f"text {i}" for i in range(10)})
        with mock.patch.object(model, "perf_counter", lambda: len(self.server.embedded)):
            self.hybrid("den")
        sizes = [len(asked["input"]) for _, _, asked in self.server.requests]
        self.assertEqual(sizes, [1 + 1, 8, 2, 2, 2 + 1])  # the probe comes first and last

    def test_without_a_cache_nothing_is_written(self):
        self.assertEqual(self.found("nocturnal", "--no-cache")[0], "wood")
        self.assertFalse(self.caches.exists())

    def test_random_edits_give_a_fresh_folders_results(self):
        self.server.vector, rng, folder = mock_server.bag_of_words, random.Random(0), self.folder()
        words = [f"w{i}" for i in range(30)]
        for _ in range(15):
            text = "\n\n## A\n\n".join(" ".join(rng.sample(words, 5)) for _ in range(2))
            self.write({f"p{rng.randrange(6)}.md": text})
            (self.posts / f"p{rng.randrange(12)}.md").unlink(missing_ok=True)
            asked = " ".join(rng.sample(words, 2)), 10, rng.random() < 0.5
            kept, fresh = folder.search(*asked), self.folder(cache=False).search(*asked)
            self.assertEqual([hit.as_json() for hit in kept], [hit.as_json() for hit in fresh])


class ServerTrouble(Searching):
    def assertKeywordsAlone(self, *words):
        result = self.run_hybrid("den", "--json")
        answer = json.loads(result.out)
        self.assertEqual((result.status, answer["best"]), (0, self.best("den")))
        self.assertNotIn("hybrid", answer)
        for word in "keywords alone", *words:
            self.assertIn(word, answer["notes"][-1])
            self.assertIn(word, result.err)

    def test_one_that_is_down(self):
        self.server.shutdown()
        self.server.server_close()
        self.assertKeywordsAlone("no answer from 127.0.0.1", "running")
        self.assertEqual(self.folder().search("den").method, "best")

    def test_one_that_hangs(self):
        self.server.awake.clear()
        with mock.patch.object(model, "AT_ONCE", model.AT_ONCE._replace(timeout=0.05)):
            self.assertKeywordsAlone("in 0.05 s")

    def test_one_that_asks_for_a_wait_is_not_waited_for(self):
        self.server.script = [(429, "", {"Retry-After": "20"})]
        self.assertKeywordsAlone("429")
        self.sleep.assert_not_called()

    def test_one_that_fails_on_the_passages(self):
        self.server.script = [None, *[(500, "Oops", {})] * 9]
        self.assertKeywordsAlone("500: Oops")

    def test_a_single_500_goes_unnoticed(self):
        self.server.script = [(500, "", {})]
        self.assertEqual(self.found("nocturnal")[0], "wood")


class LargeFolder(Searching):
    def test_the_sketches_find_what_reading_every_vector_finds(self):
        self.server.vector, rng = mock_server.bag_of_words, random.Random(0)
        words = [f"w{i}" for i in range(200)]
        for i in range(150):
            sections = [f"## {word}\n\n" + " ".join(rng.sample(words, 4)) for word in words[i:][:5]]
            self.write({f"p{i}.md": "\n\n".join(sections)})
        folder = self.folder()
        (self.posts / "p7.md").unlink()
        for _ in range(10):
            query, passages = " ".join(rng.sample(words, 3)), rng.random() < 0.5
            exact = folder.search(query, 3, passages)
            with mock.patch.object(nearness, "FEW", 0):
                with mock.patch.object(nearness, "cosine", wraps=nearness.cosine) as compared:
                    quick = folder.search(query, 3, passages)
            self.assertEqual([(h.id, h.cosine) for h in quick], [(h.id, h.cosine) for h in exact])
            self.assertLess(compared.call_count, 500)
