// The site's index as one query sees it, with the face of the Python's `index.postings`.
// The Python finds a row of tokens in a page's stored text. Here their places must tell.

import { RULES } from "./rules.js";
import { ASIDE } from "./store.js";
/** @import { SiteIndex } from "./store.js" */

/**
 * @typedef {Map<number, number>} Counts page -> its weighted mentions
 * @typedef {Map<number, number[]>} Places page -> places, in order
 * @typedef {Set<number> | Map<number, unknown>} Pages
 */

/**
 * A function that works out its answer for each word once.
 * @template T
 * @param {(word: string) => T} answer
 * @returns {(word: string) => T}
 */
function once(answer) {
  const known = new Map();
  return (word) => {
    if (!known.has(word)) known.set(word, answer(word));
    return known.get(word);
  };
}

export class Postings {
  /** @param {SiteIndex} site */
  constructor(site) {
    this.site = site;
    this.N = site.lengths.length;
    this.has = once((token) => site.has(token));
    this.starting = once((prefix) => site.starting(prefix));
    this.places = once((token) => site.places(token));
    this.rows = once(async (token) => new Map((await site.rows(token)).map((r) => [r.page, r])));
    this.counts = once(async (token) => {
      return new Map([...(await this.rows(token))].map(([page, { count }]) => [page, count]));
    });
  }

  /** Does some page hold each of these? @param {string[]} tokens */
  async hasAll(tokens) {
    return (await Promise.all(tokens.map(this.has))).every(Boolean);
  }

  /**
   * Where these tokens stand side by side, in some pages.
   * @param {string[]} tokens
   * @param {Iterable<number>} pages
   * @returns {Promise<Places>}
   */
  async rowPlaces(tokens, pages) {
    const [first, ...rest] = await Promise.all(tokens.map(this.places));
    const found = new Map();
    for (const page of pages) {
      let starts = first.get(page) ?? [];
      for (let n = 0; n < rest.length && starts.length; n++) {
        const next = new Set(rest[n].get(page));
        starts = starts.filter((start) => next.has(start + n + 1));
      }
      if (starts.length) found.set(page, starts);
    }
    return found;
  }
}

/** @param {number} place */
const fieldAt = (place) => (place >= 0 ? "text" : place > ASIDE ? "title" : "name");

/**
 * A row's weighted count in one page, as count_row in rank/fields.py gives it. That looks for the
 * row between two spaces, so a row that follows another at once is not counted.
 * @param {number[]} starts
 * @param {number} size in tokens
 */
export function countRow(starts, size) {
  let [count, last] = [0, Number.NEGATIVE_INFINITY];
  for (const start of starts) {
    const field = fieldAt(start);
    if (field !== fieldAt(start + size - 1)) continue;
    if (start <= last + size && field === fieldAt(last)) continue;
    count += RULES.weights[field];
    last = start;
  }
  return count;
}
