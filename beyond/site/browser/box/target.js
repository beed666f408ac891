// What the page that a hit opens is told: which words to mark, and which of them to show.

/** @import { Hit, Place } from "../search.js" */
/** @import { Answer } from "./engine.js" */

/**
 * @typedef {object} Target what a page needs to know of the hit that led to it
 * @property {string} url
 * @property {string[]} words in each form to mark
 * @property {boolean} named whether the title or heading that the link leads to says enough
 * @property {string} before the excerpt up to its first mark
 * @property {string} after and from there on
 */

const CONTEXT_WORDS = 5; // on each side of a text fragment
const SENTENCE_END = /[.:!?]\s|[。…]/; // its paragraph may end there too, and no term spans two

/** The distinct marked words of a text. @param {[number, number][]} marks */
function wordsAt(text = "", marks = []) {
  return [...new Set(marks.map(([start, end]) => text.slice(start, end).toLowerCase()))];
}

/**
 * The words to mark on a page: the forms that any hit shows, and the typed words that begin as one
 * of those does. A question's small words are in no hit's marks, and so are not among them.
 * @param {Answer} answer
 */
function wordsOf({ query, hits }) {
  const inTitles = hits.flatMap((hit) => wordsAt(hit.title, hit.marks.title));
  const inPlaces = hits
    .flatMap((hit) => [hit, ...hit.places])
    .flatMap(({ heading, excerpt, marks }) => [
      ...wordsAt(heading, marks.heading),
      ...wordsAt(excerpt, marks.excerpt),
    ]);
  const shown = [...inTitles, ...inPlaces];
  const typed = query.toLowerCase().match(/[\p{L}\p{N}]{4,}/gu) ?? [];
  const akin = typed.filter((word) => shown.some((form) => form.startsWith(word.slice(0, 4))));
  return [...new Set([...shown, ...akin])];
}

/**
 * @param {Answer} answer
 * @param {Hit} hit
 * @param {Place} place the hit itself, or a further place of its page
 * @returns {Target}
 */
export function targetOf(answer, hit, { url, heading, excerpt, marks }) {
  const inName = new URL(url).hash
    ? wordsAt(heading, marks.heading)
    : wordsAt(hit.title, hit.marks.title);
  const start = marks.excerpt[0]?.[0] ?? 0;
  return {
    url,
    words: wordsOf(answer),
    named: inName.length >= wordsAt(excerpt, marks.excerpt).length,
    before: excerpt.slice(0, start),
    after: excerpt.slice(start),
  };
}

/** @param {string} text */
const encoded = (text) => encodeURIComponent(text.trim()).replaceAll("-", "%2D");

const firstWords = (text = "") => text.split(SENTENCE_END)[0].split(" ", CONTEXT_WORDS).join(" ");

const lastWords = (text = "") =>
  (text.split(SENTENCE_END).at(-1) ?? "").split(" ").slice(-CONTEXT_WORDS).join(" ");

/**
 * A page without our script can't mark itself, but its address can ask the browser to, by a text
 * fragment: #anchor:~:text=words%20before-,word,-words%20after. If none fits, the anchor holds.
 * @param {Target} target
 * @param {Place} place
 */
export function withTextFragment({ url, named, before, after }, place) {
  let [prefix, text, suffix] = ["", place.heading, firstWords(place.excerpt)];
  if (!named) {
    const [start, end] = place.marks.excerpt[0];
    prefix = lastWords(before);
    text = after.slice(0, end - start);
    suffix = firstWords(after.slice(end - start));
  }
  // A browser takes the first match in the page, so words alone could lead to another section.
  if (!text || !(prefix + suffix).trim()) return url;
  const parts = [encoded(text)];
  if (prefix.trim()) parts.unshift(`${encoded(prefix)}-`);
  if (suffix.trim()) parts.push(`-${encoded(suffix)}`);
  return `${url}${url.includes("#") ? "" : "#"}:~:text=${parts.join(",")}`;
}
