// What was probably meant by a word that no page holds: rank/spelling.py.

import { commonStart, isCode, isCompound } from "./forms.js";
import { NUMBERS, regex } from "./rules.js";
import { spellsSounds } from "./unspaced.js";
import { byItself, isRun, len, stem, tokBigram } from "./words.js";
/** @import { Postings } from "./postings.js" */

/** @typedef {Map<string, number>} Vocabulary word -> how many pages hold it */

/**
 * The words to search for in its place, any of which will do. One may be a prefix*.
 * @param {string} word
 * @param {Postings} index
 */
export async function guess(word, index) {
  if (!word || len(word) > NUMBERS.LONGEST_GUESSED || isCode(word)) return [];
  if (isRun(word)) return guessRun(word, index);
  const plain = word.replaceAll("ae", "a").replaceAll("oe", "o").replaceAll("ue", "u");
  if (len(word) > 4 && plain !== word && (await index.has(plain))) return [plain];
  if (len(word) > 1 && (await index.starting(word)).size) return [`${word}*`];
  if (len(word) < 3) return [];
  const near = await nearSpelling(word, index);
  if (near) return [near];
  const longer = longerWords(word, await index.site.vocabulary());
  return longer.length ? longer : shorterWord(word, index);
}

/**
 * Other compounds to try: this one with its typos mended, and a path's shorter tails.
 * @param {string} core
 * @param {Postings} index
 */
export async function guessCompound(core, index) {
  if (len(core) > NUMBERS.LONGEST_COMPOUND) return [];
  const steps = core.split(/[/\\]/);
  const tails = steps.slice(1).map((_, n) => steps.slice(n + 1).join("/"));
  const mended = async (/** @type {string} */ name) => {
    const word = name.toLowerCase();
    const isKnown = (await index.has(word)) || (await index.starting(stem(word))).size;
    return isKnown ? name : (await nearSpelling(word, index)) || name;
  };
  const names = tails.length > 1 ? [] : (core.match(regex("PLAIN_PART")) ?? []);
  const meant = await Promise.all(names.map(mended));
  const respelt = core.replace(regex("PLAIN_PART"), (name) => meant.shift() ?? name);
  return [respelt, ...tails].filter((other) => other !== core && isCompound(other));
}

/** The vocabulary is empty where it is too large to fetch. @param {string} word @param {Postings} index */
async function nearSpelling(word, index) {
  const [first, second] = word;
  const likely = await Promise.all([first, second + first].map(index.starting));
  const near = nearest(word, new Map(likely.flatMap((words) => [...words])));
  return near || nearest(word, await index.site.vocabulary());
}

/** りんご <-> リンゴ @param {string} run */
function otherKana(run) {
  const shift = (/** @type {string} */ kana) => kana.charCodeAt(0) + (kana < "ァ" ? 96 : -96);
  return run.replace(/[ぁ-ゖァ-ヶ]/g, (kana) => String.fromCharCode(shift(kana)));
}

/**
 * The same word in the other kana, or a long one with a letter changed.
 * @param {string} run
 * @param {Postings} index
 */
async function guessRun(run, index) {
  const [other, token] = [otherKana(run), byItself(run)];
  if (other !== run && (await index.hasAll(tokBigram(other)))) return [other];
  if (len(run) < NUMBERS.SHORTEST_RUN || !spellsSounds(run) || !token) return [];
  const alike = await index.starting(token.slice(0, 2));
  const close = [...alike.keys()].filter((word) => within(token, word, 1));
  return close.length ? [commonestFirst(close, alike)[0].slice(1)] : [];
}

/**
 * Do so many edits make one word the other? An edit adds, drops, changes or swaps letters.
 * @param {string} a
 * @param {string} b
 * @param {number} edits
 * @returns {boolean}
 */
function within(a, b, edits) {
  if (a === b || !edits || Math.abs(a.length - b.length) > edits) return a === b;
  const at = commonStart(a, b);
  const isSwap = a[at] === b[at + 1] && a[at + 1] === b[at];
  const skips = [[1, 0], [0, 1], [1, 1], ...(isSwap ? [[2, 2]] : [])];
  return skips.some(([i, j]) => within(a.slice(at + i), b.slice(at + j), edits - 1));
}

/** By how many pages hold them, and then by the alphabet. @param {string[]} words @param {Vocabulary} pages */
function commonestFirst(words, pages) {
  return [...words].sort().sort((a, b) => Number(pages.get(b)) - Number(pages.get(a)));
}

/**
 * The commonest word one edit away, or two for a long word, or "" if there is none.
 * @param {string} word
 * @param {Vocabulary} among
 */
function nearest(word, among) {
  const most = word.length >= 8 ? 2 : 1;
  const alike = [...among.keys()].filter(
    (term) =>
      Math.abs(term.length - word.length) <= most &&
      (term[0] === word[0] || term.slice(-2) === word.slice(-2) || term.length === 3) &&
      !isCode(term),
  );
  const sorted = (/** @type {string} */ text) => [...text].sort().join("");
  const swapped = alike.filter((term) => sorted(term) === sorted(word));
  const tries = [{ edits: 1, terms: swapped }];
  for (let edits = 1; edits <= most && word.length > 3; edits++)
    tries.push({ edits, terms: alike });
  for (const { edits, terms } of tries) {
    const close = terms.filter((term) => within(word, term, edits));
    if (close.length) return commonestFirst(close, among)[0];
  }
  return "";
}

/** The commonest words that hold this one. @param {string} word @param {Vocabulary} among */
function longerWords(word, among) {
  const found = len(word) > 4 ? [...among.keys()].filter((term) => term.includes(word)) : [];
  return commonestFirst(found, among).slice(0, NUMBERS.MOST_LONGER);
}

/** The longest word that this one starts with. @param {string} word @param {Postings} index */
async function shorterWord(word, index) {
  const length = word.length - NUMBERS.SHORTEST_START;
  const starts = Array.from({ length }, (_, n) => word.slice(0, -1 - n));
  const held = await Promise.all(starts.map(index.has));
  return starts.filter((_, n) => held[n]).slice(0, 1);
}
