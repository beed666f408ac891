// The one way in which the box makes elements, so that a page's text and a query stay text.

/**
 * A new element. Strings become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** A style sheet to adopt. Unlike a <style>, it passes a strict Content Security Policy. */
export function styleSheet(css = "") {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  return sheet;
}
