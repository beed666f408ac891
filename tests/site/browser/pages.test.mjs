// From page to page: opening a hit, going Back, and sites that replace a page without loading one.

import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, publish } from "./harness.mjs";
import { BOX, host, marksOn, newTab, visit } from "./reader.mjs";

const filler = (name) =>
  Array.from({ length: 60 }, (_, n) => `<p>Paragraph ${n} of ${name} says little.</p>`).join("");
const QUOTED = "A hungry otter cracks shellfish on a stone.";
publish("rivers", {
  "a.html": `${BOX}<h1>Start</h1><p>Nothing here.`,
  "b.html": `${BOX}<h1>Rivers</h1><h2 id="one">First</h2><p>An otter, and a potter.</p>${filler("one")}
    <h2 id="two">Second</h2><p>Otters, another otter.</p>${filler("two")}<p>${QUOTED}</p>${filler("three")}
    <details><summary>Birds</summary><p>The heron waits.</p></details>${filler("four")}
    <a href="#one">Up</a>`,
});

const sees = (page, text) =>
  eventually(async () => assert.match((await marksOn(page)).blocks.join("\n"), text));

test("a hit leads to its heading, on Hugo's pages and MkDocs's", async (t) => {
  for (const start of ["blog/en/", "docs/algorithm-bfs/"]) {
    const { page, hits, finds } = await visit(t, start);
    await finds("merge sort");
    await hits.first().click();
    assert.match(await page.locator(":target").textContent(), /^Merge sort/);
    await sees(page, /^Merge sort/m);
  }
});

for (const start of ["rivers/a.html", "rivers/b.html", "rivers/bm25lab/"]) {
  test(`from ${start}, words deep in a section come into view, marked until Escape`, async (t) => {
    const { page, hits, finds } = await visit(t, start);
    await finds("otters shellfish");
    await hits.first().click();
    await page.waitForURL(`${host.url}rivers/b.html#two`);
    await sees(page, new RegExp(QUOTED));
    assert.deepEqual((await marksOn(page)).all, ["otter", "Otters", "otter", "otter", "shellfish"]);
    await page.keyboard.press("Escape");
    assert.deepEqual((await marksOn(page)).all, []);
  });
}

test("words that are folded away are shown, in a new tab too, and only once", async (t) => {
  const { page, hits, finds } = await visit(t, "rivers/a.html");
  await finds("heron");
  const [tab] = await Promise.all([
    page.context().waitForEvent("page"),
    hits.first().click({ button: "middle" }),
  ]);
  await tab.bringToFront();
  await sees(tab, /The heron waits/);
  assert.equal(await hits.count(), 1);
  assert.equal(await tab.evaluate(() => localStorage.length), 0);
});

for (const start of ["blog/en/", "blog/bm25lab/", "material/algorithm-sorting/"]) {
  test(`Back to ${start} gives the query, and the place in the list`, async (t) => {
    const { page, input, pages, finds, links, isFocused } = await visit(t, start);
    await finds("server");
    await page.getByRole("button", { name: "Show more" }).click();
    const hit = pages.nth(15);
    await hit.hover();
    const [listed, place, url] = [
      await links(),
      await hit.boundingBox(),
      await hit.getAttribute("href"),
    ];
    await hit.click();
    await page.waitForURL(url);
    await page.goBack();
    await eventually(async () => {
      assert.deepEqual(await links(), listed);
      const chosen = page.locator("a[aria-selected=true]");
      assert.equal(await chosen.getAttribute("href"), url);
      assert.ok(Math.abs((await chosen.boundingBox()).y - place.y) < 2);
    });
    assert.equal(await input.inputValue(), "server");
    assert.ok(await isFocused());
  });
}

test("a list that the reader closed stays closed, and a new visit starts empty", async (t) => {
  const { page, input, hits, finds } = await visit(t, "rivers/a.html");
  const open = async () => {
    await finds("heron");
    await hits.first().click();
    await page.waitForURL("**/b.html*");
  };
  await open();
  await page.goBack();
  await hits.first().waitFor();
  await page.keyboard.press("Escape");
  await page.goForward();
  await page.goBack();
  assert.equal(await hits.count(), 0);
  await open();
  await page.goto(`${host.url}rivers/a.html`);
  assert.equal(await input.inputValue(), "");
});

