// What is shown of a page that was found: where its link leads, and an excerpt with marks.

/** @import { Ranked } from "./rank.js" */
/** @import { Index, Passage } from "./store.js" */
/** @import { Tokenizer } from "./words.js" */

const EXCERPT_TOKENS = 24; // passages are added until there are this many after the first mention
const EXCERPT_LETTERS = 240; // at most
const TEXT_SHARE = 0.2; // what the query's words count for in the text, against a title or heading

/**
 * The passages from the one at a place, within its section.
 * @param {Passage[]} all
 * @param {number} place
 */
function passagesAt(all, place) {
  const first = all.findLastIndex(([start]) => start <= place);
  const [, heading = "", anchor = "", text = ""] = all[first] ?? []; // a page may have no text
  const section = all.slice(first).filter((other) => other[1] === heading && other[2] === anchor);
  if (text.trim() === heading && section.length > 1) section.shift(); // it is shown already
  const shown = section.filter(([start], i) => !i || start < place + EXCERPT_TOKENS);
  const texts = shown.map((passage) => passage[3]);
  return { heading, anchor, text: texts.join("").trim() };
}

/** The text, cut short between words if it is long. @param {string} text */
function shortened(text) {
  const letters = [...text];
  if (letters.length <= EXCERPT_LETTERS) return text;
  const start = letters.slice(0, EXCERPT_LETTERS).join("");
  return `${start.replace(/ \S{0,20}$/, "")}…`;
}

/**
 * [start, end] of each stretch of the text that is one of these forms.
 * @param {string} text
 * @param {Set<string>} forms
 * @param {Tokenizer} tokenizer
 */
function findMarks(text, forms, tokenizer) {
  /** @type {[number, number][]} */
  const marks = [];
  const mark = (/** @type {number} */ start, /** @type {number} */ end) => {
    const last = marks.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else marks.push([start, end]);
  };
  for (const { 0: typed, index: start } of text.matchAll(tokenizer.patterns.typed)) {
    if (!tokenizer.isRun(typed)) {
      const end = start + typed.length;
      const signs = text.slice(end).match(/^(\+\+|#)/)?.[0] ?? ""; // C++ is not C
      if (tokenizer.tokens(typed + signs).some((token) => forms.has(token))) mark(start, end);
      continue;
    }
    for (const { 1: pair, 2: char, index: at } of typed.matchAll(/(?=((.).?))/gu)) {
      const found = [pair, char].find((part) => forms.has(tokenizer.fold(part)));
      if (found) mark(start + at, start + at + found.length);
    }
  }
  return marks;
}

/**
 * A ranked page as a Hit. Its link leads to the top, a heading or the section of its best words.
 * @param {Ranked} ranked
 * @param {Index} index
 * @param {Set<string>} forms
 * @param {Tokenizer} tokenizer
 */
export async function describe({ page, score, title, heading, window }, index, forms, tokenizer) {
  const best = Math.max(title.value, heading.value, TEXT_SHARE * window.value);
  const toTop = title.value === best;
  const { place } = !toTop && heading.value === best ? heading : window;
  const stretch = await index.stretch(page, place);
  const found = passagesAt(stretch.passages, place);
  const anchor = !toTop && found.anchor ? `#${encodeURIComponent(found.anchor)}` : "";
  const excerpt = shortened(found.text);
  const named = toTop ? "" : found.heading;
  const marks = (/** @type {string} */ text) => findMarks(text, forms, tokenizer);
  return {
    url: new URL(`../${stretch.url}${anchor}`, import.meta.url).href,
    title: stretch.title,
    excerpt,
    score,
    heading: named,
    marks: { title: marks(stretch.title), heading: marks(named), excerpt: marks(excerpt) },
    lang: stretch.lang,
  };
}
