// A search box for any page: <script type="module" src="/bm25lab/ui.js"></script>
// It takes the script tag's place, or fills the element with the id "bm25lab" if there is one.
// It is an ARIA combobox: the focus stays in the input while the arrow keys choose a result.

import { search } from "../search.js";

/** @typedef {import("../search.js").Hit} Hit */

const PAUSE = 80; // milliseconds without typing before a search starts
const UNFINISHED = /[ぁ-ゖａ-ｚㄱ-ㅣ]$/; // a reading not yet converted, a letter not yet a syllable
const ENGLISH = {
  search: "Search",
  busy: "Searching…",
  found: "Results: #",
  none: "No results",
  failed: "Search could not be loaded. Check your connection, then press Enter.",
};
/** @type {Record<string, typeof ENGLISH>} */
const TRANSLATIONS = {
  ja: {
    search: "検索",
    busy: "検索中…",
    found: "検索結果: #件",
    none: "見つかりませんでした",
    failed: "検索を読み込めませんでした。接続を確認して、Enterを押してください。",
  },
  ko: {
    search: "검색",
    busy: "검색 중…",
    found: "검색 결과: #개",
    none: "검색 결과가 없습니다",
    failed: "검색을 불러오지 못했습니다. 연결을 확인한 뒤 Enter를 누르세요.",
  },
};

/**
 * A new element. Strings become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/**
 * One field of a hit, with the query's words in <mark>.
 * @param {Hit} hit
 * @param {keyof Hit["marks"]} field
 */
function marked(hit, field) {
  const cuts = [0, ...hit.marks[field].flat(), hit[field].length];
  const parts = cuts.slice(1).map((end, i) => hit[field].slice(cuts[i], end));
  return parts.map((part, i) => (i % 2 ? element("mark", {}, part) : part));
}

/** One result: a link, so that it can also be opened in a new tab. @param {Hit} hit */
function option(hit, number = 0) {
  const heading = hit.heading && element("span", {}, " › ", ...marked(hit, "heading"));
  return element(
    "a",
    { role: "option", id: `hit-${number}`, href: hit.url, lang: hit.lang, tabindex: "-1" },
    element("b", { dir: "auto" }, ...marked(hit, "title"), heading),
    element("p", { dir: "auto" }, ...marked(hit, "excerpt")),
  );
}

/** Whether the page's text is light. Themes switch in many ways, but each changes that. */
function pageIsDark() {
  const pen = new OffscreenCanvas(1, 1).getContext("2d"); // it reads a colour in any notation
  if (!pen) return false;
  pen.fillStyle = getComputedStyle(document.body).color;
  pen.fillRect(0, 0, 1, 1);
  const [red, green, blue] = pen.getImageData(0, 0, 1, 1).data;
  return red + green + blue > 3 * 128;
}

class SearchBox {
  turn = 0; // counts searches, so that a late reply can tell that it is no longer wanted
  timer = 0;
  chosen = -1; // the result that the arrow keys have reached
  composing = ""; // what an input method is still working on
  shown = ""; // the query whose results are in the list

  /** @param {HTMLElement} host */
  constructor(host) {
    this.host = host;
    this.inline = host.hasAttribute("data-inline"); // a search page: its results stay open
    const asked = this.inline ? new URLSearchParams(location.search).get("lang") : null;
    this.lang = asked ?? host.closest("[lang]")?.getAttribute("lang") ?? "";
    this.says = {
      ...ENGLISH,
      ...TRANSLATIONS[(this.lang || navigator.language).split("-")[0].toLowerCase()],
      ...host.dataset,
    };
    this.input = element("input", {
      type: "search",
      role: "combobox",
      placeholder: this.says.search,
      autocomplete: "off",
      autocapitalize: "off",
      spellcheck: "false",
      "aria-label": this.says.search,
      "aria-autocomplete": "list",
      "aria-controls": "hits",
      "aria-expanded": "false",
    });
    this.status = element("p", { role: "status" });
    this.list = element("div", { role: "listbox", id: "hits", "aria-label": this.says.search });
    this.list.tabIndex = -1; // Tab would stop at it whenever it scrolls
    this.panel = element("div", { class: "panel" }, this.status, this.list);
    this.draw();
    this.close();
    this.listen();
  }

  /** Put the box in a shadow root, where the site's styles and ours can't disturb each other. */
  draw() {
    const href = new URL("ui.css", import.meta.url).href;
    const style = element("link", { rel: "stylesheet", href });
    const box = element("div", { role: "search", hidden: "" }, this.input, this.panel);
    style.onload = style.onerror = () => {
      box.hidden = false;
      if (this.inline) this.input.focus();
    };
    this.host.attachShadow({ mode: "open" }).append(style, box);
  }

