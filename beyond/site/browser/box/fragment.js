// A page without our script can't mark itself, but a link can ask the browser to, by a text
// fragment: #anchor:~:text=words%20before-,word,-words%20after. If none fits, the anchor holds.

import { targetOf } from "./highlight.js";
/** @import { Hit, Place } from "../search.js" */

/** @param {string} text */
const encoded = (text) => encodeURIComponent(text.trim()).replaceAll("-", "%2D");

const CONTEXT_WORDS = 5;
const SENTENCE_END = /[.:!?]\s|[。…]/; // its paragraph may end there too, and no term spans two

const firstWords = (text = "") => text.split(SENTENCE_END)[0].split(" ", CONTEXT_WORDS).join(" ");

const lastWords = (text = "") =>
  (text.split(SENTENCE_END).at(-1) ?? "").split(" ").slice(-CONTEXT_WORDS).join(" ");

/**
 * A place's address, with a fragment for the words that it quotes or else for its heading.
 * @param {Hit} hit
 * @param {Place} place
 */
export function withTextFragment(hit, place) {
  const { url, named, before, after } = targetOf(hit, place);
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
