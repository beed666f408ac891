// What is shown of a page that was found: where its links lead, and an excerpt with marks for each.

import { findMarks, formsToMark } from "./marks.js";
import { tokWords } from "./words.js";
/** @import { Ranked } from "./ranking.js" */
/** @import { Word } from "./readings.js" */
/** @import { Spot } from "./second_look.js" */
/** @import { SiteIndex, Stretch } from "./store.js" */

const EXCERPT_TOKENS = 24; // sentences are added until there are this many after the first mention
const EXCERPT_LETTERS = 240; // at most
const TOP = -1; // as a place: the title
const TOP_LINK = { anchor: "", heading: "" };
const TEXT_SHARE = 0.2; // what the query's words count for in the text, against a title or heading
const FURTHER = { hits: 3, places: 2, share: 0.7 }; // only the first hits' headings are worth a fetch
// A sentence; or else as many words as fit; or else, where nothing parts words, a fixed length.
const SENTENCE = /.{1,160}?(?:[.!?] |[。！？] ?| $)|.{1,160}[ 、，]|.{1,160}/gu;

/**
 * The sentences from the one at a place on, without the heading, which is shown already.
 * @param {Stretch} stretch
 * @param {number} place
 */
function sentencesAt({ start, heading, text }, place) {
  const shown = [];
  let end = start;
  for (const [number, line] of text.split("\n").entries()) {
    for (const sentence of `${line} `.match(SENTENCE) ?? []) {
      if (shown.length && end >= place + EXCERPT_TOKENS) return shown.join("").trim();
      end += tokWords(sentence).length;
      if (number === 0 && line === heading) place = Math.max(place, end);
      else if (end > place) shown.push(sentence);
    }
  }
  return shown.join("").trim();
}

/** The text, cut short between words if it is long. @param {string} text */
function shortened(text) {
  const letters = [...text];
  if (letters.length <= EXCERPT_LETTERS) return text;
  const start = letters.slice(0, EXCERPT_LETTERS).join("");
  return `${start.replace(/ \S{0,20}$/, "")}…`;
}

/** @param {Spot[]} spots */
const bestFirst = (spots) => [...spots].sort((a, b) => b.value - a.value || a.place - b.place);

/** Shows the places of one hit. */
class Describer {
  /** @param {SiteIndex} index @param {Set<string>} forms */
  constructor(index, forms) {
    this.index = index;
    this.forms = forms;
  }

  /** @param {string} text */
  marks(text) {
    return findMarks(text, this.forms);
  }

  /** The link to a place, and the text there. @param {number} page @param {number} place */
  async show(page, place) {
    const stretches = await this.index.stretches(page, Math.max(0, place));
    const { url, anchor, heading } = { ...stretches[0], ...(place === TOP && TOP_LINK) };
    // A heading may have no text of its own, before the next heading.
    const [own, ...later] = stretches.slice(0, 4).map((s) => sentencesAt(s, Math.max(0, place)));
    const excerpt = shortened(own || (later.find(Boolean) ?? ""));
    const fragment = anchor ? `#${encodeURIComponent(anchor)}` : "";
    const marks = { heading: this.marks(heading), excerpt: this.marks(excerpt) };
    return { url: new URL(`../${url}${fragment}`, import.meta.url).href, heading, excerpt, marks };
  }

  /** The top if the title matches best, or else a heading or the best words. @param {Ranked} hit */
  async bestPlace({ page, title, headings, windows }) {
    const inText = bestFirst(windows).map(({ place, value }) => ({
      place,
      value: TEXT_SHARE * value,
    }));
    const [best] = bestFirst([...headings, ...inText.slice(0, 1)]);
    if (best && best.value > title.value) return best.place;
    const top = await this.index.stretches(page, 0);
    const end = top[0].heading ? 0 : (top[1]?.start ?? 0);
    return inText.find(({ place }) => place < end)?.place ?? TOP;
  }

  /**
   * @param {Ranked} ranked
   * @param {Spot[]} defined where the page defines the query, which comes before any other place
   * @param {boolean} hasFurther whether other places are offered too
   */
  async hit(ranked, defined, hasFurther) {
    const { page, score, headings } = ranked;
    const place = defined.length ? defined[0].place : await this.bestPlace(ranked);
    const least = FURTHER.share * Math.max(ranked.title.value, bestFirst(headings)[0]?.value ?? 0);
    const named = bestFirst(headings).filter(({ value }) => value >= least);
    const spots = defined.length ? defined : named;
    const others = new Set(spots.map((spot) => spot.place).filter((at) => at >= 0 && at !== place));
    const further = hasFurther ? [...others].slice(0, FURTHER.places) : [];
    const shown = await Promise.all([place, ...further].map((at) => this.show(page, at)));
    const [first, ...places] = shown.filter(
      (a, n) => shown.findIndex((b) => b.url === a.url) === n,
    );
    const [{ title, lang }] = await this.index.stretches(page, Math.max(0, place));
    const marks = { title: this.marks(title), ...first.marks };
    return { ...first, title, score, marks, lang, places };
  }
}

/**
 * The ranked pages as hits.
 * @param {Ranked[]} ranked
 * @param {Map<number, Spot[]>} defining
 * @param {SiteIndex} index
 * @param {Word[]} words the query's
 */
export function describe(ranked, defining, index, words) {
  const hits = ranked.map((found, n) => {
    const forms = new Set(words.flatMap((word) => formsToMark(word, found.page)));
    return new Describer(index, forms).hit(found, defining.get(found.page) ?? [], n < FURTHER.hits);
  });
  return Promise.all(hits);
}
