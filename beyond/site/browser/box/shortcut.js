// The keys that reach the box from anywhere on the page: / and Ctrl+K, which is ⌘K on a Mac.

/** Whether the focus is where keys make text, however deep in shadow roots. */
function readerIsTyping() {
  let focused = document.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  if (!(focused instanceof HTMLElement)) return false;
  const text = "textarea, select, input:not([type=checkbox], [type=radio], [type=button])";
  return focused.isContentEditable || focused.matches(text);
}

/** @param {KeyboardEvent} event */
export function isShortcut({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  if (ctrlKey || metaKey) return key === "k" && !altKey && !shiftKey;
  return key === "/"; // which takes Shift on some keyboards
}

/**
 * Let the shortcuts focus an input, unless the page has a use for them.
 * @param {HTMLInputElement} input
 */
export function listenForShortcut(input) {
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
