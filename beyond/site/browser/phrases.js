// A query's "quoted phrases", and the pages that hold them: rank/query.py and rank/filters.py.
// The Python reads a page's text. Here the places of its tokens are asked first. A word may have
// further tokens between it and the next: "JavaScript runs" is javascript, java, script, runs.

import { RULES, regex } from "./rules.js";
import { ASIDE } from "./store.js";
import { withAll, withAny } from "./terms.js";
import { isLong, split } from "./wording.js";
import { fold, isKorean, isRun, len, spellOut, tokBigram, tokWords } from "./words.js";
/** @import { Places, Postings } from "./postings.js" */

const MOST_READ = 30; // pages whose text is fetched, to make sure of a phrase
const MOST_BETWEEN = 100; // tokens, from a word's first to the next word's

/** The text without the quotation marks of its phrases. @param {string} query */
export const withoutQuotes = (query) => query.replace(regex("PHRASE"), " $1 ");

/** What stands between quotation marks, each phrase once. @param {string} query */
export function phrasesIn(query) {
  const quoted = new Set([...query.matchAll(regex("PHRASE"))].map((found) => found[1]));
  return [...quoted].filter((phrase) => fold(phrase).trim());
}

/** Has it many words beside its phrases? Then its quotes may be a log's. @param {string} query */
export const looksPasted = (query) => isLong(split(query.replace(regex("PHRASE"), " ")));

/** @param {string} text @returns {string[]} */
const phraseWords = (text) => text.match(regex("FOLDED_WORD_OR_RUN")) ?? [];

/**
 * The pages that hold a phrase. Runs that it parts by spaces may stand together in them.
 * @param {Postings} index
 * @param {string} phrase
 */
export async function withPhrase(index, phrase) {
  const words = phraseWords(fold(spellOut(phrase)));
  const joined = words.map((w, n) => (isRun(w) && isRun(words[n + 1] ?? "") ? w : `${w} `));
  const opensWithRun = words.length > 1 && isRun(words[0]);
  const placed = opensWithRun && len(words[0]) === 1 ? words.slice(1) : words; // の has no token
  const ways = await Promise.all([
    lastStarts(index, placed),
    joined.some((word) => !word.endsWith(" "))
      ? lastStarts(index, phraseWords(joined.join("")))
      : new Map(),
  ]);
  const pages = [...withAny(ways)];
  // Places can't tell a word from part of an identifier, nor where a run of Japanese ends.
  const isDoubtful = placed !== words || (opensWithRun && !isKorean(words[0]));
  if (pages.length > MOST_READ && !isDoubtful) return new Set(pages);
  const pattern = phrasePattern(words);
  const found = pages.map(async (page) => {
    for (const place of ways.flatMap((way) => way.get(page) ?? [])) {
      if (place < ASIDE) {
        if (placed === words) return [page]; // its path has no text to read
      } else if (pattern.test(await textUpTo(index, page, place, words))) return [page];
    }
    return [];
  });
  return new Set((await Promise.all(found)).flat());
}

/** Matches a phrase in folded text. @param {string[]} words */
function phrasePattern(words) {
  const [first, last] = [words[0], words[words.length - 1]];
  const space = (/** @type {number} */ n) => (words.slice(n - 1, n + 1).some(isRun) ? "*" : "+");
  const spelt = words.map((word, n) => {
    return (n ? `\\s${space(n)}` : "") + (isRun(word) ? [...word].join("(?:\n *)?") : word);
  });
  const before = isRun(first) ? "" : `(?<!${RULES.patterns.NOT_PAIRED})`;
  const after = isRun(last) ? "" : `(?!${RULES.patterns.NOT_PAIRED})`;
  return RegExp(before + spelt.join("") + after, "u");
}

/**
 * The folded text in which a phrase would stand, if its last word is at this place.
 * @param {Postings} index
 * @param {number} page
 * @param {number} place
 * @param {string[]} words
 */
async function textUpTo(index, page, place, words) {
  const places = [place - tokWords(words.slice(0, -1).join(" ")).length, place];
  const [[first], [last]] = await Promise.all(
    places.map((at) => index.site.stretches(page, Math.max(0, at))),
  );
  const texts = [first.start ? "" : first.title, first.text];
  return fold(spellOut([...texts, last.start > first.start ? last.text : ""].join("\n")));
}

