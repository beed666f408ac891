// The ranking of best.py: BM25F, and a second look at the first few dozen pages.

/** @import { Term } from "./forms.js" */
/** @import { Rules } from "./words.js" */

/**
 * @typedef {{place: number, term: Term}} Mention
 * @typedef {{place: number, value: number}} Spot where a rule is best met, and how well
 * @typedef {{page: number, score: number, title: Spot, headings: Spot[], windows: Spot[]}} Ranked
 */

/** @param {number[]} numbers */
const total = (numbers) => numbers.reduce((sum, number) => sum + number, 0);

/** The idf of the distinct terms among these. @param {Term[]} terms */
const rarity = (terms) => total([...new Set(terms)].map((term) => term.idf));

/** The first of the best spots. @param {Spot[]} spots */
const bestSpot = (spots) =>
  spots.reduce((best, spot) => (spot.value > best.value ? spot : best), { place: 0, value: 0 });

/**
 * BM25's TF.
 * @param {number} tf
 * @param {number} relativeLength
 * @param {{k1: number, b: number}} knobs
 */
function saturation(tf, relativeLength, { k1, b }) {
  return (tf * (k1 + 1)) / (tf + k1 * (1 - b + b * relativeLength));
}

/**
 * [page, score], the best first.
 * @param {Term[]} terms
 * @param {number[]} lengths
 * @param {Rules} rules
 */
function bm25f(terms, lengths, rules) {
  const average = total(lengths) / lengths.length || 1;
  /** @type {Map<number, number>} */
  const scores = new Map();
  for (const term of new Set(terms)) {
    for (const [page, forms] of term.pages) {
      const tf = total(forms.map(({ worth, count }) => worth * count));
      const share = term.idf * saturation(tf, lengths[page] / average, rules);
      scores.set(page, (scores.get(page) ?? 0) + share);
    }
  }
  return [...scores].sort((a, b) => b[1] - a[1] || a[0] - b[0]);
}

/** What counts can't tell of one page: does the query name it, and do its words stand together? */
class SecondLook {
  /**
   * @param {Term[]} terms
   * @param {number} page
   * @param {Rules} rules
   */
  constructor(terms, page, rules) {
    this.terms = terms;
    this.rules = rules;
    const rows = [...new Set(terms)].flatMap((term) =>
      (term.pages.get(page) ?? []).map((form) => ({ term, ...form })),
    );
    // A word that is a form of two terms counts for the one to which it is worth more.
    rows.sort((a, b) => a.worth - b.worth);
    this.rows = [...new Map(rows.map((each) => [each.word, each])).values()];
    /** @type {Mention[]} */
    this.mentions = this.rows.flatMap(({ term, places }) =>
      places.map((place) => ({ place, term })),
    );
    this.mentions.sort((a, b) => a.place - b.place);
  }

  /** How well each title or heading and the query cover each other. @returns {Spot[]} */
  matches() {
    /** @type {Map<number, {size: number, shared: Term[]}>} */
    const found = new Map();
    for (const { term, names } of this.rows) {
      for (const { place, size } of names) {
        const name = found.get(place) ?? { size, shared: [] };
        name.shared.push(term);
        found.set(place, name);
      }
    }
    return [...found].map(([place, { size, shared }]) => ({
      place,
      value: (rarity(shared) ** 2 / rarity(this.terms)) * (shared.length / size),
    }));
  }

  /** The idf of the distinct terms in the window that starts at each mention. @returns {Spot[]} */
  windows() {
    const { window } = this.rules;
    return this.mentions.map(({ place }, i) => {
      const inside = this.mentions.slice(i, i + window).filter((m) => m.place < place + window);
      return { place, value: rarity(inside.map((mention) => mention.term)) };
    });
  }

  /** The lesser idf of each two neighbours in the query that are neighbours in the text. */
  sideBySide() {
    const shares = new Map();
    for (const [i, b] of this.terms.slice(1).entries()) {
      const a = this.terms[i];
      if (a === b || (a.isRun && b.isRun)) continue; // a run's pairs are bound to stand together
      const found = this.mentions.some(({ place, term }, n) => {
        const next = this.mentions[n + 1];
        return term === a && next?.term === b && next.place === place + 1;
      });
      if (found) shares.set(`${a.label} ${b.label}`, Math.min(a.idf, b.idf));
    }
    return total([...shares.values()]);
  }
}

/**
 * The k best pages.
 * @param {Term[]} terms
 * @param {number[]} lengths
 * @param {Rules} rules
 * @param {number} k
 * @param {Map<number, Spot[]>} defining the pages that define the query: see definitions.js
 * @returns {Ranked[]}
 */
export function rank(terms, lengths, rules, k, defining) {
  const first = bm25f(terms, lengths, rules)
    .map(([page, score]) => [page, score + rarity(terms) * (defining.get(page)?.[0].value ?? 0)])
    .sort((a, b) => b[1] - a[1])
    .slice(0, Math.max(k, rules.again));
  const ranked = first.map(([page, score], i) => {
    const look = new SecondLook(terms, page, rules);
    const matches = look.matches();
    const title = bestSpot(matches.filter(({ place }) => place < 0));
    const headings = matches.filter(({ place }) => place >= 0);
    const windows = look.windows();
    const bonus =
      rules.bonus["title match"] * title.value +
      rules.bonus["heading match"] * bestSpot(headings).value +
      rules.bonus["close together"] * bestSpot(windows).value +
      rules.bonus["side by side"] * look.sideBySide();
    // No excerpt starts in the title, or at a version such as 3.11, which is filed after the text.
    const inText = look.mentions.map(({ place, term }) => place >= 0 && !term.label.includes("."));
    const spots = { title, headings, windows: windows.filter((_, n) => inText[n]) };
    return { page, score: i < rules.again ? score + bonus : score, ...spots };
  });
  return ranked.sort((a, b) => b.score - a.score).slice(0, k);
}
