// Where the open panel floats: by its input, above all else, and whole on the screen.

const MARGIN = 8; // pixels between the panel and the edge of the screen
const GAP = 6; // and between it and the input
const WIDTH = 576; // unless the input is wider, or the screen narrower
const ENOUGH = 240; // with this much room below the input, the panel stays below it

/** The part of the window that the reader sees: less, with a keyboard up or a pinch zoom. */
function visibleArea() {
  const { clientWidth, clientHeight } = document.documentElement;
  const whole = { offsetLeft: 0, offsetTop: 0, width: clientWidth, height: clientHeight };
  const { offsetLeft, offsetTop, width, height } = window.visualViewport ?? whole;
  return new DOMRect(offsetLeft, offsetTop, width, height);
}

/**
 * Put the panel by its input. As a popover it escapes whatever clips or covers the input's
 * surroundings, such as a side bar that scrolls.
 * @param {HTMLElement} panel
 * @param {HTMLElement} input
 */
export function float(panel, input) {
  if (panel.showPopover && !panel.matches(":popover-open")) {
    panel.popover = "manual";
    panel.showPopover();
  }
  const area = visibleArea();
  const field = input.getBoundingClientRect();
  const width = Math.min(Math.max(field.width, WIDTH), area.width - 2 * MARGIN);
  const fits = field.left + width <= area.right - MARGIN;
  const aligned = fits ? field.left : field.right - width;
  const left = Math.max(area.left + MARGIN, Math.min(aligned, area.right - MARGIN - width));

  const below = area.bottom - MARGIN - (field.bottom + GAP);
  const above = field.top - GAP - (area.top + MARGIN);
  const upwards = below < ENOUGH && above > below;
  const height = Math.min(upwards ? above : below, area.height - 2 * MARGIN);
  panel.style.width = `${width}px`;
  panel.style.maxHeight = `min(${height}px, 40em)`;
  panel.classList.toggle("short", height < ENOUGH + 60);
  const top = upwards ? field.top - GAP - panel.offsetHeight : field.bottom + GAP;

  // Moved by the difference, since without popovers an ancestor may shift what "fixed" means.
  const now = panel.getBoundingClientRect();
  const style = getComputedStyle(panel);
  panel.style.left = `${Number.parseFloat(style.left) + left - now.left}px`;
  panel.style.top = `${Number.parseFloat(style.top) + top - now.top}px`;
}

/** Put the panel back in the flow of the page. @param {HTMLElement} panel */
export function settle(panel) {
  panel.removeAttribute("popover");
  panel.style.cssText = "";
  panel.classList.remove("short");
}

/** Call a function whenever the input may have moved on the screen. @param {() => void} moved */
export function onMove(moved) {
  window.addEventListener("scroll", moved, { capture: true, passive: true });
  window.addEventListener("resize", moved);
  window.addEventListener("transitionend", moved); // a header or a drawer has slid into place
  window.visualViewport?.addEventListener("resize", moved);
  window.visualViewport?.addEventListener("scroll", moved);
}
