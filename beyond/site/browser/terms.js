// What a reading of a word is made of, and how its parts are looked up: rank/terms.py.

import { countRow } from "./postings.js";
/** @import { Counts, Pages, Postings } from "./postings.js" */

/**
 * A token, or a row of tokens that stand side by side, such as "front matter".
 * @typedef {{text: string, worth: number, counts: Counts}} Form
 */

/**
 * Some forms counted together. It is to BM25 what a token is in the lecture.
 * @typedef {{forms: Form[], counts: Counts, idf: number, label?: string}} Term
 */

/**
 * One thing that a word may mean. A page that holds it earns `worth` × its terms' BM25.
 * @typedef {{name: string, worth: number, terms: Term[], pages: Pages, holding: number}} Reading
 */

/** How much of a word a page has: too little for a hit, a hit that lacks the word, or all of it. */
export const Holding = { TRACE: 1, PARTS: 2, WORD: 3 };

/**
 * @param {string} name
 * @param {number} worth
 * @param {Term[]} terms
 * @param {Pages} pages those that hold it
 * @returns {Reading}
 */
export function reading(name, worth, terms, pages, holding = Holding.WORD) {
  return { name, worth, terms, pages, holding };
}

/** BM25's IDF. @param {number} df @param {number} n */
export const idf = (df, n) => Math.log(1 + (n - df + 0.5) / (df + 0.5));

/** Added from the least up, so that the same numbers always tie. @param {Iterable<number>} numbers */
export const sum = (numbers) => [...numbers].sort((a, b) => a - b).reduce((a, b) => a + b, 0);

/** The most of a word that any page has, as a Holding, or 0. @param {Reading[]} readings */
export function mostHeld(readings) {
  return Math.max(0, ...readings.filter((r) => r.pages.size).map((r) => r.holding));
}

/** "log in" for login, if pages hold the word only as such rows. @param {Reading[]} readings */
export function splitAs(readings) {
  const best = readings.find((each) => each.pages.size);
  const found = best?.name === "another form" ? best.terms[0].forms : [];
  return found.every(({ text }) => text.includes(" ")) ? found[0]?.text : undefined;
}

/** The pages that are in each of these. @param {Pages[]} holders */
export function withAll(holders) {
  const [fewest, ...others] = [...holders].sort((a, b) => a.size - b.size);
  return new Set([...fewest.keys()].filter((page) => others.every((other) => other.has(page))));
}

/** The pages that are in one or more of these. @param {Pages[]} holders */
export const withAny = (holders) => new Set(holders.flatMap((pages) => [...pages.keys()]));

/**
 * A token's or a row's counts.
 * @param {Postings} index
 * @param {string} row
 * @param {Pages} skipped
 * @returns {Promise<Counts>}
 */
export async function rowCounts(index, row, skipped = new Set()) {
  const tokens = row.split(" ");
  if (tokens.length === 1) return index.counts(row);
  if (!(await index.hasAll(tokens))) return new Map();
  const holders = withAll(await Promise.all(tokens.map(index.counts)));
  const pages = [...holders].filter((page) => !skipped.has(page));
  const counts = new Map();
  for (const [page, starts] of pages.length ? await index.rowPlaces(tokens, pages) : []) {
    const count = countRow(starts, tokens.length);
    if (count) counts.set(page, count);
  }
  return counts;
}

/** [form, worth] for each of these. @param {Iterable<string>} forms @param {number} worth */
export function each(forms, worth) {
  return [...forms].map((form) => /** @type {[string, number]} */ ([form, worth]));
}

/**
 * The forms that some page holds. Of two worths for one form, the later holds.
 * @param {Postings} index
 * @param {[form: string, worth: number][]} worths
 * @param {Pages} [skipped] pages in which no row is sought
 * @returns {Promise<Form[]>}
 */
export async function lookUp(index, worths, skipped) {
  const forms = [...new Map(worths)].map(async ([text, worth]) => {
    return { text, worth, counts: await rowCounts(index, text, skipped) };
  });
  return (await Promise.all(forms)).filter((form) => form.counts.size);
}

/** The term that counts these together. @param {Postings} index @param {Form[]} forms */
export function termOf(index, forms) {
  /** @type {Counts} */
  const counts = new Map();
  for (const form of forms) {
    for (const [page, tf] of form.counts)
      counts.set(page, (counts.get(page) ?? 0) + form.worth * tf);
  }
  return { forms, counts, idf: idf(counts.size, index.N) };
}

/** The term for one token or row, in no other form. @param {Postings} index @param {string} text */
export async function exactly(index, text) {
  return termOf(index, await lookUp(index, [[text, 1]]));
}
