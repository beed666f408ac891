// What search.js tells of a hit besides its page: where its links lead, and how many hits there are.

import assert from "node:assert/strict";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { after, test } from "node:test";
import { importFrom, publish, serve } from "./harness.mjs";

const host = await serve(process.env.SITES);
after(host.close);

const filler = (word, times) => `<p>${`Nothing of a ${word} here. `.repeat(times)}`;
const term = (id, signature, text) => `<dt id="${id}">${signature}<dd>${text}`;
publish("manual", {
  "types.html": `<h1>Types</h1>${filler("kind", 2000)}<h2 id="m">Methods</h2><dl>
    ${term("bytes.split", "bytes.split(sep)", "Cuts the bytes.")}
    ${term("str.split", "str.split(sep)", "Cuts the text.")}</dl>And then a walrus.`,
  "fixers.html": `<h1>Fixers</h1><dl>${term("fixer-print", "print", "Mends print, and print.")}`,
  "functions.html": `<h1>Functions</h1>${filler("thing", 500)}<dl>${term("print", "print(x)", "Shows.")}`,
  "otters.html": `<h1>Otters</h1><h2 id="a">Diet</h2>Fish.<h2 id="b">Sea diet</h2>Urchins.
    <h2 id="c">Diet in winter</h2>Crabs.<h2 id="d">Diet</h2>Clams.`,
  "uses.html": "<h1>How to split</h1>Call str.split, and then str.split again.",
  ...Object.fromEntries(
    [...Array(40).keys()].map((n) => [`${n}.html`, `<h1>P${n}</h1>heron ${n}`]),
  ),
});
const script = `${host.url}manual/bm25lab/search.js`;
const { search } = await importFrom(script);
const shown = ({ url, excerpt }) => [url.replace(`${host.url}manual/`, ""), excerpt];
const first = async (query) => shown((await search(query))[0]);

test("the page that defines a name is first, at the definition", async () => {
  for (const query of ["str.split", "str.split()", "Str.Split", "str.split fails"]) {
    assert.deepEqual(await first(query), ["types.html#str.split", "Cuts the text."], query);
  }
  assert.deepEqual(await first("print"), ["functions.html#print", "Shows."]);
});

test("the text after a definition belongs to the heading above", async () => {
  assert.deepEqual(await first("walrus"), ["types.html#m", "And then a walrus."]);
});

test("a match in the title leads to the top, and quotes it", async () => {
  assert.deepEqual(await first("otters"), ["otters.html", "Fish."]);
});

test("a page offers its other places that match as well", async () => {
  const [hit] = await search("diet");
  assert.deepEqual([hit, ...hit.places].map(shown), [
    ["otters.html#a", "Fish."],
    ["otters.html#d", "Clams."],
  ]);
});

test("the total counts every hit, and any number may be asked for", async () => {
  const [few, all] = [await search("heron", 3), await search("heron", 1000)];
  assert.deepEqual([few.length, few.total, all.length, few.notes], [3, 40, 40, []]);
  assert.deepEqual(few.map(shown), all.slice(0, 3).map(shown));
});

test("a new script works while the index of an older format is still in place", async () => {
  const index = `${process.env.SITES}/manual/bm25lab/index.json`;
  const next = index.replace(".json", ".next.json");
  writeFileSync(next, readFileSync(index));
  writeFileSync(index, '{"format":1}');
  const upgraded = await importFrom(`${script}?again`);
  assert.equal((await upgraded.search("walrus")).length, 1);
  renameSync(next, index);
});
