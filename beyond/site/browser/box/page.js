// What a search page has beyond the box: an address that keeps the query, a title, and languages.

import { element } from "./element.js";
import { bestLanguage } from "./settings.js";
/** @import { Settings } from "./settings.js" */

export function queryInAddress() {
  return new URLSearchParams(location.search).get("q") ?? "";
}

/** Keep a value in the address, for links and for the Back button. @param {"q" | "lang"} name */
export function keepInAddress(name, value = "") {
  const address = new URL(location.href);
  if (name === "q" && !value) address.searchParams.delete(name);
  else address.searchParams.set(name, value);
  if (address.href !== location.href) history.replaceState(history.state, "", address);
}

/**
 * On the search page that bm25lab writes, say "Search" as the box does.
 * @param {Settings} settings
 */
export function namePage({ says, spoken }, query = "") {
  const heading = document.getElementById("bm25lab-heading");
  if (!heading) return;
  heading.textContent = says.search;
  document.documentElement.lang = spoken;
  document.title = [query, says.search, heading.dataset.site].filter(Boolean).join(" – ");
}

/** ja -> 日本語 @param {string} tag */
function ownName(tag) {
  try {
    return new Intl.DisplayNames(tag, { type: "language" }).of(tag) ?? tag;
  } catch {
    return tag; // pages may name a language that is none
  }
}

/**
 * Offer a site's languages, if it has several.
 * @param {HTMLSelectElement} menu
 * @param {Settings} settings
 */
export function fillMenu(menu, { offered, lang, says }) {
  const options = offered.map((tag) => element("option", { value: tag, lang: tag }, ownName(tag)));
  menu.replaceChildren(element("option", { value: "" }, says.all), ...options);
  menu.value = bestLanguage([lang], offered);
  menu.setAttribute("aria-label", says.language);
  menu.hidden = offered.length < 2;
}
