// The index, fetched piece by piece as it is needed. pieces.py and shelves.py describe the files.
// The other scripts use only SiteIndex, at the end.

/**
 * A mention in a title (at place -1), a file's name (-2) or a heading (where that stands).
 * @typedef {{place: number, size: number, offset: number}} InName
 */

/** @typedef {{page: number, count: number, names: InName[]}} Row a word in a page */

/**
 * A section of a page, or a part of a long one.
 * @typedef {object} Stretch
 * @property {number} start the place of its first token
 * @property {string} url
 * @property {string} title
 * @property {string} heading
 * @property {string} anchor
 * @property {string} text
 * @property {string} lang
 */

/**
 * @typedef {Awaited<ReturnType<typeof download>>} Json
 * @typedef {[key: string, value: Json][]} Records
 * @typedef {"words" | "postings" | "common" | "definitions" | "texts"} ShelfName
 * @typedef {Record<ShelfName, {levels: number, records: Records}>} Shelves
 * @typedef {Shelves & {ids: number[], lengths: number[]}} FirstFile
 */

export const ASIDE = -10_000; // a page's names, folders, tags and defined names stand below this
const MOST_AT_ONCE = 64; // downloads. A pasted log asks for hundreds, and the last would time out.
const MOST_VOCABULARY = 40; // files of words, for a step that needs them all

/** @type {{begun: number, waiting: ((value: null) => void)[]}} */
const downloads = { begun: 0, waiting: [] };

/** A JSON file beside this script. @param {string} path @param {RequestInit} [options] */
export async function download(path, options) {
  const url = new URL(path, import.meta.url);
  if (++downloads.begun > MOST_AT_ONCE) await new Promise((start) => downloads.waiting.push(start));
  try {
    const reply = await fetch(url, { ...options, signal: AbortSignal.timeout(15_000) });
    if (!reply.ok) throw new Error(`bm25lab: status ${reply.status} for ${url}`);
    return await reply.json();
  } finally {
    downloads.begun--;
    downloads.waiting.shift()?.(null);
  }
}

/** 3, 2, 4 -> 3, 5, 9 @param {number[]} gaps */
function runningSums(gaps) {
  let sum = 0;
  return gaps.map((gap) => {
    sum += gap;
    return sum;
  });
}

/** @param {number[]} numbers three for each mention @returns {InName[]} */
function inNames(numbers) {
  return Array.from({ length: numbers.length / 3 }, (_, n) => {
    const [place, size, offset] = numbers.slice(3 * n, 3 * n + 3);
    return { place, size, offset };
  });
}

/** A key of the shelf of texts. @param {number} id @param {number} place */
const textKey = (id, place) =>
  id.toString(16).padStart(6, "0") + place.toString(16).padStart(7, "0");

/** One language's files. They know a page by an id, and here it has a number from 0 up. */
export class Language {
  /** @type {Map<string, Promise<Json>>} */
  pieces = new Map();
  /** @type {Map<number, number>} id -> number */
  numbers = new Map();
  /** @type {number[]} */
  ids = [];

  /** @param {string} lang @param {string} name of its first file */
  constructor(lang, name) {
    this.lang = lang;
    this.name = name;
  }

  /** A piece, fetched once. @param {string} name */
  piece(name) {
    const piece = this.pieces.get(name) ?? download(`pieces/${name}.json`);
    this.pieces.set(name, piece);
    return piece;
  }

  /** @returns {Promise<FirstFile>} */
  async open() {
    const first = await this.piece(this.name);
    if (!this.ids.length) {
      this.ids = runningSums(first.ids);
      this.numbers = new Map(this.ids.map((id, number) => [id, number]));
    }
    return first;
  }

  /**
   * All the records of the files in which keys from `low` to `high` would stand.
   * @param {ShelfName} shelf
   * @param {string} low
   * @param {string} high
   */
  async near(shelf, low, high) {
    const { levels, records } = (await this.open())[shelf];
    return levels ? this.read(await this.filesOf(shelf, low, high)) : records;
  }

  /** The names of those files. @param {ShelfName} shelf @param {string} low @param {string} high */
  async filesOf(shelf, low, high) {
    let { levels, records } = (await this.open())[shelf];
    /** @type {string[]} */
    let names = [];
    for (; levels > 0; levels--) {
      if (names.length) records = await this.read(names);
      const needed = records.filter(([key], n) => key <= high && !(records[n + 1]?.[0] <= low));
      names = needed.map(([, name]) => name);
      if (!names.length) break;
    }
    return names;
  }

  /** The records of some files. @param {string[]} names @returns {Promise<Records>} */
  async read(names) {
    const files = await Promise.all(names.map((name) => this.piece(name)));
    return files.length === 1 ? files[0] : files.flat();
  }

  /** A key's value, if it has one. @param {ShelfName} shelf @param {string} key */
  async get(shelf, key) {
    return (await this.near(shelf, key, key)).find((record) => record[0] === key)?.[1];
  }

