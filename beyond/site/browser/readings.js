// Read a query as its writer meant it: rank/readings.py, and docs/best.md.
//
//     a query ──▶ words ──▶ readings, each with a worth ──▶ terms ──▶ their forms in the index
//
// Each look-up may be a download, so those that don't wait for each other start together.

import { isCompound, ofACompound, ofAPrefix, ofAWord } from "./forms.js";
import { NUMBERS } from "./rules.js";
import { guess, guessCompound } from "./spelling.js";
import { exactly, Holding, mostHeld, reading, splitAs } from "./terms.js";
import { withCompletions, withLastUnfinished } from "./typing.js";
import { ofARun, spellsSounds, wordsWithin } from "./unspaced.js";
import { split, typedAs } from "./wording.js";
import { fold, foldedWords, isAlpha, isRun, len, tokBigram, tokWords } from "./words.js";
/** @import { Postings } from "./postings.js" */
/** @import { Reading } from "./terms.js" */
/** @import { Typed } from "./wording.js" */

/** A word of a query, with the readings that some page holds. The best comes first. */
export class Word {
  /**
   * @param {Typed} typed
   * @param {Reading[]} readings
   * @param {string} [instead] if no page holds the word: what is searched for, if anything
   */
  constructor(typed, readings, instead) {
    this.typed = typed;
    this.readings = readings.filter((each) => each.pages.size);
    this.instead = instead;
    this.weight = typed.matters ? 1 : NUMBERS.WORDING;
    const values = this.readings.map(
      ({ worth, terms }) => worth * terms.reduce((sum, t) => sum + (t.counts.size ? t.idf : 0), 0),
    );
    /** What one mention of its best reading is worth. */
    this.idf = this.weight * Math.max(0, ...values);
  }

  /** The best reading that a page holds. @param {number} page */
  readingIn(page) {
    return this.readings.find((each) => each.pages.has(page));
  }
}

/**
 * A query's distinct words, and the query as a list of their numbers.
 * @param {Postings} index
 * @param {string} text
 * @param {string} quoted words that are meant as they stand: they matter, and are never guessed at
 * @param {boolean} typing whether the last word may be unfinished
 */
export async function read(index, text, quoted, typing) {
  const meant = split(quoted).filter((word) => !isRun(word.core) || word.matters);
  const fixed = new Set(meant.map((word) => word.core));
  let typed = split(text).map((t) => (fixed.has(t.core) ? typedAs(t.text, t.core) : t));
  if (typing) typed = withLastUnfinished(typed, text);
  /** @type {Typed[]} */
  const distinct = [];
  /** @type {Map<string, number>} a repeated word is read only once */
  const numbers = new Map();
  const order = typed.map((word) => {
    const key = [...tokWords(word.core), word.core.endsWith("*"), word.matters].join(" ");
    if (!numbers.has(key)) numbers.set(key, distinct.push(word) - 1);
    return Number(numbers.get(key));
  });
  const joined = joinedNeighbours(typed);
  const found = await Promise.all(
    distinct.map((word) => {
      const finding = readingsOf(index, word, joined.get(word.core));
      return word.isUnfinished
        ? withCompletions(index, word, finding, typed.length === 1)
        : finding;
    }),
  );
  let unknown = 0;
  const words = distinct.map((word, n) => {
    const readings = found[n].filter((each) => each.pages.size);
    if (!word.matters) return new Word(word, readings);
    const [isHeld, row] = [mostHeld(readings) === Holding.WORD, splitAs(readings)];
    if (!isHeld || row) unknown++;
    const mayGuess = !fixed.has(word.core) && unknown <= NUMBERS.MOST_GUESSED;
    return isHeld ? new Word(word, readings, row) : readUnknown(index, word, readings, mayGuess);
  });
  return { words: await Promise.all(words), order };
}

/**
 * front -> [frontmatter] and matter -> [frontmatter], in case pages write two words as one.
 * @param {Typed[]} words
 */
function joinedNeighbours(words) {
  /** @type {Map<string, Set<string>>} */
  const joined = new Map();
  for (const [n, b] of words.slice(1).entries()) {
    const [a, both] = [words[n], fold(words[n].core + b.core)];
    if (!a.matters || !isAlpha(both) || isRun(both)) continue;
    for (const { core } of [a, b]) joined.set(core, (joined.get(core) ?? new Set()).add(both));
  }
  return joined;
}

/**
 * The readings for each kind of word, short of guessing.
 * @param {Postings} index
 * @param {Typed} typed
 * @param {Iterable<string>} joined
 * @returns {Promise<Reading[]>}
 */
async function readingsOf(index, typed, joined = []) {
  const { core } = typed;
  if (!typed.matters) {
    const term = await exactly(index, (isRun(core) ? tokBigram(core) : tokWords(core)).join(" "));
    return [reading("as typed", 1, [term], term.counts)];
  }
  if (core.endsWith("*")) return ofAPrefix(index, foldedWords(core)[0]);
  if (isRun(core)) return ofARun(index, typed);
  if (isCompound(core)) return ofACompound(index, core);
  return ofAWord(index, core, joined);
}

/**
 * A word that no page holds whole. Only then is another word tried.
 * @param {Postings} index
 * @param {Typed} typed
 * @param {Reading[]} readings
 * @param {boolean} mayGuess
 */
async function readUnknown(index, typed, readings, mayGuess) {
  for (const meant of mayGuess ? await guesses(index, typed.core) : []) {
    const guessed = (
      await Promise.all(meant.map((word) => readingsOf(index, typedAs(word))))
    ).flat();
    if (mostHeld(guessed) === Holding.WORD) {
      const bestFirst = [...guessed, ...readings].sort((a, b) => b.holding - a.holding);
      return new Word(typed, bestFirst, meant.join(" "));
    }
  }
  return new Word(typed, readings, (await partsSearched(index, typed.core, readings)).join(" "));
}

/** What to try in place of a word, in order. @param {Postings} index @param {string} core */
async function guesses(index, core) {
  const word = isRun(core) ? core : fold(core);
  if (!word.includes(" ")) return [await guess(word, index)];
  return core.endsWith("*") ? [] : (await guessCompound(core, index)).map((other) => [other]);
}

/**
 * What a note names as the parts of a word, if those make hits.
 * @param {Postings} index
 * @param {string} core
 * @param {Reading[]} readings
 */
async function partsSearched(index, core, readings) {
  if (mostHeld(readings) < Holding.PARTS) return [];
  const held = readings[0].terms.filter((term) => term.counts.size);
  if (!isRun(core)) return held.map((term) => term.label);
  if (spellsSounds(core)) return wordsWithin(index, core);
  return held.map((term) => term.forms[0].text).filter((piece) => len(piece) > 1);
}
