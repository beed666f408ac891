// What outlives a page: the list that Back returns to, and the words for the next page to mark.

/** @import { Target } from "./target.js" */

/**
 * @typedef {object} Bookmark a reader's place in a list of hits
 * @property {string} query
 * @property {number} count how many hits were listed
 * @property {number} chosen
 * @property {number} scrolled how far down the list was, or on a search page the page
 */

const TARGETS = "bm25lab-targets";
const TARGET_LIFE = 60_000; // milliseconds in which the page must open

/** @typedef {"sessionStorage" | "localStorage"} Shelf */

/** @param {Shelf} shelf @param {string} key */
function load(shelf, key) {
  try {
    return JSON.parse(window[shelf].getItem(key) ?? "null");
  } catch {
    return null; // a reader may forbid storage: the box then only forgets
  }
}

/** Store a value, or remove it with null. @param {Shelf} shelf @param {string} key */
function save(shelf, key, /** @type {object | null} */ value) {
  try {
    if (value) window[shelf].setItem(key, JSON.stringify(value));
    else window[shelf].removeItem(key);
  } catch {
    // as above
  }
}

/**
 * Keep a bookmark for an address, in this tab. Not in history.state, which routers overwrite.
 * @param {Bookmark | null} bookmark
 */
export function setBookmark(bookmark, address = location.href) {
  save("sessionStorage", `bm25lab ${address}`, bookmark);
}

/** @returns {Bookmark | null} */
export function getBookmark() {
  return load("sessionStorage", `bm25lab ${location.href}`);
}

/** @returns {(Target & {time: number})[]} */
function freshTargets() {
  /** @type {(Target & {time: number})[]} */
  const targets = load("localStorage", TARGETS) ?? [];
  return targets.filter(({ time }) => Date.now() - time < TARGET_LIFE);
}

/** Leave word for the page that is about to open, in this tab or another. @param {Target} target */
export function sendTarget(target) {
  save("localStorage", TARGETS, [{ ...target, time: Date.now() }, ...freshTargets()]);
}

/** An address without what hosts add or drop: .html, index and the last slash. */
export function pageOf(url = location.href) {
  return new URL(url).pathname.replace(/(\/index)?(\.html?)?\/?$/, "");
}

/** The word that was left for this page, if any. It is given once. */
export function takeTarget() {
  const targets = freshTargets();
  const others = targets.filter(({ url }) => pageOf(url) !== pageOf());
  save("localStorage", TARGETS, others.length ? others : null);
  return targets.find(({ url }) => pageOf(url) === pageOf());
}
