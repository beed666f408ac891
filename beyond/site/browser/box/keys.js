// The keys: those that work the box, and / and Ctrl+K (⌘K), which reach it from anywhere.

import { byTouch } from "./box.js";
/** @import { SearchBox } from "./box.js" */

/** Close the list, or else clear the input. @param {SearchBox} box */
function pressEscape(box) {
  if (!box.isActive) {
    box.input.value = "";
    box.search(); // for nothing, which a search page's address follows
  }
  box.dismiss();
}

/**
 * Open the chosen hit, or else the first as soon as there is one. A search page only lists them.
 * @param {SearchBox} box
 */
async function pressEnter(box) {
  const { panel } = box;
  if (box.failed && !box.patience && panel.chosen < 0) return box.pressButton();
  if (panel.chosen >= 0) return panel.options[panel.chosen].link.click();
  if (!box.isCurrent && !(await box.search())) return;
  if (!box.settings.inline) panel.options[0]?.link.click();
  else if (byTouch()) box.input.blur(); // the keyboard is in the list's way
}

/** Go round the list, which grows when its end is passed. @param {SearchBox} box */
async function pressArrow(box, down = true) {
  if (!box.isCurrent && !(await box.search())) return;
  const { chosen, options } = box.panel;
  if (!down) box.panel.choose((chosen > 0 ? chosen : options.length) - 1);
  else if (chosen + 1 < options.length) box.panel.choose(chosen + 1);
  else if (box.hasMore) box.pressButton();
  else box.panel.choose(0);
}

/** A key pressed in the box. @param {SearchBox} box @param {KeyboardEvent} event */
function press(box, event) {
  // These keys are the input method's. Safari ends a composition before its Enter, key 229.
  if (event.isComposing || event.keyCode === 229) return;
  if (event.key === "Escape" && event.target !== box.menu) pressEscape(box);
  else if (event.target !== box.input) return;
  else if (event.key === "Enter") pressEnter(box);
  else if (event.key === "ArrowDown") pressArrow(box, true);
  else if (event.key === "ArrowUp") pressArrow(box, false);
  else if (isShortcut(event) && event.key !== "/") box.input.select();
  else return;
  event.preventDefault();
}

/** Whether the focus is where keys make text, however deep in shadow roots. */
function readerIsTyping() {
  let focused = document.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  if (!(focused instanceof HTMLElement)) return false;
  const text = "textarea, select, input:not([type=checkbox], [type=radio], [type=button])";
  return focused.isContentEditable || focused.matches(text);
}

/** @param {KeyboardEvent} event */
function isShortcut({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  if (ctrlKey || metaKey) return key === "k" && !altKey && !shiftKey;
  return key === "/"; // which takes Shift on some keyboards
}

/**
 * Let the shortcuts focus an input, unless the page has a use for them.
 * @param {HTMLInputElement} input
 */
function listenForShortcut(input) {
  const last = (/** @type {KeyboardEvent} */ event) => {
    if (!isShortcut(event) || event.defaultPrevented || readerIsTyping()) return;
    input.focus();
    if (!input.matches(":focus")) return; // it is hidden, as in a closed menu
    input.select();
    event.preventDefault();
  };
  // Added anew as each key sets out, so that it comes after every listener of the page's own.
  const first = () => {
    window.removeEventListener("keydown", last);
    window.addEventListener("keydown", last);
  };
  window.addEventListener("keydown", first, { capture: true });
}

/** @param {SearchBox} box */
export function listenForKeys(box) {
  box.root.addEventListener("keydown", (event) => press(box, event));
  for (const type of ["keydown", "keypress", "keyup"]) {
    // A theme's one-key shortcuts can't see that these come from an input.
    box.root.addEventListener(type, (event) => event.stopPropagation());
  }
  listenForShortcut(box.input);
}
