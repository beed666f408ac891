// The panel under the input: a line of status, the list of hits, and a button for more.

import { element } from "./element.js";
/** @import { Hit, Place } from "../search.js" */

const NEAR = /[\w’']{0,15}.{0,25}$/u; // what always stays before an excerpt's first mark

/** @typedef {{link: HTMLAnchorElement, hit: Hit, place: Place}} Option */

/**
 * A text with some stretches in <mark>.
 * @param {string} text
 * @param {[number, number][]} marks
 */
function marked(text, marks) {
  const cuts = [0, ...marks.flat(), text.length];
  const parts = cuts.slice(1).map((end, i) => text.slice(cuts[i], end));
  return parts.map((part, i) => (i % 2 ? element("mark", {}, part) : part));
}

/**
 * An excerpt, with a long lead to its first mark set apart, for ui.css to leave out.
 * @param {string} excerpt
 * @param {[number, number][]} marks
 */
function quoted(excerpt, marks) {
  const [, ...rest] = marked(excerpt, marks);
  const opening = excerpt.slice(0, marks[0]?.[0]);
  const cut = opening.search(NEAR);
  if (!marks.length || cut <= 0) return [opening, ...rest];
  const lead = element("span", { class: "lead" }, element("span", {}, opening.slice(0, cut)));
  return [lead, opening.slice(cut), ...rest];
}

/**
 * One line of the list: a link, so that it can also be opened in a new tab.
 * @param {Hit} hit
 * @param {Place} place the hit itself, or a further place of its page
 * @returns {Option}
 */
function option(hit, place) {
  const first = place === hit;
  const { url, heading, excerpt, marks } = place;
  const name = element("b", { dir: "auto" });
  if (first) name.append(...marked(hit.title, hit.marks.title));
  if (heading) name.append(element("span", {}, " › ", ...marked(heading, marks.heading)));
  // In one span, since the box that limits its lines would drop the spaces between marks.
  const text = element(
    "p",
    { dir: "auto" },
    element("span", {}, ...quoted(excerpt, marks.excerpt)),
  );
  const link = element("a", { role: "option", href: url, lang: hit.lang, tabindex: "-1" });
  link.append(name, text);
  link.classList.toggle("further", !first);
  return { link, hit, place };
}

/** Whether the page's text is light. Themes switch in many ways, but each changes that. */
function pageIsDark() {
  const pen = element("canvas").getContext("2d"); // it reads a colour in any notation
  if (!pen) return false;
  pen.fillStyle = getComputedStyle(document.body).color;
  pen.fillRect(0, 0, 1, 1);
  const [red, green, blue] = pen.getImageData(0, 0, 1, 1).data;
  return red + green + blue > 3 * 128;
}

export class Panel {
  status = element("p", { role: "status" });
  list = element("div", { role: "listbox", id: "hits", tabindex: "-1" }); // Tab passes it by
  button = element("button", { type: "button" });
  root = element("div", { class: "panel" }, this.status, this.list, this.button);
  /** @type {Option[]} */
  options = [];
  chosen = -1; // the option that the arrow keys have reached

  /** @param {HTMLInputElement} input the combobox that the list belongs to */
  constructor(input) {
    this.input = input;
    this.root.addEventListener("mousedown", (event) => event.preventDefault()); // keep the focus
    this.fill([]);
    this.say("");
  }

  get isOpen() {
    return this.root.classList.contains("open");
  }

  /**
   * Set the status and the button. The panel is open as long as it has something to say.
   * @param {string} status
   * @param {{note?: string, button?: string}} more
   */
  say(status, { note = "", button = "" } = {}) {
    const text = note ? `${status} ${note}` : status;
    if (text !== this.status.textContent) {
      this.status.replaceChildren(status); // which a screen reader reads out
      if (note) this.status.append(" ", element("span", { class: "note" }, note));
    }
    // A button that vanishes would take the focus with it.
    if (!button && this.button.matches(":focus")) this.input.focus();
    this.button.textContent = button;
    this.button.hidden = !button;
    this.root.classList.toggle("open", status !== "");
    if (status) this.matchTheme();
  }

  matchTheme() {
    this.root.classList.toggle("dark", pageIsDark());
  }

  /** List these hits, from the top. @param {Hit[]} hits */
  fill(hits) {
    this.options = hits.flatMap((hit) => [hit, ...hit.places].map((place) => option(hit, place)));
    for (const [number, { link }] of this.options.entries()) link.id = `hit-${number}`;
    this.list.replaceChildren(...this.options.map(({ link }) => link));
    this.list.scrollTop = 0;
    this.list.hidden = !hits.length;
    this.input.setAttribute("aria-expanded", String(hits.length > 0));
    this.choose(-1);
  }

  /**
   * Make one option the active one, or none with -1.
   * @param {number} number
   * @param {ScrollLogicalPosition} block where it is scrolled to
   */
  choose(number, block = "nearest") {
    const chosen = this.options[number]?.link;
    this.chosen = chosen ? number : -1;
    for (const { link } of this.options) link.setAttribute("aria-selected", `${link === chosen}`);
    this.input.setAttribute("aria-activedescendant", chosen?.id ?? "");
    chosen?.scrollIntoView({ block, behavior: "instant" });
  }

  /** The number of the option that an event came from, or -1. @param {Event} event */
  optionOf(event) {
    return this.options.findIndex(({ link }) => event.composedPath().includes(link));
  }
}
