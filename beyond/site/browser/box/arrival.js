// When to mark the page that a hit opens: as it loads, and again if a router redraws it.

import { clearHighlight, highlight } from "./highlight.js";
import { pageOf, takeTarget } from "./memory.js";
/** @import { Target } from "./target.js" */

export class Arrival {
  /** @type {Target | undefined} */
  target;
  /** @type {Range | undefined} */
  shown;
  frame = 0;
  readerMoved = false; // from then on, the scrolling is theirs

  constructor() {
    for (const type of ["wheel", "pointerdown", "keydown"]) {
      const moved = () => {
        this.readerMoved = true;
      };
      window.addEventListener(type, moved, { capture: true, passive: true });
    }
    window.addEventListener("keydown", (event) => event.key === "Escape" && this.forget());
    window.addEventListener("load", () => this.mark()); // pictures have shifted the text by now
  }

  /** Mark this page, if a hit has just led to it. */
  check() {
    const target = takeTarget();
    if (!target) return;
    this.target = target;
    this.readerMoved = false;
    this.mark();
  }

  /** The page has changed: mark it again if the marked text has gone, or had not yet come. */
  refresh() {
    const lost = this.shown ? this.shown.collapsed : !this.readerMoved;
    if (this.target && lost) this.mark();
  }

  /** It waits for a frame, so as to come after the browser's own jump to the anchor. */
  mark() {
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => {
      if (!this.target || pageOf(this.target.url) !== pageOf()) this.forget();
      else this.shown = highlight(this.target, !this.readerMoved);
    });
  }

  forget() {
    this.target = this.shown = undefined;
    clearHighlight();
  }
}
