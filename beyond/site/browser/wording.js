// Cut a query into words, and tell those that matter from its mere wording: rank/wording.py.

import { NUMBERS, occursIn, regex, SMALL_WORDS } from "./rules.js";
import { isKorean, nfkc, pairsOf, tokWords, withoutEnding } from "./words.js";

/**
 * A word of a query, before any page has been looked at.
 * @typedef {object} Typed
 * @property {string} text as it was typed: --force, 古い
 * @property {string} core what is looked for: force, 古. A prefix keeps its star.
 * @property {boolean} matters if not, it counts for little and makes no hit
 * @property {boolean} isSmall if so, no page is said to lack it
 * @property {boolean} [isUnfinished] whether the reader may still be typing it
 */

/** @param {string} text @returns {Typed} */
export const typedAs = (text, core = text) => ({ text, core, matters: true, isSmall: false });

/** @param {string} text @returns {Typed} */
const small = (text) => ({ text, core: text, matters: false, isSmall: true });

/** A query's words in their order. If none of them matters, they all do. @param {string} query */
export function split(query) {
  const spaced = nfkc(query).replace(/\p{White_Space}+/gu, " ");
  let words = [...spaced.matchAll(regex("CHUNK"))].flatMap(([chunk, run]) => {
    const bare = chunk.replace(regex("CONTRACTION"), "");
    if (SMALL_WORDS.has(bare.toLowerCase()) || /n['’]t$/.test(chunk)) return [small(chunk)];
    if (run) return [...wordsIn(run)];
    return tokWords(bare).length ? [typedAs(chunk, bare.replace(/^[-~/.]+/, ""))] : [];
  });
  if (isLong(words)) {
    words = words.map((w) => (occursIn("DATE_OR_PATH", w.text) ? { ...w, matters: false } : w));
  }
  return words.some((word) => word.matters) ? words : words.map((w) => typedAs(w.text, w.core));
}

/** Are these so many that they were probably pasted? @param {Typed[]} words */
export function isLong(words) {
  return new Set(words.filter((w) => w.matters).map((w) => w.core)).size >= NUMBERS.LOG_LINE;
}

/** The words of a run. The pairs between and across them are its wording. @param {string} run */
function* wordsIn(run) {
  let last = ""; // the last character of the word before
  let done = 0; // where that word's core ends
  for (const found of run.matchAll(regex("WORD_IN_A_RUN", "dgu"))) {
    const span = found.indices?.slice(1).find(Boolean);
    if (!span || SMALL_WORDS.has(found[0])) continue;
    const [start, word] = [span[0], run.slice(...span)];
    const core = isKorean(word) ? withoutEnding(word) : word;
    yield* smallPairs(last + run.slice(done, start) + [...word][0]);
    yield typedAs(run.slice(start, found.index + found[0].length), core);
    [last, done] = [[...core].slice(-1).join(""), start + core.length];
  }
  yield* smallPairs(last + run.slice(done));
}

/** @param {string} stretch */
const smallPairs = (stretch) => pairsOf([...stretch]).map(small);
