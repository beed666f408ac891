// Search a static site: `await search(query)` gives [{url, title, excerpt, score}], the best first.
// It needs no DOM. It fetches its index from beside itself.

import { definers } from "./definitions.js";
import { describe } from "./excerpt.js";
import { Reader } from "./forms.js";
import { rank } from "./rank.js";
import { download, Language, SiteIndex } from "./store.js";
import { Tokenizer } from "./words.js";
/** @import { Rules } from "./words.js" */

/**
 * A place in a page, as it is shown.
 * @typedef {object} Place
 * @property {string} url with the place's anchor
 * @property {string} heading the one that the url leads to, or "" for the top
 * @property {string} excerpt plain text, never HTML
 * @property {Record<"heading" | "excerpt", [number, number][]>} marks
 *   where the query's words start and end in the heading and the excerpt
 */

/**
 * @typedef {{title: string, marks: {title: [number, number][]}}} Titled
 * @typedef {Place & Titled & {score: number, lang: string, places: Place[]}} Hit
 * @typedef {{typed: string, searched: string}} Change `searched` is "" if nothing was instead
 * @typedef {Hit[] & {total: number, notes: string[], changes: Change[]}} Hits
 */

const FORMAT = 2; // as in command.py
const LONGEST_QUERY = 300; // characters

/** @type {ReturnType<typeof openSite> | undefined} */
let opened;

/** Ask the host which index is current. All else may come from a cache: its names never recur. */
async function openSite(path = "index.json") {
  /** @type {{format: number, languages: Record<string, string>, rules: Rules}} */
  let site = await download(path, { cache: "no-cache" });
  // A build that changes the format leaves its index here, until the scripts are all replaced.
  if (site.format < FORMAT) site = await download("index.next.json", { cache: "no-cache" });
  if (site.format !== FORMAT) {
    await fetch(import.meta.url, { cache: "reload" });
    throw new Error("bm25lab: this script is older than the index; reload the page");
  }
  const languages = Object.entries(site.languages).map(([lang, name]) => new Language(lang, name));
  return { rules: site.rules, languages, tokenizer: new Tokenizer(site.rules) };
}

/**
 * The indexes for a reader of pt-BR: pt-BR's and plain pt's, or else any pt's, or else all.
 * Pages that name no language are for every reader.
 * @param {Language[]} languages
 * @param {string} wanted
 */
function languagesFor(languages, wanted) {
  const base = wanted.split("-")[0];
  const akin = languages.filter(({ lang }) => lang.split("-")[0] === base);
  if (!wanted || !akin.length) return languages;
  const hasOwn = wanted !== base && akin.some(({ lang }) => lang === wanted);
  const chosen = hasOwn ? akin.filter(({ lang }) => lang === wanted || lang === base) : akin;
  return [...chosen, ...languages.filter(({ lang }) => !lang)];
}

/**
 * The hits with more keys, which a loop or a comparison of the list does not see.
 * @param {Hit[]} hits
 * @param {{total: number, notes: string[], changes: Change[]}} facts
 */
function withFacts(hits, facts) {
  for (const [key, value] of Object.entries(facts)) Object.defineProperty(hits, key, { value });
  return /** @type {Hits} */ (hits);
}

/**
 * @param {Awaited<ReturnType<typeof openSite>>} site
 * @param {string} query
 * @param {number} k
 * @param {string} lang
 * @param {boolean} typing
 */
async function searchSite({ rules, languages, tokenizer }, query, k, lang, typing) {
  const index = await SiteIndex.of(languagesFor(languages, lang.toLowerCase().replace("_", "-")));
  const reading = new Reader(index, tokenizer, rules).read(query, typing);
  const [terms, defining] = await Promise.all([reading, definers(query, index)]);
  // A kanji that is only there as part of a pair is not marked where it stands without it.
  const marked = terms
    .filter((a) => !a.isRun || !terms.some((b) => b !== a && b.label.includes(a.label)))
    .flatMap((term) => [...term.forms.keys()]);
  const ranked = rank(terms, index.lengths, rules, k, defining);
  const hits = await describe(ranked, defining, index, new Set(marked), tokenizer);
  const total = new Set(terms.flatMap((term) => [...term.pages.keys()])).size;
  return withFacts(hits, { total, notes: [], changes: [] });
}

/**
 * The k best pages. It rejects if the index can't be fetched.
 * @param {string} query
 * @param {number} k
 * @param {object} options
 * @param {string} [options.lang] the page's own by default; "" for every language
 * @param {boolean} [options.typing] whether the last word may be unfinished
 * @returns {Promise<Hits>}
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
