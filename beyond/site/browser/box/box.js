// The box itself: it turns typing into searches, and answers into what the panel shows.
// It is an ARIA combobox: the focus stays in the input while the arrow keys choose a hit.

import { element } from "./element.js";
import { ask, loadEngine } from "./engine.js";
import { float, onMove, settle } from "./float.js";
import { setBookmark } from "./memory.js";
import { explain } from "./messages.js";
import { fillMenu, keepInAddress, namePage, queryInAddress } from "./page.js";
import { Panel } from "./panel.js";
import { bestLanguage, settingsOf } from "./settings.js";
/** @import { Answer } from "./engine.js" */

const PAUSE = 80; // milliseconds without typing before a search starts
const PATIENCE = 300; // milliseconds without an answer before "Searching…" replaces the last
const REST = 1000; // milliseconds after which a composition that finds nothing is told so
const FIRST = 10; // hits at first
const MORE = 20; // and with each "Show more"
const UNFINISHED = /[ぁ-ゖａ-ｚㄱ-ㅣ]$/; // an unconverted reading, or a lone letter

/** Whether the keyboard is one that covers the screen. */
export const byTouch = () => matchMedia("(pointer: coarse)").matches;

export class SearchBox {
  input = element("input", {
    type: "search",
    role: "combobox",
    autocomplete: "off",
    autocapitalize: "off",
    autocorrect: "off",
    spellcheck: "false",
    "aria-autocomplete": "list",
    "aria-controls": "hits",
  });
  menu = element("select");
  panel = new Panel(this.input);
  root = element("div", { role: "search" });

  turn = 0; // counts searches, so that a late reply can tell that it is no longer wanted
  pause = 0; // the timer that starts a search
  patience = 0; // the timer that owns up to a slow one
  composing = ""; // what an input method is still working on
  failed = false;
  /** @type {string | undefined} what the input held when the list was closed */
  closedOn;
  /** @type {Answer | undefined} what the list shows */
  answer;

  /** @param {HTMLElement} host the element that it fills */
  constructor(host) {
    this.host = host;
    this.settings = settingsOf(host);
    this.root.append(element("div", { class: "bar" }, this.input, this.menu), this.panel.root);
    this.listenToControls();
    this.listenToPage();
  }

  listenToControls() {
    this.input.addEventListener("input", (event) => {
      if (event instanceof InputEvent && event.inputType.includes("Composition")) this.composed();
      else this.searchSoon();
      setBookmark(null);
    });
    this.input.addEventListener("compositionupdate", (event) => {
      this.composing = event.data;
    });
    this.input.addEventListener("compositionend", () => {
      this.composing = "";
      this.composed();
    });
    this.input.addEventListener("focus", () => this.wake());
    this.input.addEventListener("click", () => this.wake());
    this.menu.addEventListener("change", () => {
      keepInAddress("lang", this.menu.value);
      this.readSettings();
      this.list(undefined);
      this.search();
    });
    this.panel.button.addEventListener("click", () => this.pressButton());
  }

  listenToPage() {
    // Not on every blur: putting a phone's keyboard away, to see the results, is one too.
    for (const type of ["pointerdown", "focusin"]) {
      document.addEventListener(type, (event) => {
        const elsewhere = !event.composedPath().includes(this.host);
        if (!elsewhere || this.settings.inline) return;
        if (this.isActive) this.dismiss();
        else this.close();
      });
    }
    let width = innerWidth;
    onMove(() => {
      const turned = width !== innerWidth; // or zoomed: the page has been laid out anew
      width = innerWidth;
      if (turned && this.panel.isOpen && !this.settings.inline) {
        this.input.scrollIntoView({ block: "nearest", behavior: "instant" });
      }
      this.place();
    });
  }

  /** Whether it shows something, or is about to. */
  get isActive() {
    return this.panel.isOpen || this.patience !== 0;
  }

  get isVisible() {
    return this.input.getClientRects().length > 0;
  }

  /** Whether the list answers what the input holds. */
  get isCurrent() {
    return this.answer?.query === this.input.value;
  }

  get hasMore() {
    return this.answer !== undefined && this.answer.hits.length < this.answer.total;
  }

  /** Take up work in an element that the root has just been put in. @param {HTMLElement} host */
  start(host) {
    const wasInline = this.settings.inline;
    this.host = host;
    this.readSettings();
    if (this.settings.inline !== wasInline) this.close();
    if (this.settings.inline) {
      this.input.value = queryInAddress();
      this.wake();
    }
    if (this.settings.inline || this.isActive) this.offerFocus();
    this.place();
  }

  readSettings() {
    this.settings = settingsOf(this.host);
    const { inline, spoken, says } = this.settings;
    this.root.lang = spoken;
    this.input.placeholder = says.search;
    this.input.enterKeyHint = inline ? "search" : "go";
    this.input.setAttribute("aria-label", says.search);
    this.panel.list.setAttribute("aria-label", says.search);
    fillMenu(this.menu, this.settings);
    namePage(this.settings, this.input.value);
  }

