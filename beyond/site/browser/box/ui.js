// A search box for any page: <script type="module" src="/bm25lab/ui.js"></script>
// This module puts the box in the page, and keeps it there. box.py ships them all as one file.
//
//   box.js        typing becomes searches, and answers become what is shown
//   engine.js     asks search.js
//   panel.js      draws the hits; float.js keeps them on the screen
//   settings.js   which languages; messages.js has the words
//   page.js       the search page's address, title and menu
//   memory.js     what Back and the next page need to know
//   highlight.js  marks the page that a hit opens; arrival.js says when
//   shortcut.js   / and Ctrl+K

import { Arrival } from "./arrival.js";
import { SearchBox } from "./box.js";
import { element, styleSheet } from "./element.js";
import { setBookmark } from "./memory.js";
import { listenForShortcut } from "./shortcut.js";

const STYLE = styleSheet("the text of ui.css"); // box.py puts it in
const ownHost = element("div", { id: "bm25lab" });

/** The element that the page keeps for the box, or else our own, where the script tag stands. */
function findHost() {
  const kept = [...document.querySelectorAll("div#bm25lab")].find((div) => div !== ownHost);
  if (kept instanceof HTMLElement) {
    ownHost.remove();
    return kept;
  }
  if (ownHost.isConnected) return ownHost;
  const tag = [...document.scripts].find((script) => script.src === import.meta.url);
  if (tag && document.body.contains(tag)) tag.after(ownHost);
  else if (tag) document.body.prepend(ownHost);
  return tag && ownHost;
}

/**
 * Put the box in a shadow root, where the site's styles and ours can't disturb each other.
 * @param {SearchBox} box
 * @param {HTMLElement} host
 */
function mount(box, host) {
  const shadow = host.shadowRoot ?? host.attachShadow({ mode: "open" });
  shadow.adoptedStyleSheets = [STYLE];
  shadow.replaceChildren(box.root);
  box.start(host);
}

function main() {
  if (!findHost()) document.body.prepend(ownHost); // another script has imported this one
  const box = new SearchBox(findHost() ?? ownHost);
  const arrival = new Arrival();
  mount(box, box.host);
  listenForShortcut(box.input);

  // Many sites replace parts of the page instead of loading the next, and run no script twice.
  let address = location.href;
  const keepUp = () => {
    const lost = !box.root.isConnected;
    const host = findHost();
    if (host && (lost || host !== box.host)) mount(box, host);
    if (address !== location.href) arrival.check();
    address = location.href;
    arrival.refresh();
  };
  new MutationObserver(keepUp).observe(document, { childList: true, subtree: true });
  box.panel.list.addEventListener("click", () => setTimeout(() => arrival.check()));

  const retheme = () => box.panel.isOpen && box.panel.matchTheme();
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", retheme);
  for (const themed of [document.documentElement, document.body]) {
    new MutationObserver(retheme).observe(themed, { attributes: true });
  }

  // Back comes in three ways: within one page, to a page that the browser kept, and by a new load.
  window.addEventListener("popstate", () => box.resume());
  window.addEventListener("pageshow", (event) => event.persisted && box.resume());
  const [load] = performance.getEntriesByType("navigation");
  if (load instanceof PerformanceNavigationTiming && load.type === "back_forward") box.resume();
  else setBookmark(null);
  arrival.check();
}

main();
