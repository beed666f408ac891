// Does the query name the page, and do its words stand together? As in rank/second_look.py.

import { NUMBERS, RULES } from "./rules.js";
import { ASIDE } from "./store.js";
import { Holding, sum } from "./terms.js";
import { isRun } from "./words.js";
/** @import { Postings } from "./postings.js" */
/** @import { Word } from "./readings.js" */

/**
 * One form of one of the query's terms, to be looked for in a page.
 * @typedef {object} Clue
 * @property {string[]} tokens
 * @property {number} word which of the query's words it stands for
 * @property {number} term and which of the terms that the page is scored by
 * @property {number} value that term's idf, at the worth of its reading and the weight of its word
 * @property {boolean} isTrace whether that reading is too little for a hit
 */

/**
 * @typedef {{place: number, clue: Clue}} Mention
 * @typedef {{place: number, value: number}} Spot where a rule is met, and how well
 */

/** The forms of each word, in the reading that a page is scored by. @param {number} page @param {Word[]} words */
function cluesFor(page, words) {
  /** @type {Clue[]} */
  const clues = [];
  let term = 0;
  for (const [n, word] of words.entries()) {
    const { worth = 0, terms = [], holding } = word.readingIn(page) ?? {};
    const isTrace = holding === Holding.TRACE;
    for (const { idf, forms } of terms) {
      const value = word.weight * worth * idf;
      for (const { text, counts } of forms) {
        const tokens = text.split(" "); // a row's counts leave out the pages with a better form
        if (tokens.length > 1 || counts.has(page))
          clues.push({ tokens, word: n, term, value, isTrace });
      }
      term++;
    }
  }
  return clues;
}

/**
 * Where the clues stand in a page's title and text, in order.
 * @param {Postings} index
 * @param {number} page
 * @param {Clue[]} clues
 * @returns {Promise<Mention[]>}
 */
async function mentionsIn(index, page, clues) {
  const found = clues.map(async (clue) => {
    const places = (await index.rowPlaces(clue.tokens, [page])).get(page) ?? [];
    return places.filter((place) => place > ASIDE).map((place) => ({ place, clue }));
  });
  return (await Promise.all(found)).flat().sort((a, b) => a.place - b.place);
}

/** The value of the distinct terms among these. @param {Clue[]} clues */
const heldValue = (clues) => sum(new Map(clues.map((clue) => [clue.term, clue.value])).values());

/** The first of the best spots. @param {Spot[]} spots */
const bestSpot = (spots) =>
  spots.reduce((best, spot) => (spot.value > best.value ? spot : best), { place: 0, value: 0 });

/** The bonuses of one query. */
export class SecondLook {
  /**
   * @param {Postings} index
   * @param {Word[]} words
   * @param {number[]} order the query as a list of its words' numbers
   */
  constructor(index, words, order) {
    this.index = index;
    this.words = words;
    this.total = sum(words.map((word) => word.idf));
    /** @type {Set<string>} */
    this.neighbours = new Set();
    for (const [n, b] of order.slice(1).entries()) {
      const a = order[n];
      // Between two words of a run, the pair across them has been counted already.
      const inRuns = isRun(words[a].typed.core) && isRun(words[b].typed.core);
      if (a !== b && !inRuns) this.neighbours.add(`${a} ${b}`);
    }
  }

  /** What the rules add to one page's score, and where they are met. @param {number} page */
  async at(page) {
    const clues = cluesFor(page, this.words);
    const inText = clues.filter((clue) => this.words[clue.word].typed.matters);
    const mentions = await mentionsIn(this.index, page, inText);
    const matches = await this.matches(page, clues);
    const title = bestSpot(matches.filter(({ place }) => place < 0));
    const headings = matches.filter(({ place }) => place >= 0);
    const bonus = sum([
      RULES.bonuses["title match"] * title.value,
      RULES.bonuses["heading match"] * bestSpot(headings).value,
      RULES.bonuses["close together"] * bestSpot(closeTogether(mentions)).value,
      RULES.bonuses["side by side"] * this.sideBySide(mentions),
    ]);
    // An excerpt starts in the text, and not at a mere trace of a word.
    const shown = mentions.filter(({ place, clue }) => place >= 0 && !clue.isTrace);
    return { bonus, title, headings, windows: closeTogether(shown) };
  }

  /**
   * How well each title, name or heading and the query cover each other.
   * @param {number} page
   * @param {Clue[]} clues
   * @returns {Promise<Spot[]>}
   */
  async matches(page, clues) {
    /** @type {Map<number, {size: number, held: Clue[], covered: Set<number>}>} by the name's place */
    const names = new Map();
    for (const clue of clues) {
      const rows = await Promise.all(clue.tokens.map(this.index.rows));
      const [first, ...rest] = rows.map((each) => each.get(page)?.names ?? []);
      for (const { place, size, offset } of first) {
        const goesOn = rest.every((inNames, n) =>
          inNames.some((next) => next.place === place && next.offset === offset + n + 1),
        );
        if (!goesOn) continue;
        const name = names.get(place) ?? { size, held: [], covered: new Set() };
        name.held.push(clue);
        for (const n of clue.tokens.keys()) name.covered.add(offset + n);
        names.set(place, name);
      }
    }
    return [...names].map(([place, { size, held, covered }]) => {
      const value = heldValue(held);
      return { place, value: value * (value / this.total) * (covered.size / size) };
    });
  }

  /**
   * The lesser value of each two neighbours in the query that are neighbours in the text.
   * @param {Mention[]} mentions
   */
  sideBySide(mentions) {
    /** @type {Map<string, number>} */
    const found = new Map();
    for (const [n, { place: there, clue: b }] of mentions.slice(1).entries()) {
      const { place: here, clue: a } = mentions[n];
      const pair = `${a.word} ${b.word}`;
      if (there <= here + a.tokens.length && this.neighbours.has(pair)) {
        found.set(pair, Math.max(found.get(pair) ?? 0, Math.min(a.value, b.value)));
      }
    }
    return sum(found.values());
  }
}

/**
 * The value of the distinct terms in the window that starts at each mention.
 * @param {Mention[]} mentions
 * @returns {Spot[]}
 */
function closeTogether(mentions) {
  let end = 0;
  return mentions.map(({ place }, start) => {
    while (end < mentions.length && mentions[end].place < place + NUMBERS.WINDOW) end++;
    return { place, value: heldValue(mentions.slice(start, end).map(({ clue }) => clue)) };
  });
}
