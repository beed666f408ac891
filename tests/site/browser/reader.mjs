// A reader in Chromium, who visits the sites that .ci/site builds in SITES.
// The tests wait for what they expect, so a busy machine only slows them.

import assert from "node:assert/strict";
import { after } from "node:test";
import { launch, serve } from "./harness.mjs";

export const [host, browser] = await Promise.all([serve(process.env.SITES), launch()]);
after(() => Promise.all([host.close(), browser.close()]));

/** The start of a page with a box, for a site that a test publishes itself. */
export const BOX = '<!doctype html><body><script type="module" src="bm25lab/ui.js"></script>';

export const PHONE = { viewport: { width: 320, height: 568 }, isMobile: true, hasTouch: true };

/** The parts of a page's box, and what a reader does with them. */
export function boxOf(page) {
  const input = page.locator("#bm25lab input");
  const hits = page.locator("#bm25lab a[role=option]");
  const status = page.locator("#bm25lab [role=status]");
  const links = () => hits.evaluateAll((all) => all.map((a) => a.pathname + a.hash));
  return {
    page,
    input,
    hits,
    status,
    links,
    list: page.locator("#bm25lab [role=listbox]"),
    panel: page.locator("#bm25lab .panel"),
    pages: page.locator("#bm25lab a[role=option]:not(.further)"),
    says: (text) => status.filter({ hasText: text }).waitFor(),
    isFocused: () => input.evaluate((element) => element.matches(":focus")),
    /** Types a query afresh, and gives the links that it finds. */
    async finds(query) {
      await input.fill("");
      await hits.first().waitFor({ state: "detached" });
      await input.fill(query);
      await hits.first().waitFor();
      return links();
    },
  };
}

/** A new visitor's empty tab. The test fails if one of our scripts throws. */
export async function newTab(t, options = {}) {
  const context = await browser.newContext(options);
  const errors = [];
  context.on("weberror", (event) => errors.push(event.error().stack));
  t.after(async () => {
    await context.close();
    assert.deepEqual(
      errors.filter((stack) => stack?.includes("/bm25lab/")),
      [],
    );
  });
  return boxOf(await context.newPage());
}

/** Opens a page as a new visitor. */
export async function visit(t, path, options = {}) {
  const box = await newTab(t, options);
  await box.page.goto(host.url + path);
  await box.input.waitFor();
  return box;
}

/** Holds back what is asked of the index from now on, until the returned function is called. */
export async function slowLine(page) {
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  await page.route("**/bm25lab/**", async (route) => {
    await released;
    await route.continue();
  });
  return release;
}

/** The words that are marked on a page: all, and those that the reader sees, with their blocks. */
export function marksOn(page) {
  return page.evaluate(() => {
    const ranges = [...(CSS.highlights.get("bm25lab") ?? [])].filter((range) => !range.collapsed);
    const seen = ranges.filter((range) => {
      const { left, top, width, height } = range.getBoundingClientRect();
      const there = document.elementFromPoint(left + width / 2, top + height / 2);
      return range.startContainer.parentElement.contains(there);
    });
    const blocks = seen.map((range) => range.startContainer.parentElement.textContent);
    return { all: ranges.map(String), seen: seen.map(String), blocks };
  });
}
