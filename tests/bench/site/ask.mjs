// Asks an indexed site, straight from its files: node ask.mjs SITE < queries.json
// Prints each query's first address, from the site's root.

import { readFileSync } from "node:fs";
import { json } from "node:stream/consumers";
import { pathToFileURL } from "node:url";

const root = pathToFileURL(`${process.argv[2]}/`);
const script = new URL("bm25lab/search.js", root);
globalThis.fetch = async (url) => new Response(readFileSync(new URL(url)));
const source = readFileSync(script, "utf8").replaceAll("import.meta.url", JSON.stringify(script));
const { search } = await import(`data:text/javascript,${encodeURIComponent(source)}`);

const firsts = [];
for (const query of await json(process.stdin)) {
  const [hit] = await search(query, 1);
  firsts.push(decodeURIComponent(hit?.url.slice(root.href.length) ?? ""));
}
console.log(JSON.stringify(firsts));