/** Where a word starts. A run of one character may open any pair. @param {Postings} index @param {string} word */
async function startsOf(index, word) {
  const rows =
    isRun(word) && len(word) === 1
      ? [...(await index.starting(word)).keys()].map((token) => [token])
      : [/^\d/.test(word) ? tokWords(word) : tokBigram(word)]; // 64bit has its parts first
  /** @type {Places} */
  const starts = new Map();
  const finding = rows.map(async (row) => {
    const pages = withAll(await Promise.all(row.map(index.counts)));
    for (const [page, places] of await index.rowPlaces(row, pages)) {
      starts.set(
        page,
        [...(starts.get(page) ?? []), ...places].sort((a, b) => a - b),
      );
    }
  });
  await Promise.all(finding);
  return starts;
}

/** Where the last of these words starts, after the others. @param {Postings} index @param {string[]} words */
async function lastStarts(index, words) {
  const places = await Promise.all(words.map((word) => startsOf(index, word)));
  let starts = places[0];
  for (let n = 1; n < words.length && starts.size; n++) {
    const word = words[n - 1];
    const isNext = isRun(word) ? afterRun(word, n === 1) : await afterWord(index, word);
    /** @type {Places} */
    const found = new Map();
    for (const [page, before] of starts) {
      let first = 0; // of those that are near enough
      const next = (places[n].get(page) ?? []).filter((there) => {
        while (before[first] < there - MOST_BETWEEN) first++;
        const near = before.slice(first, first + MOST_BETWEEN);
        return near.some((here) => here < there && isNext(page, here, there));
      });
      if (next.length) found.set(page, next);
    }
    starts = found;
  }
  return starts;
}

/** @typedef {(page: number, here: number, there: number) => boolean} IsNext */

/** A test of whether one of some tokens is at a place. @param {Postings} index @param {string[]} tokens */
async function standing(index, tokens) {
  const places = await Promise.all(tokens.map(index.places));
  return (/** @type {number} */ page, /** @type {number} */ place) =>
    tokens.filter((_, n) => places[n].get(page)?.includes(place));
}

/**
 * A test of whether the next word starts `there`, if this word starts `here`. Between them may be
 * the word with its accents, or its parts.
 * @param {Postings} index
 * @param {string} word
 * @returns {Promise<IsNext>}
 */
async function afterWord(index, word) {
  const [letters, size] = [word.replaceAll("_", ""), tokWords(word).length];
  const starts = Array.from(letters.slice(0, MOST_BETWEEN), (_, n) => letters.slice(0, n + 1));
  const alike = await Promise.all([index.starting(word[0]), index.site.between("ß", "ỿ")]);
  const accented = alike.flatMap((words) => [...words.keys()]).filter((w) => fold(w) === word);
  const others = (/** @type {string[]} */ tokens) => tokens.filter((token) => token !== word);
  const [opening, closing] = await Promise.all([
    standing(index, others([...starts, ...accented])),
    standing(index, others(starts.map((start) => letters.slice(-start.length)))),
  ]);
  return (page, here, there) => {
    const between = there - here - 1;
    if (/^v?\d/.test(word)) return between === size - 1; // its parts are the same in any page
    if (!between) return true;
    const [first] = between <= letters.length ? opening(page, here + 1) : [];
    if (!first) return false;
    if (between === 1) return fold(first) === letters;
    const [last] = closing(page, there - 1);
    if (!last) return false;
    const inMiddle = letters.length - first.length - last.length;
    return between === 2 ? inMiddle === 0 : inMiddle >= between - 2;
  };
}

/**
 * The same for a run. A phrase's first may end a longer run, whose further tokens are unknown.
 * @param {string} run
 * @param {boolean} isFirst
 * @returns {IsNext}
 */
function afterRun(run, isFirst) {
  const size = tokWords(run).length; // a Korean word's further tokens are always two
  return (_, here, there) => (isFirst && !isKorean(run)) || there - here === size;
}