  /**
   * [page, what the shelf has for it], for each page that holds a word.
   * @param {"postings" | "common"} shelf
   * @param {string} word
   * @returns {Promise<[number, Json][]>}
   */
  async byPage(shelf, word) {
    const [gaps, values] = (await this.get(shelf, word)) ?? [[], []];
    return runningSums(gaps).map((id, n) => [Number(this.numbers.get(id)), values[n]]);
  }
}

/** Some languages read as one index, so that their scores compare. Pages are numbered through. */
export class SiteIndex {
  /** @param {Language[]} languages @param {FirstFile[]} firsts */
  constructor(languages, firsts) {
    this.languages = languages;
    /** Each page's length in tokens. */
    this.lengths = firsts.flatMap((first) => first.lengths);
    this.starts = runningSums([0, ...firsts.map((first) => first.lengths.length)]);
  }

  /** @param {Language[]} languages */
  static async of(languages) {
    return new SiteIndex(languages, await Promise.all(languages.map((each) => each.open())));
  }

  /**
   * What each language answers, in one list.
   * @template T
   * @param {(language: Language, start: number) => Promise<T[]>} ask `start` is its first page
   */
  async gather(ask) {
    return (await Promise.all(this.languages.map((each, n) => ask(each, this.starts[n])))).flat();
  }

  /** Whether some page holds this very word. @param {string} word */
  async has(word) {
    return (await this.gather(async (language) => [await language.get("words", word)])).some(
      Boolean,
    );
  }

  /** The same as `between`, for the words with a prefix. @param {string} prefix */
  starting(prefix) {
    return this.between(prefix, `${prefix}\uffff`);
  }

  /** The same for every word in the scripts with spaces, or for none if they are too many. */
  async vocabulary() {
    const [low, high] = ["A", "\u3000"];
    const files = await this.gather((each) => each.filesOf("words", low, high));
    return files.length > MOST_VOCABULARY ? new Map() : this.between(low, high);
  }

  /**
   * word -> how many pages hold it, from `low` up to `high`. The commonest is first.
   * @param {string} low
   * @param {string} high
   */
  async between(low, high) {
    /** @type {Map<string, number>} */
    const found = new Map();
    const records = await this.gather((each) => each.near("words", low, high));
    for (const [word, pages] of records) {
      if (low <= word && word < high) found.set(word, (found.get(word) ?? 0) + pages);
    }
    return new Map([...found].sort((a, b) => b[1] - a[1]));
  }

  /** A word's row for each page that holds it. @param {string} word @returns {Promise<Row[]>} */
  async rows(word) {
    const listing = this.gather((each) => each.filesOf("postings", word, word)); // saves a wait
    if (!(await Promise.all([this.has(word), listing]))[0]) return [];
    return this.gather(async (language, start) =>
      (await language.byPage("postings", word)).map(([page, [count, , names = []]]) => {
        return { page: start + page, count, names: inNames(names) };
      }),
    );
  }

  /**
   * page -> every place of a word, in order. The title ends at -1, and the text starts at 0.
   * A common word's places are a download of their own.
   * @param {string} word
   * @returns {Promise<Map<number, number[]>>}
   */
  async places(word) {
    if (!(await this.has(word))) return new Map();
    const found = await this.gather(async (language, start) => {
      const [, , common] = (await language.get("postings", word)) ?? [];
      const rows = await language.byPage(common ? "common" : "postings", word);
      return rows.map(([page, row]) => ({ page: start + page, gaps: common ? row : row[1] }));
    });
    return new Map(found.map(({ page, gaps }) => [page, runningSums(gaps)]));
  }

  /** The definitions whose names end in this part, such as split. @param {string} part */
  definitions(part) {
    return this.gather(async (language, start) => {
      /** @type {[id: number, place: number, name: string, plain: number][]} */
      const found = (await language.get("definitions", part)) ?? [];
      return found.map(([id, place, name, plain]) => {
        return {
          page: start + Number(language.numbers.get(id)),
          place,
          name,
          isPlain: Boolean(plain),
        };
      });
    });
  }

  /**
   * A page's stretch at a place, and then its later ones that came in the same file.
   * @param {number} page
   * @param {number} place
   * @returns {Promise<Stretch[]>}
   */
  async stretches(page, place) {
    const n = this.starts.findLastIndex((start) => start <= page);
    const language = this.languages[n];
    const wanted = textKey(language.ids[page - this.starts[n]], place);
    const records = await language.near("texts", wanted, wanted);
    return records
      .slice(records.findLastIndex(([key]) => key <= wanted))
      .filter(([key]) => key.startsWith(wanted.slice(0, 6)))
      .map(([key, [url, title, heading, anchor, text]]) => {
        const start = Number.parseInt(key.slice(6), 16);
        return { start, url, title, heading, anchor, text, lang: language.lang };
      });
  }
}
