"""An embeddings server on loopback, with the habits of llama.cpp's, TEI's and OpenAI's."""

import json
import random
import threading
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from beyond.meaning.model import PROBE

TOPICS = [("fox", "den"), ("owl", "nocturnal", "hoot"), ("mice",)]


def vector(text):
    """How often each topic comes up. Like a real one, it is not of length 1, and never zero."""
    return [sum(map(text.lower().count, words)) for words in TOPICS] + [0.5]


def bag_of_words(text, size=64):
    """The sum of a random direction for each word: texts that share words lie close."""
    directions = [direction(word, size) for word in text.lower().split()]
    return [sum(values) for values in zip(*directions)]


@cache
def direction(word, size):
    rng = random.Random(word)
    return [rng.gauss(0.2, 1) for _ in range(size)]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append((self.path, self.headers.get("Authorization"), asked))
        scripted = server.script.pop(0) if server.script else None
        status, body, headers = scripted or self.answer(asked["input"])
        data = body.encode() if isinstance(body, str) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(data), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def answer(self, texts):
        server = self.server
        server.awake.wait()
        if len(texts) > server.most_texts:
            message = f"batch size {len(texts)} > maximum allowed batch size {server.most_texts}"
            return 422, {"message": message, "code": 422, "type": "Validation"}, {}
        if not texts or "" in texts:
            return 400, {"error": {"message": "input cannot be empty"}}, {}
        if any(len(text.split()) > server.most_words for text in texts):
            return server.too_long
        server.embedded += [text for text in texts if text != PROBE.text]
        items = [{"index": i, "embedding": server.vector(text)} for i, text in enumerate(texts)]
        return 200, {"data": items[::-1]}, {}

    def log_message(self, *_):
        pass


def start(test):
    """A server that stops with the test. It first gives the replies in `script`; None is usual."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.script, server.requests, server.embedded = [], [], []
    server.too_long = 500, {"error": {"message": "input (600 tokens) is too large to process"}}, {}
    server.vector, server.most_words, server.most_texts = vector, 500, 32
    server.awake = threading.Event()  # it hangs while this is cleared
    server.awake.set()
    server.handle_error = lambda *_: None  # such as a client that has given up
    server.url = f"http://127.0.0.1:{server.server_port}/v1"
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    test.addCleanup(server.server_close)
    test.addCleanup(server.shutdown)
    test.addCleanup(server.awake.set)
    return server
