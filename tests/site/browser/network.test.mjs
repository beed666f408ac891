// Slow lines, lost files, and hosts with ways of their own.

import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, publish, serve } from "./harness.mjs";
import { BOX, host, newTab, slowLine, visit } from "./reader.mjs";

const lose = (route) => route.fulfill({ status: 503 });

test("a page downloads one file until its reader turns to the box", async (t) => {
  const { page, input } = await newTab(t);
  const asked = [];
  page.on("request", (request) => asked.push(request.url().replace(host.url, "")));
  await page.goto(`${host.url}blog/en/`);
  await input.waitFor();
  assert.deepEqual(asked, ["blog/en/", "blog/bm25lab/ui.js"]);
});

for (const [earlier, answer] of [
  ["mysql", "Results"],
  ["qqqqzzzz", "No results"],
]) {
  test(`on a slow line, “${answer}” gives way to “Searching…”`, async (t) => {
    const { page, input, hits, says } = await visit(t, "blog/en/");
    await input.fill(earlier);
    await says(answer);
    const release = await slowLine(page);
    await input.fill("dijkstra");
    await says("Searching…");
    assert.equal(await hits.count(), 0);
    release();
    await hits.locator("mark", { hasText: "Dijkstra" }).first().waitFor();
  });
}

test("a slow reply never replaces a newer one", async (t) => {
  const { page, input, links, finds } = await visit(t, "blog/en/");
  await finds("mysql");
  const release = await slowLine(page);
  await Promise.all([page.waitForRequest("**/bm25lab/**"), input.fill("dijkstra")]);
  const newer = await finds("mysql");
  release();
  await page.evaluate(async () => {
    const { search } = await import("/blog/bm25lab/search.js");
    await search("dijkstra", 10, { typing: true });
  });
  assert.deepEqual(await links(), newer);
});

for (const [what, files] of [
  ["search.js", "**/search.js*"],
  ["the index", "**/index.json*"],
  ["a piece of the index", /\/bm25lab\/(?!search\.js|index\.json)/],
]) {
  test(`if ${what} is lost, the box says so, and a button tries again`, async (t) => {
    const { page, input, says, isFocused } = await visit(t, "blog/en/");
    await page.route(files, lose);
    await input.fill("mysql");
    await says("could not be loaded");
    await page.unroute(files);
    await page.getByRole("button", { name: "Try again" }).click();
    await says("Results");
    assert.ok(await isFocused());
  });
}

test("Enter tries again too, and a failure to show more keeps what is shown", async (t) => {
  const { page, pages, says, finds } = await visit(t, "blog/en/");
  await finds("server");
  await page.route("**/bm25lab/**", lose);
  await page.getByRole("button", { name: "Show more" }).click();
  await says("could not be loaded");
  assert.equal(await pages.count(), 10);
  await page.unroute("**/bm25lab/**");
  await page.keyboard.press("Enter");
  await eventually(async () => assert.ok((await pages.count()) > 10));
});

test("a search page that loses its script says so, and a button tries again", async (t) => {
  const { page, hits } = await newTab(t);
  await page.route("**/ui.js", lose);
  await page.goto(`${host.url}blog/bm25lab/?q=mysql`);
  await page.getByText("Search has not loaded").waitFor();
  await page.unroute("**/ui.js");
  await page.getByRole("button", { name: "Try again" }).click();
  await hits.first().waitFor();
  assert.equal(await page.getByText("Search has not loaded").isVisible(), false);
});

test("the search page works on a host that adds no slash", async (t) => {
  const atRoot = await serve(`${process.env.SITES}/blog`);
  t.after(atRoot.close);
  for (const site of [atRoot.url, `${host.url}blog/`]) {
    const { page, hits } = await newTab(t);
    await page.goto(`${site}bm25lab?q=dijkstra`);
    await hits.first().waitFor();
    assert.ok(
      (await hits.first().getAttribute("href")).startsWith(`${site}en/algorithm-dijkstra/`),
    );
    const home = page.getByRole("link", { name: "Field notes" });
    assert.equal(await home.evaluate((link) => link.href), site);
  }
});

test("the box has its style under a strict Content Security Policy, and without storage", async (t) => {
  const strict = await serve(process.env.SITES, {
    "content-security-policy": "default-src 'self'",
  });
  t.after(strict.close);
  const { page, panel, finds } = await newTab(t);
  await page.addInitScript(() => {
    const get = () => {
      throw new DOMException("forbidden", "SecurityError");
    };
    for (const name of ["localStorage", "sessionStorage"])
      Object.defineProperty(window, name, { get });
  });
  for (const path of ["blog/bm25lab/", "blog/en/"]) {
    await page.goto(strict.url + path);
    await finds("dijkstra");
    assert.equal(await panel.evaluate((element) => getComputedStyle(element).display), "grid");
  }
  await page.keyboard.press("Enter");
  await page.waitForURL((url) => url.pathname === "/blog/en/algorithm-dijkstra/");
});

test("a page left open while the site is rebuilt moves to the new index", async (t) => {
  const padding = Array.from({ length: 9000 }, (_, n) => `p${n}`).join(" "); // several pieces of it
  publish("rebuilt", {
    "a.html": `${BOX}<h1>A</h1>otter`,
    "b.html": `<h1>B</h1>${padding} zebra`,
  });
  const { finds } = await visit(t, "rebuilt/a.html");
  assert.deepEqual(await finds("otter"), ["/rebuilt/a.html"]);
  publish("rebuilt", { "b.html": "<h1>B</h1>gone", "c.html": "<h1>C</h1>zebra" });
  assert.deepEqual(await finds("zebra"), ["/rebuilt/c.html"]);
});
