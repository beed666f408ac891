// Search a static site: `await search(query)` gives [{url, title, excerpt, score}], the best first.
// It needs no DOM. It fetches its index from beside itself.

import { describe } from "./excerpt.js";
import { Reader } from "./forms.js";
import { rank } from "./rank.js";
import { download, Index, Store } from "./store.js";
import { Tokenizer } from "./words.js";
/** @import { Rules } from "./words.js" */

/**
 * @typedef {object} Hit
 * @property {string} url with the anchor of the best heading, unless the title matches better
 * @property {string} title
 * @property {string} excerpt plain text, never HTML
 * @property {number} score
 * @property {string} heading the one that the url leads to, or ""
 * @property {Record<"title" | "heading" | "excerpt", [number, number][]>} marks
 *   where the query's words start and end in each
 * @property {string} lang
 */

const FORMAT = 1; // as in command.py
const LONGEST_QUERY = 300; // characters

/** @type {ReturnType<typeof openSite> | undefined} */
let opened;

/** Ask the host which index is current. All else may come from a cache: its names never recur. */
async function openSite(path = "index.json") {
  /** @type {{format: number, folders: Record<string, string>, rules: Rules}} */
  const { format, folders, rules } = await download(path, { cache: "no-cache" });
  if (format !== FORMAT) {
    await fetch(import.meta.url, { cache: "reload" });
    throw new Error("bm25lab: this script is older than the index; reload the page");
  }
  const stores = Object.entries(folders).map(([lang, folder]) => new Store(lang, folder));
  return { rules, stores, tokenizer: new Tokenizer(rules) };
}

/**
 * The indexes for a reader of pt-BR: pt-BR's, or else any pt's, or else all.
 * Pages that name no language are for every reader.
 * @param {Store[]} stores
 * @param {string} lang
 */
function storesFor(stores, lang) {
  const same = stores.filter((store) => store.lang === lang);
  const akin = stores.filter((store) => store.lang.split("-")[0] === lang.split("-")[0]);
  if (!lang || !akin.length) return stores;
  return [...(same.length ? same : akin), ...stores.filter((store) => !store.lang)];
}

/**
 * @param {Awaited<ReturnType<typeof openSite>>} site
 * @param {string} query
 * @param {number} k
 * @param {string} lang
 * @param {boolean} typing
 */
async function searchSite({ rules, stores, tokenizer }, query, k, lang, typing) {
  const chosen = storesFor(stores, lang.toLowerCase());
  const index = new Index(chosen, await Promise.all(chosen.map((store) => store.about())));
  const terms = await new Reader(index, tokenizer, rules).read(query, typing);
  // A kanji that is only there as part of a pair is not marked where it stands without it.
  const marked = terms
    .filter((a) => !a.isRun || !terms.some((b) => b !== a && b.label.includes(a.label)))
    .flatMap((term) => [...term.forms.keys()]);
  const ranked = rank(terms, index.lengths, rules, k);
  return Promise.all(ranked.map((found) => describe(found, index, new Set(marked), tokenizer)));
}

/**
 * The k best pages. It rejects if the index can't be fetched.
 * @param {string} query
 * @param {number} k
 * @param {object} options
 * @param {string} [options.lang] the page's own by default; "" for every language
 * @param {boolean} [options.typing] whether the last word may be unfinished
 * @returns {Promise<Hit[]>}
 */
export async function search(query, k = 10, options = {}) {
  if (!Number.isInteger(k) || k < 1) throw new RangeError("k must be a whole number, 1 or more");
  const { lang = globalThis.document?.documentElement.lang ?? "", typing = false } = options;
  const text = query.slice(0, LONGEST_QUERY);
  try {
    opened ??= openSite();
    return await searchSite(await opened, text, k, lang, typing);
  } catch {
    // The site may have been rebuilt, and its old pieces deleted. Ask again, past any CDN.
    opened = openSite(`index.json?${Date.now()}`);
    return searchSite(await opened, text, k, lang, typing);
  }
}