  listen() {
    this.input.addEventListener("input", () => this.searchSoon());
    this.input.addEventListener("compositionupdate", (event) => {
      this.composing = event.data;
    });
    this.input.addEventListener("compositionend", () => {
      this.composing = "";
      this.searchSoon();
    });
    this.input.addEventListener("keydown", (event) => this.press(event));
    this.input.addEventListener("focus", () => this.searchSoon());
    this.panel.addEventListener("mousedown", (event) => event.preventDefault()); // keep the focus
    if (this.inline) return;
    // Not on every blur: putting a phone's keyboard away, to see the results, is one too.
    this.input.addEventListener("blur", (event) => event.relatedTarget && this.close());
    document.addEventListener("pointerdown", (event) => {
      if (!event.composedPath().includes(this.host)) this.close();
    });
    this.list.addEventListener("click", () => setTimeout(() => this.close()));
  }

  /** Forget any search that is waiting or under way. */
  cancel() {
    clearTimeout(this.timer);
    this.turn++;
  }

  searchSoon() {
    this.cancel();
    this.choose(-1);
    this.timer = setTimeout(() => this.searchNow(), PAUSE);
  }

  async searchNow() {
    this.cancel();
    const [turn, query] = [this.turn, this.input.value];
    if (!query.trim()) return this.close();
    if (UNFINISHED.test(this.composing)) return;
    if (!this.shown) this.show([], this.says.busy);
    const hits = await search(query, 10, { lang: this.lang, typing: true }).catch(console.error);
    if (turn !== this.turn) return;
    if (!hits) return this.show([], this.says.failed);
    const found = this.says.found.replace("#", String(hits.length));
    this.show(hits, hits.length ? found : this.says.none, query);
  }

  /** @param {Hit[]} hits @param {string} status */
  show(hits, status, query = "") {
    this.shown = query;
    this.status.textContent = status;
    this.list.replaceChildren(...hits.map(option));
    this.list.hidden = !hits.length;
    this.input.setAttribute("aria-expanded", String(hits.length > 0));
    this.panel.classList.toggle("open", status !== "");
    this.panel.classList.toggle("dark", pageIsDark());
    this.choose(-1);
    this.keepOnScreen();
  }

  close() {
    this.cancel();
    this.show([], "");
  }

  /** If the window's edge would cut the panel off, let it end where the input does. */
  keepOnScreen() {
    this.panel.style.translate = "";
    const { left, right } = this.panel.getBoundingClientRect();
    if (left >= 0 && right <= document.documentElement.clientWidth) return;
    const flush = this.input.getBoundingClientRect().right - right;
    this.panel.style.translate = `${Math.max(16 - left, flush)}px`;
  }

  /** Make one result the active one, or none with -1. @param {number} number */
  choose(number) {
    this.chosen = number;
    const options = [...this.list.children];
    for (const [i, each] of options.entries()) each.ariaSelected = String(i === number);
    this.input.setAttribute("aria-activedescendant", options[number]?.id ?? "");
    options[number]?.scrollIntoView({ block: "nearest" });
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    event.stopPropagation(); // a theme's one-key shortcuts can't see that this is an input
    // These keys are the input method's. Safari ends a composition before its Enter, key 229.
    if (event.isComposing || event.keyCode === 229) return;
    const options = this.list.querySelectorAll("a");
    const ready = options.length > 0 && this.shown === this.input.value;
    if (event.key === "Escape") {
      if (!this.status.textContent) this.input.value = "";
      this.close();
    } else if (!["ArrowDown", "ArrowUp", "Enter"].includes(event.key)) return;
    else if (!ready) this.searchNow();
    else if (event.key === "Enter") options[Math.max(this.chosen, 0)].click();
    else if (event.key === "ArrowDown") this.choose((this.chosen + 1) % options.length);
    else this.choose((this.chosen > 0 ? this.chosen : options.length) - 1);
    event.preventDefault();
  }
}

/** The element that the page keeps for the box, or a new one where the script tag stands. */
function findHost() {
  const kept = document.querySelector("div#bm25lab");
  if (kept instanceof HTMLElement) return kept;
  const made = element("div", { id: "bm25lab" });
  const tag = [...document.body.querySelectorAll("script")].find((s) => s.src === import.meta.url);
  if (tag) tag.after(made);
  else document.body.prepend(made);
  return made;
}

const box = new SearchBox(findHost());
if (box.inline) {
  // A search page keeps its query in its address, for links and for the Back button.
  const address = new URL(location.href);
  box.input.value = address.searchParams.get("q") ?? "";
  box.searchNow();
  box.input.addEventListener("input", () => {
    address.searchParams.set("q", box.input.value);
    history.replaceState(null, "", address);
  });
}
