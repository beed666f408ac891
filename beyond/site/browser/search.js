// Search a static site: `await search(query)` gives [{url, title, excerpt, score}], the best first.
// It needs no DOM. It fetches its index from beside itself.
//
// words, wording, terms, forms, unspaced, spelling, readings, second_look and ranking each mirror
// the file of that name in beyond/rank/, and take their constants from it through rules.js.
// The rest is the browser's own:
//
//   store.js        fetches the index; postings.js gives it the Python's face
//   typing.js       completes the last word
//   phrases.js      finds "quoted phrases"
//   definitions.js  favours the page that defines a name
//   excerpt.js      says where a hit leads, and what is shown of it, with marks.js

import { definers } from "./definitions.js";
import { describe } from "./excerpt.js";
import { looksPasted, phrasesIn, withoutQuotes, withPhrase } from "./phrases.js";
import { Postings } from "./postings.js";
import { Ranking } from "./ranking.js";
import { read } from "./readings.js";
import { adopt, NUMBERS, regex } from "./rules.js";
import { download, Language, SiteIndex } from "./store.js";
import { len } from "./words.js";
/** @import { Rules } from "./rules.js" */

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
 * @typedef {Place & Titled & {score: number, lang: string, lacks: string[], places: Place[]}} Hit
 * @typedef {{typed: string, searched: string}} Change `searched` is "" if nothing was instead
 * @typedef {Hit[] & {total: number, notes: string[], changes: Change[]}} Hits
 */

const FORMAT = 2; // as in command.py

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
  adopt(site.rules);
  return Object.entries(site.languages).map(([lang, name]) => new Language(lang, name));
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

/** What a reader is told of the words that no page holds, as in rank/best.py. @param {Change[]} changes */
function notesOn(changes) {
  const notes = changes.slice(0, NUMBERS.MOST_GUESSED).map(({ typed, searched }) => {
    return `no page holds '${typed}'${searched ? `; searched for '${searched}'` : ""}`;
  });
  const more = changes.length - notes.length;
  return more ? [...notes, `nor ${more.toLocaleString("en")} more of the query's words`] : notes;
}

/**
 * One search: the query's readings and phrases, the ranking, and then the hits and notes.
 * @param {Postings} index
 * @param {string} query
 * @param {number} k
 * @param {boolean} typing
 * @returns {Promise<Hits>}
 */
async function answer(index, query, k, typing) {
  const phrases = phrasesIn(query);
  const [asRead, defining, ...holders] = await Promise.all([
    read(index, withoutQuotes(query), phrases.join(" "), typing),
    definers(query, index.site),
    ...phrases.map((phrase) => withPhrase(index, phrase)),
  ]);
  const ranking = new Ranking(index, asRead, (page) => holders.every((pages) => pages.has(page)));
  if (!ranking.hits.length && phrases.length && looksPasted(query)) {
    const found = await answer(index, query.replace(regex("QUOTATION_MARK"), " "), k, typing);
    found.notes.push("no page holds every quoted phrase; searched without the quotes");
    if (found.length) return found;
  }
  const ranked = await ranking.top(k, defining);
  const shown = await describe(ranked, defining, index.site, asRead.words);
  const hits = shown.map((hit, n) => ({ ...hit, lacks: ranking.lacks(ranked[n].page) }));
  const changes = asRead.words.flatMap(({ typed, instead }) =>
    instead === undefined ? [] : [{ typed: typed.text, searched: instead }],
  );
  const notes = notesOn(changes);
  for (const phrase of phrases.filter((_, n) => !holders[n].size)) {
    notes.push(`no page holds the phrase "${phrase}"`);
  }
  return withFacts(hits, { total: ranking.hits.length, notes, changes });
}

/** Refuse a query past the command's limit. @param {string} query */
function checkQuery(query) {
  if (len(query) <= NUMBERS.LONGEST_QUERY) return;
  const [most, size] = [NUMBERS.LONGEST_QUERY, len(query)].map((n) => n.toLocaleString("en"));
  throw new RangeError(
    `a query may have ${most} characters, and this has ${size}; give only the lines that matter`,
  );
}

/**
 * The k best pages. It rejects if the index can't be fetched, or the query is too long.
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
  const ask = async (/** @type {Language[]} */ languages) => {
    checkQuery(query);
    const site = await SiteIndex.of(languagesFor(languages, lang.toLowerCase().replace("_", "-")));
    return answer(new Postings(site), query, k, typing);
  };
  try {
    opened ??= openSite();
    return await ask(await opened);
  } catch (error) {
    if (error instanceof RangeError) throw error;
    // The site may have been rebuilt, and its old pieces deleted. Ask again, past any CDN.
    opened = openSite(`index.json?${Date.now()}`);
    return ask(await opened);
  }
}