test("in Material with instant navigation, the box outlives every link", async (t) => {
  const { page, input, finds } = await newTab(t);
  await page.route("**/sitemap.xml", async (route) => {
    const sitemap = await (await route.fetch()).text(); // it was built before the port was known
    await route.fulfill({ body: sitemap.replaceAll("http://127.0.0.1/", host.url) });
  });
  await page.goto(`${host.url}material/algorithm-sorting/`);
  await page.waitForLoadState("networkidle"); // until it has its sitemap, Material loads pages
  const loaded = await page.evaluate(() => performance.timeOrigin);
  for (const follow of [
    () => page.getByRole("link", { name: "Skip to content" }).press("Enter"),
    () => page.locator(".md-nav--primary").getByRole("link", { name: "Dijkstra" }).click(),
    () => page.goBack(),
  ]) {
    const content = await page.locator("article").elementHandle();
    await follow();
    await page.waitForFunction((old) => !old.isConnected, content);
    assert.match((await finds("merge sort"))[0], /^\/material\/algorithm-sorting\/#merge-sort/);
    assert.equal(await input.count(), 1);
    await page.keyboard.press("Escape");
  }
  assert.equal(await page.evaluate(() => performance.timeOrigin), loaded);
  await finds("merge sort"); // a hit on this very page, which Material then draws anew
  await page.keyboard.press("Enter");
  await sees(page, /^Merge sort/m);
});

test("the box follows a div that a framework draws late, and draws again in Japanese", async (t) => {
  const { page, input, finds } = await visit(t, "blog/en/");
  for (const lang of ["en", "ja"]) {
    await page.evaluate((lang) => {
      document.documentElement.lang = lang;
      document.querySelector("main").innerHTML = '<div id="bm25lab"></div>';
    }, lang);
    await page.locator("main input").waitFor();
    assert.equal(await input.count(), 1);
    assert.ok((await finds("mysql"))[0].startsWith(`/blog/${lang}/`));
  }
});

test("in Sphinx, / reaches the box in the side bar, and a hit opens at its words", async (t) => {
  const { page, hits } = await visit(t, "sphinx/logging.html");
  await page.keyboard.press("/");
  await page.keyboard.type("dedent whitespace");
  await hits.first().click({ position: { x: 400, y: 10 } }); // far outside the side bar
  await page.waitForURL((url) => url.pathname === "/sphinx/text.html");
  await sees(page, /whitespace/);
});

test("where only the search page has the box, the browser is asked to show the words", async (t) => {
  publish("alone", {
    "a.html": `<h1>Rivers</h1><h2 id=one>One</h2>An otter.${filler("one")}<p>${QUOTED}`,
  });
  const { page, hits, finds } = await visit(t, "alone/bm25lab/");
  await finds("otter shellfish");
  await hits.first().click();
  await eventually(async () => {
    const { y } = await page.locator("body > p", { hasText: QUOTED }).boundingBox();
    assert.ok(y > 0 && y < page.viewportSize().height);
  });
  assert.equal(await page.evaluate(() => localStorage.length), 0);
});

test("within one page, Back opens the list again, and a link to the same place does not", async (t) => {
  const { page, input, hits, finds } = await visit(t, "rivers/b.html#one");
  const open = async () => {
    await finds("shellfish");
    await page.keyboard.press("Enter");
    await sees(page, /shellfish/);
    await hits.first().waitFor({ state: "detached" });
  };
  await open();
  await page.goBack();
  await hits.first().waitFor();
  await open();
  await input.fill("");
  await page.getByRole("link", { name: "Up" }).click();
  await page.waitForURL("**#one");
  assert.equal(await input.inputValue(), "");
});

test("a browser without highlights or popovers selects the word instead", async (t) => {
  const { page, hits, finds } = await newTab(t);
  await page.addInitScript(() => {
    delete CSS.highlights;
    delete HTMLElement.prototype.showPopover;
  });
  await page.goto(`${host.url}rivers/a.html`);
  await finds("shellfish");
  await hits.first().click();
  await page.waitForFunction(() => String(getSelection()) === "shellfish" && scrollY > 0);
});
