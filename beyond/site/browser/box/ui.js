// A search box for any page: <script type="module" src="/bm25lab/ui.js"></script>
// This module puts the box in the page, and keeps it there. box.py ships them all as one file.
//
//   box.js         typing becomes searches, and answers become what is shown
//   keys.js        the arrows, Enter, Escape, / and Ctrl+K
//   engine.js      asks search.js
//   panel.js       draws the hits; float.js keeps them on the screen
//   settings.js    which languages; messages.js has the words
//   page.js        a search page's address, title and menu
//   navigation.js  leaving by a hit, and Back; memory.js keeps what they need
//   target.js      what the page that a hit opens is to mark
//   highlight.js   marks it; arrival.js says when

import { Arrival } from "./arrival.js";
import { SearchBox } from "./box.js";
import { element, styleSheet } from "./element.js";
import { listenForKeys } from "./keys.js";
import { listenForNavigation } from "./navigation.js";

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
  listenForKeys(box);
  listenForNavigation(box);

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
  arrival.check();
}

main();
