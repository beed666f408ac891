// From the words that were typed to the terms that are looked for, as in forms.py.
// Left out, since they need the whole vocabulary: a wrong first letter, and the inside of a word.

import { isAscii } from "./words.js";
/** @import { Row, SiteIndex } from "./store.js" */
/** @import { Rules, Tokenizer } from "./words.js" */

/**
 * One word of a query with its forms: what a mention of each is worth, and their rows by page.
 * @typedef {object} Term
 * @property {string} label
 * @property {boolean} isRun
 * @property {number} idf
 * @property {Map<string, number>} forms
 * @property {Map<number, (Row & {worth: number})[]>} pages
 */

const MOST_FORMS = 16; // each may cost a download, so only the commonest are taken

/**
 * Whether so many edits make one word the other. An edit adds, drops, changes or swaps letters.
 * @param {string} a
 * @param {string} b
 * @param {number} edits
 * @returns {boolean}
 */
function within(a, b, edits) {
  if (a === b || !edits || Math.abs(a.length - b.length) > edits) return a === b;
  if (a[0] === b[0]) return within(a.slice(1), b.slice(1), edits);
  const skips = [[1, 0], [0, 1], [1, 1], ...(a[0] === b[1] && a[1] === b[0] ? [[2, 2]] : [])];
  return skips.some(([i, j]) => within(a.slice(i), b.slice(j), edits - 1));
}

/** りんご <-> リンゴ @param {string} run */
function otherKana(run) {
  const shift = (/** @type {string} */ kana) => kana.charCodeAt(0) + (kana < "ァ" ? 96 : -96);
  return run.replace(/[ぁ-ゖァ-ヶ]/g, (kana) => String.fromCharCode(shift(kana)));
}

export class Reader {
  /**
   * @param {SiteIndex} index
   * @param {Tokenizer} tokenizer
   * @param {Rules} rules
   */
  constructor(index, tokenizer, rules) {
    this.index = index;
    this.tokenizer = tokenizer;
    this.rules = rules;
  }

  /**
   * The words with this one's stem, and those that share its first letters.
   * @param {string} word
   * @returns {Promise<[string, number][]>}
   */
  async relatives(word) {
    if (!/^\p{L}\P{N}{2,}$/u.test(word) || this.tokenizer.isRun(word)) return [];
    const stem = this.tokenizer.stem(word);
    const letters = isAscii(stem) ? 6 : 5;
    const start = stem.replace(/[ei]$/, "").slice(0, letters);
    const alike = [...(await this.index.starting(start)).keys()];
    const inFamily = (/** @type {string} */ other) =>
      stem.length >= letters && other.startsWith(stem.slice(0, letters)) && !/_/.test(other + word);
    const { sameStem, sameFamily } = this.rules;
    return alike.flatMap((other) => {
      if (this.tokenizer.stem(other) === stem) return [[other, sameStem]];
      return inFamily(other) ? [[other, sameFamily]] : [];
    });
  }

  /** word -> what a mention is worth, for a word or a prefix*. @param {string} label */
  async forms(label) {
    const word = label.replace(/\*$/, "");
    const longer = word === label ? [] : (await this.index.starting(word)).keys();
    const forms = new Map(await this.relatives(word));
    for (const other of longer) forms.set(other, this.rules.sameStem);
    return new Map([...forms].sort((a, b) => b[1] - a[1]).slice(0, MOST_FORMS)).set(word, 1);
  }

  /** @param {string} label @returns {Promise<Term>} */
  async term(label) {
    const [forms, pages] = [await this.forms(label), new Map()];
    const rows = await Promise.all([...forms.keys()].map((form) => this.index.rows(form)));
    for (const [i, worth] of [...forms.values()].entries()) {
      for (const row of rows[i])
        pages.set(row.page, [...(pages.get(row.page) ?? []), { ...row, worth }]);
    }
    const n = this.index.lengths.length;
    const idf = Math.log(1 + (n - pages.size + 0.5) / (pages.size + 0.5));
    return { label, isRun: this.tokenizer.isRun(label), idf, forms, pages };
  }

  /** Whether some page holds this word, or another form of it. @param {string} word */
  async holds(word) {
    if (await this.index.has(word)) return true;
    // A bare stem, such as vari, is more likely the start of variable than a form of vary.
    if (this.tokenizer.stem(word) === word && !word.endsWith("e")) return false;
    return (await this.relatives(word)).some(([, worth]) => worth === this.rules.sameStem);
  }

