// The box's line to search.js, which is fetched only once a reader turns to the box.

/** @import { Change, Hit } from "../search.js" */
/** @import { Settings } from "./settings.js" */
/** @typedef {typeof import("../search.js")} Engine */

/**
 * @typedef {object} Answer
 * @property {string} query
 * @property {string} lang the language that was searched
 * @property {Hit[]} hits
 * @property {number} total
 * @property {Change[]} changes
 * @property {string[]} notes
 * @property {string} [refusal] why the query was not searched for
 */

const LONGEST_WAIT = 15_000; // milliseconds for the script, as store.js allows for each piece

/** @type {Promise<Engine> | undefined} */
let engine;
let engineFile = "search.js";

/** search.js, fetched once. */
export function loadEngine() {
  engine ??= new Promise((resolve, reject) => {
    import(new URL(engineFile, import.meta.url).href).then(resolve, reject);
    setTimeout(() => reject(new Error("bm25lab: search.js did not arrive")), LONGEST_WAIT);
  });
  return engine;
}

/**
 * @param {string} query
 * @param {number} count
 * @param {string} lang
 * @returns {Promise<Answer>}
 */
async function answerIn(query, count, lang) {
  const { search } = await loadEngine();
  try {
    const hits = await search(query, count, { lang, typing: true });
    const { total, changes, notes } = hits;
    return { query, lang, hits, total, changes, notes };
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return { query, lang, hits: [], total: 0, changes: [], notes: [], refusal: error.message };
  }
}

/**
 * The best pages for a query, or nothing if the search could not be loaded.
 * A language that was only guessed gives way to all languages when it has no hit.
 * @param {string} query
 * @param {number} count
 * @param {Settings} settings
 */
export async function ask(query, count, { lang, guessed }) {
  try {
    const answer = await answerIn(query, count, lang);
    if (answer.hits.length || !guessed) return answer;
    const wider = await answerIn(query, count, "");
    return wider.hits.length ? wider : answer;
  } catch (error) {
    console.error(error);
    // The script may be lost, or older than the index. A browser imports an address only once.
    engineFile = `search.js?${Date.now()}`;
    engine = undefined;
    return undefined;
  }
}
