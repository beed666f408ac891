// On the page that a hit opens: mark the query's words, and bring the quoted ones into view.
// The marks are CSS highlights, which leave alone the elements that a framework may own.

import { styleSheet } from "./element.js";
/** @import { Target } from "./target.js" */

/** @typedef {{range: Range, at: number}} Mention `at` counts the letters of the page before it */

const CONTEXT = 30; // letters of the excerpt, on each side, by which its place is recognized
const NOT_TEXT = "script, style, textarea, nav, [role=navigation], [hidden]";
const UNSPACED = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Hang}\p{sc=Thai}ー]/u;
const HIGHLIGHT_STYLE = `::highlight(bm25lab) {
  background-color: var(--bm25lab-mark, #ffe14d);
  color: var(--bm25lab-text, #000);
}`;

/** @type {CSSStyleSheet | undefined} */
let highlightSheet;

/** Only letters and digits, so that white space and signs such as ¶ can't spoil a comparison. */
function letters(text = "") {
  return text.replace(/[^\p{L}\p{N}]/gu, "");
}

/** Any of these words, whole where their script has spaces. @param {string[]} words */
function patternOf(words) {
  const letter = `(?!${UNSPACED.source})[\\p{L}\\p{N}]`;
  const longestFirst = [...words].sort((a, b) => b.length - a.length);
  const patterns = longestFirst.map((word) => {
    const literal = word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    return UNSPACED.test(word) ? literal : `(?<!${letter})${literal}(?!${letter})`;
  });
  return new RegExp(patterns.join("|"), "giu");
}

/** The element that an address leads to, as a browser finds it. @param {string} url */
function anchorOf(url) {
  const name = decodeURIComponent(new URL(url).hash.slice(1));
  if (!name) return null;
  return document.getElementById(name) ?? document.getElementsByName(name).item(0);
}

/**
 * The letters of the page's content, and each mention of the words.
 * @param {string[]} words
 * @param {Element | null} anchor
 */
function findMentions(words, anchor) {
  const pattern = patternOf(words);
  const main = "main, [role=main]";
  const content = (anchor ? anchor.closest(main) : document.querySelector(main)) ?? document.body;
  const walker = document.createTreeWalker(content, NodeFilter.SHOW_TEXT);
  /** @type {Mention[]} */
  const mentions = [];
  let text = "";
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (node.parentElement?.closest(NOT_TEXT)) continue;
    const data = node.nodeValue ?? "";
    let done = 0;
    for (const { 0: word, index } of data.matchAll(pattern)) {
      text += letters(data.slice(done, index));
      done = index;
      const range = new Range();
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      mentions.push({ range, at: text.length });
    }
    text += letters(data.slice(done));
  }
  return { text, mentions };
}

/**
 * The mention to show: the one that the excerpt quotes, or else the first of its section.
 * @param {Target} target
 * @param {Element | null} anchor
 * @param {{text: string, mentions: Mention[]}} found
 */
function mentionToShow(target, anchor, { text, mentions }) {
  const onward = mentions.filter(({ range }) => !anchor || range.comparePoint(anchor, 0) < 0);
  if (target.named) return onward[0];
  const before = letters(target.before).slice(-CONTEXT);
  const after = letters(target.after).slice(0, CONTEXT);
  const starts = onward.filter(({ at }) => text.startsWith(after, at));
  return starts.find(({ at }) => text.endsWith(before, at)) ?? starts[0] ?? onward[0];
}

/** Unfold a mention, and scroll to it unless it is in view. @param {Range} range */
function reveal(range) {
  const parent = range.startContainer.parentElement;
  if (!parent) return;
  for (const details of document.querySelectorAll("details")) {
    if (details.contains(parent)) details.open = true;
  }
  const { left, top, width, height } = range.getBoundingClientRect();
  const uncovered = parent.contains(document.elementFromPoint(left + width / 2, top + height / 2));
  if (!height || (uncovered && top < 0.8 * innerHeight)) return;
  parent.scrollIntoView({ block: "center", behavior: "instant" });
  const rest = range.getBoundingClientRect().top - innerHeight / 2; // in a very long paragraph
  if (Math.abs(rest) > innerHeight / 4) window.scrollBy({ top: rest, behavior: "instant" });
}

/**
 * Mark a target's words on this page.
 * @param {Target} target
 * @param {boolean} scroll whether to bring them into view too
 * @returns {Range | undefined} the mention to show, if the page has one
 */
export function highlight(target, scroll) {
  if (!target.words.length) return undefined;
  const anchor = anchorOf(target.url);
  const found = findMentions(target.words, anchor);
  const shown = mentionToShow(target, anchor, found)?.range;
  if (CSS.highlights) {
    highlightSheet ??= styleSheet(HIGHLIGHT_STYLE);
    const sheets = document.adoptedStyleSheets;
    if (!sheets.includes(highlightSheet)) sheets.push(highlightSheet);
    const marks = new Highlight();
    for (const { range } of found.mentions) marks.add(range);
    CSS.highlights.set("bm25lab", marks);
  } else if (shown && scroll) {
    getSelection()?.removeAllRanges(); // an older browser can at least select one mention
    getSelection()?.addRange(shown);
  }
  if (!shown || !scroll) return shown;
  // A link to a title or heading that names the subject is worth more than a mention far below.
  const start = (anchor ?? document.body).getBoundingClientRect().top;
  if (!target.named || shown.getBoundingClientRect().top - start < innerHeight) reveal(shown);
  return shown;
}

export function clearHighlight() {
  CSS.highlights?.delete("bm25lab");
}
