// The list on small screens, in tight places, in the dark, and to a screen reader.

import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, publish, tool } from "./harness.mjs";
import { BOX, PHONE, visit } from "./reader.mjs";

/** The whole panel is on the screen, and the end of its list can be reached and is not covered. */
async function assertFits({ page, panel, list, hits }) {
  await eventually(async () => {
    const screen = page.viewportSize();
    const { x, y, width, height } = await panel.boundingBox();
    const seen = JSON.stringify({ x, y, width, height, screen });
    assert.ok(x >= 0 && y >= 0 && x + width <= screen.width && y + height <= screen.height, seen);
    await list.evaluate((element) => element.scrollTo(0, element.scrollHeight));
    const endIsSeen = await hits.last().evaluate((link) => {
      const { right, bottom } = link.getBoundingClientRect();
      return link.contains(link.getRootNode().elementFromPoint(right - 20, bottom - 10));
    });
    assert.ok(endIsSeen, seen);
  });
}

test("the list fits as the phone is turned, and turned back", async (t) => {
  const box = await visit(t, "blog/en/", PHONE);
  await box.finds("mysql");
  await assertFits(box);
  for (const [width, height] of [
    [568, 320],
    [320, 568],
  ]) {
    await box.page.setViewportSize({ width, height });
    await assertFits(box);
  }
});

test("the list fits when the window is zoomed to 200% and 400%", async (t) => {
  for (const start of ["blog/en/", "material/algorithm-sorting/"]) {
    const box = await visit(t, start, { viewport: { width: 1280, height: 720 } });
    await box.finds("mysql");
    for (const zoom of [2, 4, 1]) {
      await box.page.setViewportSize({ width: 1280 / zoom, height: 720 / zoom }); // as zoom does
      await assertFits(box);
    }
  }
});

test("the list escapes a corner that clips it, and opens upwards at the foot", async (t) => {
  const corner = "position:fixed; right:0; bottom:0; width:150px; overflow:hidden; scale:1";
  const page = `${BOX}<h1>A</h1><p>otter</p><div style="${corner}"><div id="bm25lab"></div></div>`;
  publish("corner", { "a.html": page });
  const box = await visit(t, "corner/a.html");
  await box.finds("otter");
  await assertFits(box);
});

test("on a phone, light or dark, it passes the accessibility rules", async (t) => {
  for (const [start, part] of [
    ["blog/en/", "#bm25lab"],
    ["blog/bm25lab/", "html"],
  ]) {
    const { page, panel, finds } = await visit(t, start, PHONE);
    await finds("mysqll");
    await page.keyboard.press("ArrowDown");
    await page.evaluate(tool("axe-core").source);
    for (const [colorScheme, paper] of [
      ["light", "rgb(255, 255, 255)"],
      ["dark", "rgb(28, 31, 36)"],
    ]) {
      await page.emulateMedia({ colorScheme });
      const background = (element) => getComputedStyle(element).backgroundColor;
      await eventually(async () => assert.equal(await panel.evaluate(background), paper));
      const { violations } = await page.evaluate((part) => window.axe.run(part), part);
      assert.deepEqual(violations, []);
    }
  }
});
