// What the page, its address and the browser ask of the box: which languages, and which messages.

import { MESSAGES } from "./messages.js";
/** @import { Messages } from "./messages.js" */

/**
 * @typedef {object} Settings
 * @property {boolean} inline whether this is a search page, whose results stay open
 * @property {boolean} alone whether the pages that hits lead to lack the box
 * @property {string[]} offered the languages that a search page lets its reader choose from
 * @property {string} lang the language of the pages to search, or "" for all
 * @property {boolean} guessed whether `lang` is only what the browser prefers
 * @property {string} spoken the language of the messages
 * @property {Messages} says
 */

/** pt-BR -> pt, but zh-TW -> zh-Hant: Chinese is two written languages. @param {string} tag */
function writtenLanguage(tag) {
  if (/^zh[-_](hant|tw|hk|mo)/i.test(tag)) return "zh-Hant";
  return tag.toLowerCase().split(/[-_]/)[0];
}

/**
 * The offered language that best suits someone who wants these, or "".
 * @param {readonly string[]} wanted the favourite first
 * @param {string[]} offered
 */
export function bestLanguage(wanted, offered) {
  for (const tag of wanted) {
    const same = offered.find((other) => other.toLowerCase() === tag.toLowerCase());
    const akin = offered.find((other) => writtenLanguage(other) === writtenLanguage(tag));
    if (akin) return same ?? akin;
  }
  return "";
}

/**
 * The settings as they are now: a site may change its language without loading a page.
 * @param {HTMLElement} host the element that the box fills
 * @returns {Settings}
 */
export function settingsOf(host) {
  const inline = host.hasAttribute("data-inline");
  const offered = (inline && host.dataset.languages?.match(/\S+/g)) || [];
  const asked = inline ? new URLSearchParams(location.search).get("lang") : null;
  const named = asked ?? host.closest("[lang]")?.getAttribute("lang") ?? "";
  const guessed = asked === null && !named && offered.length > 1;
  const lang = guessed ? bestLanguage(navigator.languages, offered) : named;
  const known = bestLanguage([named, ...navigator.languages], Object.keys(MESSAGES)) || "en";
  const spoken = host.dataset.search && named ? named : known; // the page may have its own words
  const says = { ...MESSAGES[known], ...host.dataset };
  return { inline, alone: "alone" in host.dataset, offered, lang, guessed, spoken, says };
}