  /** The reader has turned to the box: get ready, and show again what they typed before. */
  wake() {
    if (this.isActive) return;
    this.readSettings();
    loadEngine().catch(() => {}); // a search will say so
    if (this.input.value) this.searchSoon();
  }

  /** Forget any search that is waiting or under way. */
  cancel() {
    clearTimeout(this.pause);
    clearTimeout(this.patience);
    this.patience = 0;
    this.turn++;
  }

  /** A composition also ends when the reader clicks away. That must not open or reset the list. */
  composed() {
    const unchanged = this.input.value === this.closedOn || (this.isCurrent && !this.patience);
    if (!unchanged && !UNFINISHED.test(this.composing)) this.searchSoon();
  }

  searchSoon() {
    const query = this.input.value;
    this.turn++;
    this.panel.choose(-1);
    this.startWaiting();
    clearTimeout(this.pause);
    this.pause = setTimeout(() => this.search(query), PAUSE);
  }

  /** Hits for another query may stay for a moment, so that typing doesn't flicker. */
  startWaiting() {
    this.closedOn = undefined;
    this.patience ||= setTimeout(() => {
      if (!this.isCurrent && !this.composing) this.list(undefined);
      this.sayBusy();
    }, PATIENCE);
  }

  /** Search, and show the answer. Gives whether it was shown: a newer search may overtake it. */
  async search(query = this.input.value, count = FIRST) {
    clearTimeout(this.pause);
    const turn = ++this.turn;
    if (this.settings.inline) keepInAddress("q", query);
    namePage(this.settings, query);
    if (!query.trim()) {
      this.dismiss();
      return false;
    }
    this.startWaiting();
    const answer = await ask(query, count, this.settings);
    if (turn !== this.turn) return false;
    this.cancel();
    this.failed = !answer;
    if (!answer) this.showFailure();
    else if (!answer.hits.length && this.composing && this.answer?.hits.length)
      this.keepList(query);
    else this.show(answer);
    return this.answer === answer && !this.failed;
  }

  /** @param {Answer} answer */
  show(answer) {
    const { says, offered } = this.settings;
    this.list(answer);
    this.menu.value = bestLanguage([answer.lang], offered);
    if (!answer.hits.length) this.say(answer.refusal ?? says.none);
    else this.sayCount(explain(answer.changes, says) || answer.notes.join(" "));
  }

  sayCount(note = "") {
    const { says } = this.settings;
    const total = this.answer?.total ?? 0;
    const found = says.found.replace("#", total.toLocaleString());
    this.say(found, { note, button: this.hasMore ? says.more : "" });
  }

  /** The button stays while its list does, or a second click on it would land on a hit. */
  sayBusy() {
    const { busy, more } = this.settings.says;
    this.say(busy, { button: this.hasMore ? more : "" });
  }

  showFailure() {
    if (!this.isCurrent) this.list(undefined);
    this.say(this.settings.says.failed, { button: this.settings.says.retry });
  }

  /** Half a syllable finds nothing, so the last hits stay. After a rest, say whose they are. */
  keepList(typed = "") {
    const { turn } = this;
    const note = explain([{ typed, searched: this.answer?.query ?? "" }], this.settings.says);
    this.sayCount();
    setTimeout(() => turn === this.turn && this.sayCount(note), REST);
  }

  /** @param {Answer | undefined} answer */
  list(answer) {
    this.answer = answer;
    this.panel.fill(answer?.hits ?? []);
  }

  /** @param {string} status @param {{note?: string, button?: string}} [more] */
  say(status, more) {
    this.panel.say(status, more);
    this.place();
  }

  place() {
    if (!this.panel.isOpen || this.settings.inline || !this.isVisible) settle(this.panel.root);
    else float(this.panel.root, this.input);
  }

  close() {
    this.cancel();
    this.failed = false;
    this.closedOn = this.input.value;
    this.list(undefined);
    this.say("");
  }

  /** Close, at the reader's wish: Back is not to open this list again. */
  dismiss() {
    setBookmark(null);
    this.close();
  }

  /** "Show more" or "Try again". */
  async pressButton() {
    const { panel, input } = this;
    this.sayBusy();
    if (!this.answer || !this.isCurrent) {
      this.search();
      return;
    }
    const firstNew = panel.options.length;
    if (!(await this.search(input.value, this.answer.hits.length + MORE))) return;
    if (panel.button.matches(":focus")) input.focus({ preventScroll: true });
    panel.choose(firstNew, this.settings.inline ? "nearest" : "start");
  }

  /** Take the focus, unless that would put a keyboard over the hits. */
  offerFocus() {
    if (!(this.input.value && byTouch())) this.input.focus({ preventScroll: true });
  }
}
