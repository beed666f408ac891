// What search.js adds to the Python's reading of a query: completions, marks, notes and a limit.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { importFrom, publish, serve } from "./harness.mjs";

const host = await serve(process.env.SITES);
after(host.close);

const PAGES = {
  default: "The default is kept.",
  defaultdict: "A defaultdict, and one more defaultdict.",
  split: "Call str.split on it.",
  str: "A str is text.",
  middleware: "ミドルウェアを書く。",
  noodles: "エラーの後でラーメンを食べる。",
  kyoto: "京都の寺と、都の京。",
  cat: "고양이가 잔다.",
  server: "서버를 끈다.",
  search: "검색을 한다.",
  pool: "How the pool is exhausted, and what to do.",
  identifier: "Call pool_is_exhausted first.",
};
const html = Object.entries(PAGES).map(([name, text], n) => [
  `${name}.html`,
  `<h1>${n}</h1>${text}`,
]);
publish("queries", Object.fromEntries(html));
const { search } = await importFrom(`${host.url}queries/bm25lab/search.js`);
const names = (hits) => hits.map((hit) => hit.url.match(/(\w+)\.html/)[1]);
const typing = (query) => search(query, 10, { typing: true });

test("a half-typed word finds what it is on the way to, and is no change", async () => {
  for (const [page, ...steps] of [
    ["defaultdict", "defaultd", "defaultdic"],
    ["split", "str.sp", "str.spli"],
    ["middleware", "ミ", "ミド", "ミドルウ"],
    ["cat", "고", "공", "고야", "고양", "고양ㅇ", "고양이", "고양익"],
    ["server", "섭", "서버", "서벌", "서버르", "서버를"],
    ["search", "거", "검", "검ㅅ", "검새"],
  ]) {
    for (const step of steps) {
      const hits = await typing(step);
      assert.deepEqual([names(hits), hits.changes], [[page], []], step);
    }
  }
});

test("a whole word comes before its completions, and only the last word has any", async () => {
  assert.deepEqual(names(await typing("default")), ["default", "defaultdict"]);
  for (const query of ["default ", '"default"', "default kept"]) {
    assert.deepEqual(names(await typing(query)), ["default"], query);
  }
});

test("a stray word does not hide the completion that the other words point to", async () => {
  const pages = {
    "index.html": "<h1>Create index</h1>How.",
    "stray.html": "<h1>Types</h1>An ind.",
  };
  for (let n = 0; n < 20; n++)
    pages[`${n}.html`] = `<h1>${n}</h1>${n % 2 ? "index" : "create"} ${n}`;
  publish("stray", pages);
  const small = await importFrom(`${host.url}stray/bm25lab/search.js`);
  const first = async (query) => (await small.search(query, 1, { typing: true }))[0].title;
  assert.deepEqual([await first("create ind"), await first("ind")], ["Create index", "Types"]);
});

test("a word that no page holds is named, while typing too", async () => {
  const hits = await typing("exhuasted 날씨");
  assert.deepEqual(hits.notes, [
    "no page holds 'exhuasted'; searched for 'exhausted'",
    "no page holds '날씨'",
  ]);
  assert.deepEqual(hits[0].lacks, ["날씨"]);
  const codes = Array.from({ length: 20 }, (_, n) => `x${100 + n}`).join(" ");
  assert.equal((await search(codes)).notes.at(-1), "nor 12 more of the query's words");
});

test("marks leave out small words, and a word's pieces where they stand without it", async () => {
  for (const [query, ...marked] of [
    ["how is the default kept", "default", "kept"],
    ["ラーメン", "ラーメン"],
    ["京都", "京都"],
  ]) {
    const [{ excerpt, marks }] = await search(query);
    const found = marks.excerpt.map((mark) => excerpt.slice(...mark));
    assert.deepEqual(found, marked);
  }
});

test("a phrase must stand in the page, unless its quotes came with a pasted error", async () => {
  assert.deepEqual(names(await search('"pool is exhausted"')), ["pool"]);
  const none = await search('"exhausted pool"');
  assert.deepEqual([none.total, none.notes], [0, ['no page holds the phrase "exhausted pool"']]);
  const pasted = await search('error 7: pool "my-pool" exhausted at once');
  assert.ok(names(pasted).includes("pool"));
  assert.match(pasted.notes.at(-1), /searched without the quotes/);
});

test("all of a long query is read, up to the command's limit", async () => {
  const log = "2024-05-03 12:30:01 retrying\n".repeat(3000);
  assert.deepEqual(names(await search(`${log} defaultdict`)), ["defaultdict"]);
  await assert.rejects(search(log + log), { name: "RangeError", message: /100,000 characters/ });
});
