// Leaving by a hit, and coming Back to the list.

import { getBookmark, sendTarget, setBookmark } from "./memory.js";
import { targetOf, withTextFragment } from "./target.js";
/** @import { SearchBox } from "./box.js" */

/**
 * A hit's link is about to open, here or in another tab.
 * @param {SearchBox} box
 * @param {MouseEvent} event
 */
function leave(box, event) {
  const { panel, answer, settings } = box;
  const chosen = panel.optionOf(event);
  if (chosen < 0 || !answer) return;
  const { link, hit, place } = panel.options[chosen];
  const target = targetOf(answer, hit, place);
  if (settings.alone) link.href = withTextFragment(target, place);
  else sendTarget(target);
  if (event.type !== "click" || event.ctrlKey || event.metaKey || event.shiftKey) return;

  const scrolled = settings.inline ? scrollY : panel.list.scrollTop;
  setBookmark({ query: answer.query, count: answer.hits.length, chosen, scrolled });
  if (settings.inline) return;
  box.cancel();
  setTimeout(() => {
    box.close(); // the hit may be on this very page
    box.input.blur();
  });
}

/** Show the list as the reader left it, if they left by one of its hits. @param {SearchBox} box */
async function comeBack(box) {
  const bookmark = getBookmark();
  if (!bookmark) return;
  box.input.value = bookmark.query;
  box.offerFocus();
  if (!(await box.search(bookmark.query, bookmark.count))) return;
  box.panel.choose(bookmark.chosen);
  const scroller = box.settings.inline ? window : box.panel.list;
  scroller.scrollTo({ top: bookmark.scrolled, behavior: "instant" });
}

/** @param {SearchBox} box */
export function listenForNavigation(box) {
  for (const type of /** @type {const} */ (["click", "auxclick", "contextmenu"])) {
    box.panel.list.addEventListener(type, (event) => leave(box, event));
  }
  // A link is a new visit, though one within the page fires "popstate" as Back does.
  window.addEventListener("click", (event) => {
    const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
    if (link) setBookmark(null, link.href);
  });
  window.addEventListener("pagehide", () => {
    box.input.defaultValue = box.input.value; // on Back, Safari resets an input like ours
  });

  // Back comes in three ways: within one page, to a page that the browser kept, and by a new load.
  window.addEventListener("popstate", () => comeBack(box));
  window.addEventListener("pageshow", (event) => event.persisted && comeBack(box));
  const [load] = performance.getEntriesByType("navigation");
  if (load instanceof PerformanceNavigationTiming && load.type === "back_forward") comeBack(box);
  else setBookmark(null);
}
