// search.js in Node, without a DOM, held to what the Python gives (see ../expected.py).

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { importFrom, publish, serve } from "./harness.mjs";

const host = await serve(process.env.SITES);
after(host.close);
const get = async (path) => (await fetch(host.url + path)).json();
const expected = await get("expected.json");
const { search } = await importFrom(`${host.url}blog/bm25lab/search.js`);
const script = await importFrom(`${host.url}parity/bm25lab/search.js`);
script.adopt((await get("parity/bm25lab/index.json")).rules);
const slug = (hit) => new URL(hit.url).pathname.replace(/^.(blog|parity)./, "");

test("every text has the same tokens", () => {
  for (const [text, tokens] of expected.tokens) assert.deepEqual(script.tokWords(text), tokens);
});

test("every word has the same stem", () => {
  assert.deepEqual(
    expected.stems.filter(([word, stem]) => script.stem(word) !== stem),
    [],
  );
});

test("every character folds alike", () => {
  assert.deepEqual(
    expected.folds.filter(([char, folded]) => script.fold(char) !== folded),
    [],
  );
});

test("every query gets the best ranking's hits, scores, lacks, total and changes", async () => {
  const wrong = [];
  for (const { lang, query, ...python } of expected.answers) {
    const found = await script.search(query, 10, { lang });
    const hits = found.map((hit, n) => {
      const score = python.hits[n]?.[1];
      return [slug(hit), Math.abs(hit.score - score) < 1e-6 ? score : hit.score, hit.lacks];
    });
    const ours = { hits, total: found.total, changes: found.changes };
    if (!isDeepStrictEqual(ours, python)) wrong.push(JSON.stringify({ lang, query, ours, python }));
  }
  assert.ok(!wrong.length, `${wrong.length} of ${expected.answers.length}:\n${wrong.join("\n")}`);
});

test("with no language to go by, each query finds its own", async () => {
  for (const [query, lang] of [
    ["recursion", "en"],
    ["再帰", "ja"],
    ["재귀", "ko"],
  ]) {
    assert.equal(slug((await search(query))[0]), `${lang}/algorithm-recursion/`);
  }
});

test("menus, footers, lists of posts and the 404 page are not found", async () => {
  assert.deepEqual(await search("Colophon"), []);
  const hits = await search("page not found mysql", 1000);
  assert.deepEqual(
    hits.map(slug).filter((path) => /404|tags\/.+|page\/\d/.test(path)),
    [],
  );
});

test("words are forgiven, and codes are not", async () => {
  const pages = {
    "a.html": "Permalinks go in the front matter. Error 1226.",
    "b.html": "リンゴ and thermostats in C++",
    "c.html": "The form of a constructor",
    "d.html": "A formula in C",
  };
  publish("forms", pages);
  const small = await importFrom(`${host.url}forms/bm25lab/search.js`);
  const marked = async (query, options) =>
    (await small.search(query, 10, options)).flatMap((hit) =>
      hit.marks.excerpt.map((m) => hit.excerpt.slice(...m)),
    );
  for (const [query, ...words] of [
    ["permalnks", "Permalinks"],
    ["frontmatter", "front", "matter"],
    ["perma links", "Permalinks"],
    ["therm", "thermostats"],
    ["thermostat", "thermostats"],
    ["りんご", "リンゴ"],
    ["c++", "C"],
    ["constructor", "constructor"],
    ["form", "form"],
    ["form*", "form", "formula"],
    ["1227"],
    ["error1227"],
    ["error1226", "Error", "1226"],
    ["?!"],
    [""],
  ]) {
    assert.deepEqual(await marked(query), words, query);
  }
  await assert.rejects(small.search("form", 0), RangeError);
});

test("a reader gets their own variety of a language, or else a near one", async () => {
  const langs = ["pt-BR", "pt-PT", "en", ""];
  publish("langs", Object.fromEntries(langs.map((l) => [`x${l}.html`, `<html lang="${l}">casa`])));
  const small = await importFrom(`${host.url}langs/bm25lab/search.js`);
  const found = async (lang) =>
    (await small.search("casa", 10, { lang })).map((h) => h.lang).sort();
  assert.deepEqual(await found("pt-BR"), ["", "pt-br"]);
  assert.deepEqual(await found("pt"), ["", "pt-br", "pt-pt"]);
  assert.deepEqual(await found("fr"), ["", "en", "pt-br", "pt-pt"]);
});

test("an excerpt comes from deep in a long page, under its heading", async () => {
  const filler = "<p>Nothing to see here.".repeat(1000);
  publish("long", { "a b#.html": `<h1>T</h1>${filler}<h2 id="深 い">Deep</h2>An otter.${filler}` });
  const [hit] = await (await importFrom(`${host.url}long/bm25lab/search.js`)).search("otter");
  assert.equal(hit.url, `${host.url}long/a%20b%23.html#${encodeURIComponent("深 い")}`);
  assert.deepEqual(
    [hit.heading, hit.excerpt.slice(0, 9), hit.marks.excerpt],
    ["Deep", "An otter.", [[3, 8]]],
  );
});
