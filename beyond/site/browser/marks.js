// Which words are marked in a hit: those that the page was found by.

import { regex, SMALL_WORDS } from "./rules.js";
import { Holding } from "./terms.js";
import { BY_ITSELF, fold, isKorean, isRun, len, tokWords, withoutEnding } from "./words.js";
/** @import { Word } from "./readings.js" */

/** The tokens and runs that stand for a word in a page. @param {Word} word @param {number} page */
export function formsToMark(word, page) {
  const [reading, core] = [word.readingIn(page), fold(word.instead || word.typed.core)];
  if (word.typed.isSmall || !reading || reading.holding === Holding.TRACE) return [];
  // The page has the whole word, so its pieces are not marked where they stand without it.
  if (["by itself", "inside a word"].includes(reading.name)) {
    return [fold(word.typed.text), core, withoutEnding(core)];
  }
  const terms = reading.name === "as typed" ? reading.terms.slice(0, 1) : reading.terms;
  const forms = terms.flatMap((term) => term.forms).filter(({ counts }) => counts.has(page));
  const tokens = forms.flatMap(({ text }) => text.replaceAll(BY_ITSELF, "").split(" "));
  const isStray = (/** @type {string} */ token) =>
    SMALL_WORDS.has(token) || (isRun(token) && len(token) === 1 && reading.name !== "completed");
  return tokens.filter((token) => token === core || !isStray(token));
}

/**
 * [start, end] of each stretch of the text that is one of these forms.
 * @param {string} text
 * @param {Set<string>} forms
 */
export function findMarks(text, forms) {
  /** @type {[number, number][]} */
  const marks = [];
  const mark = (/** @type {number} */ start, /** @type {number} */ end) => {
    const last = marks.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else marks.push([start, end]);
  };
  const runs = [...forms].filter(isRun);
  for (const { 0: typed, index: start } of text.matchAll(regex("WORD_OR_RUN"))) {
    if (!isRun(typed)) {
      const end = start + typed.length;
      const signs = text.slice(end).match(/^(\+\+|#)/)?.[0] ?? ""; // C++ is not C
      if (tokWords(typed + signs).some((token) => forms.has(token))) mark(start, end);
      continue;
    }
    for (let at = 0; at < typed.length; at++) {
      const here = runs.filter((run) => fold(typed.slice(at, at + run.length)) === run);
      for (const run of here) {
        const isInsideAWord = at > 0 && run.length === 1 && isKorean(run); // as 다 is in 한다
        if (!isInsideAWord) mark(start + at, start + at + run.length);
      }
    }
  }
  return marks;
}
