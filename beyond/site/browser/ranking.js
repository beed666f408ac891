// BM25F for every hit, and a second look at the first few dozen: rank/ranking.py.

import { NUMBERS } from "./rules.js";
import { SecondLook } from "./second_look.js";
import { Holding, withAny } from "./terms.js";
/** @import { Postings } from "./postings.js" */
/** @import { Word } from "./readings.js" */
/** @import { Spot } from "./second_look.js" */

/** @typedef {{page: number, score: number, title: Spot, headings: Spot[], windows: Spot[]}} Ranked */

/** BM25's TF. @param {number} tf @param {number} relativeLength */
function saturation(tf, relativeLength) {
  const { K1, B } = NUMBERS;
  return (tf * (K1 + 1)) / (tf + K1 * (1 - B + B * relativeLength));
}

/** The pages that hold enough of one of these words to be hits. @param {Word[]} words */
function holdingAny(words) {
  const enough = words.flatMap((word) => word.readings).filter((r) => r.holding >= Holding.PARTS);
  return withAny(enough.map(({ pages }) => pages));
}

/** One query's scores. */
export class Ranking {
  /**
   * @param {Postings} index
   * @param {{words: Word[], order: number[]}} query
   * @param {(page: number) => boolean} wanted
   */
  constructor(index, { words, order }, wanted) {
    this.words = words;
    this.lengths = index.site.lengths;
    this.average = this.lengths.reduce((a, b) => a + b, 0) / index.N || 1;
    this.look = new SecondLook(index, words, order);
    let hits = holdingAny(words.filter((word) => word.typed.matters));
    // A log's date or path is better than nothing.
    if (!hits.size) hits = holdingAny(words.filter((word) => !word.typed.isSmall));
    this.hits = [...hits].filter(wanted);
  }

  /**
   * The k best pages.
   * @param {number} k
   * @param {Map<number, Spot[]>} defining the pages that define the query: see definitions.js
   * @returns {Promise<Ranked[]>}
   */
  async top(k, defining) {
    const best = this.firstLook(defining).slice(0, Math.max(k, NUMBERS.AGAIN));
    const ranked = best.map(async ({ page, score }, n) => {
      const { bonus, ...spots } = await this.look.at(page);
      return { page, score: n < NUMBERS.AGAIN ? score + bonus : score, ...spots };
    });
    return (await Promise.all(ranked)).sort((a, b) => b.score - a.score).slice(0, k);
  }

  /** The hits by the sum of the words' shares. @param {Map<number, Spot[]>} defining */
  firstLook(defining) {
    const scores = new Float64Array(this.lengths.length);
    for (const word of [...this.words].sort((a, b) => b.idf - a.idf)) {
      for (const [page, share] of this.shares(word)) scores[page] += share;
    }
    for (const [page, [best]] of defining) scores[page] += this.look.total * best.value;
    const scored = this.hits.map((page) => ({ page, score: scores[page] }));
    return scored.sort((a, b) => b.score - a.score || a.page - b.page);
  }

  /** What a word adds to each page, by the best reading that the page holds. @param {Word} word */
  shares(word) {
    /** @type {Map<number, number>} */
    const shares = new Map();
    for (const { pages, worth, terms } of word.readings) {
      for (const page of pages.keys()) {
        if (shares.has(page)) continue;
        const length = this.lengths[page] / this.average;
        let share = 0;
        for (const { idf, counts } of terms) {
          share += word.weight * worth * idf * saturation(counts.get(page) ?? 0, length);
        }
        shares.set(page, share);
      }
    }
    return shares;
  }

  /** The words that a page holds in no form, less a question's wording. @param {number} page */
  lacks(page) {
    const lacking = this.words.filter(
      ({ typed, readings }) =>
        !typed.isSmall && !readings.some((r) => r.holding === Holding.WORD && r.pages.has(page)),
    );
    return [...new Set(lacking.map((word) => word.typed.text))];
  }
}
