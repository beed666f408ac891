// The readings of a word in Japanese, Chinese, Korean or Thai: rank/unspaced.py.

import { NUMBERS, occursIn, opens } from "./rules.js";
import { exactly, Holding, mostHeld, reading, rowCounts, withAll, withAny } from "./terms.js";
import { BY_ITSELF, byItself, isKorean, len, piecesOf, tokBigram, tokWords } from "./words.js";
/** @import { Postings } from "./postings.js" */
/** @import { Typed } from "./wording.js" */

/** Is it in katakana or Hangul? @param {string} word */
export const spellsSounds = (word) => isKorean(word) || opens("KATAKANA", word);

/**
 * By itself; with a space in it; inside another word; or in pieces.
 * @param {Postings} index
 * @param {Typed} typed
 */
export async function ofARun(index, { core, text }) {
  const { INSIDE, IN_PIECES } = NUMBERS;
  const pairs = tokBigram(core);
  if (!pairs.length) return [];
  const tokens = [byItself(core), BY_ITSELF + core, BY_ITSELF + text].filter(Boolean);
  const [pieces, byThemselves, withSpace, parts] = await Promise.all([
    Promise.all([...new Set(piecesOf(core))].map((piece) => exactly(index, piece))),
    Promise.all(tokens.map(index.counts)),
    spacedRun(index, core),
    spellsSounds(core) ? wordsWithin(index, core) : [],
  ]);
  const alone = withAny(byThemselves);
  const readings = [reading("by itself", 1, pieces, alone)];
  for (const term of withSpace) readings.push(reading("spaced", 1, [term, ...pieces], term.counts));
  if (len(core) > 1 || core === text) {
    // If 고양 is no word, then the 이 of 고양이 is no ending.
    const isWhole = isKorean(core) && !(await index.has(BY_ITSELF + core));
    const inside = await rowCounts(index, (isWhole ? tokBigram(text) : pairs).join(" "), alone);
    readings.push(reading("inside a word", alone.size ? INSIDE : 1, pieces, inside));
  }
  if (parts.length) {
    const holders = await Promise.all(parts.map(byItself).map(index.counts));
    const pages = withAll(holders).size || mostHeld(readings) ? withAll(holders) : withAny(holders);
    readings.push(reading("in parts", IN_PIECES, pieces, pages, Holding.PARTS));
  } else if (!spellsSounds(core) && pairs.length > 1 && !occursIn("HIRAGANA", core)) {
    const holders = await Promise.all([...new Set(pairs)].map(index.counts));
    const pages = [...withAny(holders)].filter((p) => holders.filter((h) => h.has(p)).length > 1);
    readings.push(reading("two pairs or more", IN_PIECES, pieces, new Set(pages)));
    if (!mostHeld(readings) && opens("KANJI", core)) {
      readings.push(reading("one pair", IN_PIECES, pieces, withAny(holders), Holding.PARTS));
    }
  }
  const traces = withAny(pieces.map((piece) => piece.counts));
  return [...readings, reading("some pieces", IN_PIECES, pieces, traces, Holding.TRACE)];
}

/** 힙 정렬 for 힙정렬: Korean is written both ways. @param {Postings} index @param {string} word */
async function spacedRun(index, word) {
  if (!isKorean(word) || word.length <= 2 || word.length > NUMBERS.LONGEST_WORD) return [];
  const terms = Array.from({ length: word.length - 1 }, (_, n) => {
    const [first, second] = [word.slice(0, n + 1), word.slice(n + 1)];
    return exactly(index, [...tokWords(first), ...tokBigram(second)].join(" "));
  });
  return (await Promise.all(terms)).filter((term) => term.counts.size);
}

/**
 * The run as two or more words that stand by themselves in some page, or nothing.
 * @param {Postings} index
 * @param {string} run
 */
export async function wordsWithin(index, run) {
  /** @type {string[]} */
  const words = [];
  while (run) {
    const longest = Math.min(words.length ? run.length : run.length - 2, NUMBERS.LONGEST_WORD);
    const sizes = Array.from({ length: longest - 1 }, (_, n) => longest - n);
    const held = await Promise.all(sizes.map((size) => index.has(byItself(run.slice(0, size)))));
    const size = sizes.find((size, n) => held[n] && size !== run.length - 1);
    if (!size) return [];
    words.push(run.slice(0, size));
    run = run.slice(size);
  }
  return words;
}
