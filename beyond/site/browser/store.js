// The index, fetched piece by piece as it is needed. pieces.py describes the files.

/**
 * @typedef {{lengths: number[], firsts: string[], tokensPerFile: number}} About
 * @typedef {[word: string, pages: number, file: number]} Word
 * @typedef {{word: string, page: number, count: number, places: number[], names: number[]}} Row
 * @typedef {[place: number, heading: string, anchor: string, text: string]} Passage
 * @typedef {{url: string, title: string, passages: Passage[]}} Stretch
 */

/** A JSON file beside this script. @param {string} path @param {RequestInit} [options] */
export async function download(path, options) {
  const url = new URL(path, import.meta.url);
  const reply = await fetch(url, { ...options, signal: AbortSignal.timeout(15_000) });
  if (!reply.ok) throw new Error(`bm25lab: status ${reply.status} for ${url}`);
  return reply.json();
}

/** 3, 2, 4 -> 3, 5, 9 @param {number[]} gaps */
function runningSums(gaps) {
  let sum = 0;
  return gaps.map((gap) => {
    sum += gap;
    return sum;
  });
}

/** One language's files. */
export class Store {
  /** @type {Map<string, ReturnType<typeof download>>} */
  files = new Map();

  /** @param {string} lang @param {string} folder */
  constructor(lang, folder) {
    this.lang = lang;
    this.folder = folder;
  }

  /** A piece, fetched once. @param {string} name */
  file(name) {
    const piece = this.files.get(name) ?? download(`${this.folder}/${name}.json`);
    this.files.set(name, piece);
    return piece;
  }

  /** @returns {Promise<About>} */
  about() {
    return this.file("about");
  }

  /**
   * The vocabulary from one word to another, inclusive.
   * @param {string} low
   * @param {string} high
   */
  async between(low, high) {
    const { firsts } = await this.about();
    const needed = [...firsts.keys()].filter((n) => firsts[n] <= high && !(firsts[n + 1] <= low));
    /** @type {Word[][]} */
    const files = await Promise.all(needed.map((n) => this.file(`words-${n}`)));
    return files.flat().filter(([word]) => low <= word && word <= high);
  }

  /** A word's row for each page that holds it. @param {string} word @returns {Promise<Row[]>} */
  async rows(word) {
    const [found] = await this.between(word, word);
    if (!found) return [];
    /** @type {[gap: number, count: number, gaps: number[], names: number[]][]} */
    const rows = new Map(await this.file(`postings-${found[2]}`)).get(word);
    const pages = runningSums(rows.map(([gap]) => gap));
    return rows.map(([, count, gaps, names], i) => {
      return { word, page: pages[i], count, places: runningSums(gaps), names };
    });
  }

  /**
   * A page's text near a place.
   * @param {number} page
   * @param {number} place
   * @returns {Promise<Stretch>}
   */
  async stretch(page, place) {
    const { tokensPerFile } = await this.about();
    return this.file(`text-${page}-${Math.floor(place / tokensPerFile)}`);
  }
}

/** Some languages read as one index, so that their scores compare. Pages are numbered through. */
export class Index {
  /** @param {Store[]} stores @param {About[]} abouts */
  constructor(stores, abouts) {
    this.stores = stores;
    this.lengths = abouts.flatMap((about) => about.lengths);
    this.starts = runningSums([0, ...abouts.map((about) => about.lengths.length)]);
  }

  /** The words that start with a prefix, the commonest first. @param {string} prefix */
  async starting(prefix) {
    const found = await Promise.all(this.stores.map((s) => s.between(prefix, `${prefix}\uffff`)));
    const words = found.flat().sort((a, b) => b[1] - a[1]);
    return [...new Set(words.map(([word]) => word))];
  }

  /** Whether some page holds this very word. @param {string} word */
  async has(word) {
    const found = await Promise.all(this.stores.map((store) => store.between(word, word)));
    return found.flat().length > 0;
  }

  /** A word's row for each page that holds it. @param {string} word */
  async rows(word) {
    const found = await Promise.all(this.stores.map((store) => store.rows(word)));
    return found.flatMap((rows, n) => rows.map((r) => ({ ...r, page: this.starts[n] + r.page })));
  }

  /** A page's language, and its text near a place. @param {number} page @param {number} place */
  async stretch(page, place) {
    const n = this.starts.findLastIndex((start) => start <= page);
    const store = this.stores[n];
    return { lang: store.lang, ...(await store.stretch(page - this.starts[n], place)) };
  }
}