  /** Whether some page has these two words side by side. @param {string} a @param {string} b */
  async areNeighbours(a, b) {
    if (!(await this.index.has(a)) || !(await this.index.has(b))) return false;
    const [before, after] = await Promise.all([this.index.rows(a), this.index.rows(b)]);
    const next = new Map(after.map(({ page, places }) => [page, new Set(places)]));
    return before.some(({ page, places }) => places.some((at) => next.get(page)?.has(at + 1)));
  }

  /** frontmatter for front matter, if pages have it only as one word. @param {string[]} typed */
  async joined(typed) {
    const words = typed.map((word) => this.tokenizer.fold(word));
    const found = words.slice(1).map(async (b, i) => {
      const a = words[i];
      if (/\P{L}/u.test(a + b) || this.tokenizer.isRun(a) || this.tokenizer.isRun(b)) return [];
      return (await this.index.has(a + b)) && !(await this.areNeighbours(a, b)) ? [a + b] : [];
    });
    return (await Promise.all(found)).flat();
  }

  /** What to search for in place of a word that no page holds. @param {string} word */
  async otherReading(word) {
    if (word.length < 2 || word.length > 64) return [];
    const isStart = (await this.index.starting(word)).size > 0;
    const least = isStart ? 3 : 1; // therm is hardly "the rm"
    for (let cut = least; cut <= word.length - least; cut++) {
      const halves = [word.slice(0, cut), word.slice(cut)];
      if (await this.areNeighbours(halves[0], halves[1])) return halves;
    }
    if (isStart) return [`${word}*`];
    const alike = word.length > 3 ? [...(await this.index.starting(word[0])).keys()] : [];
    const near = (/** @type {number} */ edits) => alike.find((other) => within(word, other, edits));
    const nearest = near(1) ?? (word.length >= 8 && near(2));
    return nearest ? [nearest] : [];
  }

  /** The same for a run: in the other kana, or as the start of a pair. @param {string} run */
  async readRun(run) {
    const known = async (/** @type {string} */ text) => {
      const pairs = this.tokenizer.bigrams(text);
      return (await Promise.all(pairs.map((pair) => this.index.has(pair)))).every(Boolean);
    };
    if (await known(run)) return this.tokenizer.tokensOf(run);
    if (await known(otherKana(run))) return this.tokenizer.tokensOf(otherKana(run));
    return run.length === 1 ? [`${run}*`] : this.tokenizer.tokensOf(run);
  }

  /** The labels of one typed word's terms. @param {string} typed @param {boolean} isPrefix */
  async labels(typed, isPrefix) {
    if (this.tokenizer.isRun(typed)) return this.readRun(typed);
    const [word, ...parts] = this.tokenizer.tokensOf(typed);
    if (!word) return [];
    if (isPrefix && (await this.index.starting(word)).size) return [`${word}*`, ...parts];
    if (await this.holds(word)) return [word, ...parts];
    if (/\p{N}/u.test(word)) {
      // utf8 may be written utf-8, but CS8508 is no other CS error.
      const held = await Promise.all(parts.map((part) => this.holds(part)));
      return held.every(Boolean) ? parts : [];
    }
    const instead = await this.otherReading(word);
    return instead.length ? instead : [word, ...parts];
  }

  /**
   * A query's terms in their order. A repeated word is the same Term twice.
   * @param {string} query
   * @param {boolean} typing whether its last word may be unfinished
   */
  async read(query, typing) {
    const words = this.tokenizer.typedWords(query);
    const starred = this.tokenizer.nfkc(query) + (typing ? "*" : "");
    const prefixes = new Set(
      starred.match(/(?<![\p{L}\p{N}_*])[\p{L}\p{N}\p{M}_]+(?=\*+(\s|$))/gu),
    );
    const found = await Promise.all([
      ...words.map((typed) => this.labels(typed, prefixes.has(typed))),
      this.joined(words),
      this.tokenizer.versions(this.tokenizer.nfkc(query)),
    ]);
    const labels = found.flat();
    const distinct = [...new Set(labels)];
    const terms = await Promise.all(distinct.map((label) => this.term(label)));
    return labels.map((label) => terms[distinct.indexOf(label)]).filter((term) => term.pages.size);
  }
}
