// Typing, keys and the list.

import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, publish } from "./harness.mjs";
import { BOX, host, slowLine, visit } from "./reader.mjs";

const numbers = (count) => [...Array(count).keys()];
publish("many", {
  ...Object.fromEntries(
    numbers(122).map((n) => [
      `${n}.html`,
      `${BOX}<h1>Note ${n}</h1><p>Socket number ${n} is open.`,
    ]),
  ),
  "flash.html": `${BOX}<h1>Cameras</h1><p>How do I use the flash at night?`,
});

for (const [start, query, post] of [
  ["blog/en/", "dijks", "/blog/en/algorithm-dijkstra/"],
  ["blog/ja/", "ダイクストラ", "/blog/ja/algorithm-dijkstra/"],
  ["blog/ko/", "다익스트라", "/blog/ko/algorithm-dijkstra/"],
  ["docs/algorithm-bfs/", "dijks", "/docs/algorithm-dijkstra/"],
]) {
  test(`on ${start}, ${query} is found and marked, and Enter opens it`, async (t) => {
    const { page, hits, finds } = await visit(t, start);
    assert.equal((await finds(query))[0].split("#")[0], post);
    const mark = await hits.locator("p mark").first().textContent();
    assert.ok(mark.toLowerCase().startsWith(query), mark);
    await page.keyboard.press("Enter");
    await page.waitForURL((url) => url.pathname === post);
  });
}

test("Enter, pressed before there is a list, opens the first hit", async (t) => {
  const { page, input } = await visit(t, "blog/en/");
  const release = await slowLine(page);
  await input.pressSequentially("dijkstra");
  await page.keyboard.press("Enter");
  release();
  await page.waitForURL((url) => url.pathname === "/blog/en/algorithm-dijkstra/");
});

test("Enter never opens a hit of the query before, nor one that typing has outdated", async (t) => {
  const { page, input, hits, finds } = await visit(t, "blog/en/");
  await finds("mysql");
  const release = await slowLine(page);
  await input.fill("dijkstra");
  await page.keyboard.press("Enter");
  await input.fill("sorting");
  release();
  await hits.locator("mark", { hasText: "sorting" }).first().waitFor();
  assert.equal(page.url(), `${host.url}blog/en/`);
});

test("a new query shows its first hit, however far the list was scrolled", async (t) => {
  const { input, list, hits, finds } = await visit(t, "blog/en/");
  await finds("mysql");
  await hits.last().scrollIntoViewIfNeeded();
  assert.ok((await list.evaluate((element) => element.scrollTop)) > 0);
  await input.fill("server");
  await hits.locator("mark", { hasText: "server" }).first().waitFor();
  assert.equal(await list.evaluate((element) => element.scrollTop), 0);
});

for (const start of ["many/0.html", "many/bm25lab/"]) {
  test(`on ${start}, all 122 pages of a word are counted, and can be shown`, async (t) => {
    const { page, pages, says, finds, links } = await visit(t, start);
    const first = await finds("socket");
    await says("Results: 122");
    for (let shown = 10; shown < 122; shown += 20) {
      await eventually(async () => assert.equal(await pages.count(), shown));
      await page.getByRole("button", { name: "Show more" }).click();
    }
    await eventually(async () => assert.equal(new Set(await links()).size, 122));
    assert.deepEqual((await links()).slice(0, 10), first);
    assert.equal(await page.getByRole("button").count(), 0);
  });
}

test("the keyboard shows more too: by passing the list's end, or by Tab and Enter", async (t) => {
  const { page, input, finds, isFocused } = await visit(t, "many/0.html");
  const reaches = (id) =>
    eventually(async () => assert.equal(await input.getAttribute("aria-activedescendant"), id));
  await finds("socket");
  for (const key of ["ArrowUp", "ArrowDown"]) await page.keyboard.press(key);
  await reaches("hit-10");
  for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
  await reaches("hit-30");
  assert.ok(await isFocused());
});

test("it says what was searched for instead, and which word no page has", async (t) => {
  const { input, says, finds } = await visit(t, "many/0.html");
  assert.deepEqual(await finds("flask"), ["/many/flash.html"]);
  await says("No page has “flask”. Showing results for “flash”.");
  await input.fill("xylophone flash");
  await says("No page has “xylophone”.");
  await input.fill("xylophone");
  await says("No results");
  await input.fill("flash ".repeat(20_000));
  await says("a query may have 100,000 characters");
});

test("a question's small words are not marked", async (t) => {
  const { hits, finds } = await visit(t, "many/0.html");
  await finds("how do I use the flash");
  const marks = await hits.first().locator("mark").allTextContents();
  assert.ok(marks.includes("flash"), marks);
  for (const small of ["How", "do", "I", "the"]) assert.ok(!marks.includes(small), marks);
});

test("an excerpt keeps the space between two marked words", async (t) => {
  const { hits, finds } = await visit(t, "many/0.html");
  await finds("socket number");
  assert.match(await hits.locator("p").first().innerText(), /Socket number/);
});

test("arrow keys choose, and Escape closes and then clears", async (t) => {
  const { page, input, hits, finds } = await visit(t, "blog/en/");
  const press = async (key) => {
    await page.keyboard.press(key);
    return input.getAttribute("aria-activedescendant");
  };
  const links = await finds("dijkstra");
  assert.equal(await press("ArrowUp"), await hits.last().getAttribute("id"));
  assert.equal(await press("ArrowDown"), await hits.first().getAttribute("id"));
  await press("Escape");
  assert.equal(await input.getAttribute("aria-expanded"), "false");
  assert.equal(await input.inputValue(), "dijkstra");
  await press("Escape");
  assert.equal(await input.inputValue(), "");
  await finds("dijkstra");
  for (const key of ["ArrowDown", "ArrowDown"]) await press(key);
  assert.equal(await page.getByRole("option", { selected: true }).count(), 1);
  await page.keyboard.press("Enter");
  await page.waitForURL(new URL(links[1], host.url).href);
});

test("Tab or a click elsewhere closes the list, and a click in the box opens it", async (t) => {
  const { page, input, hits, finds } = await visit(t, "blog/en/");
  await finds("dijkstra");
  for (const leave of [() => page.keyboard.press("Tab"), () => page.mouse.click(5, 5)]) {
    await leave();
    assert.equal(await hits.count(), 0);
    await input.click();
    await hits.first().waitFor();
  }
});

test("/ and Ctrl+K reach the box, unless the reader is typing or the page took the key", async (t) => {
  publish("keys", { "a.html": `${BOX}<h1>A</h1><textarea></textarea><p contenteditable>otter` });
  const { page, input, isFocused } = await visit(t, "keys/a.html");
  const reaches = async (key, from) => {
    await page.locator(from).click();
    await page.keyboard.press(key);
    return isFocused();
  };
  for (const key of ["/", "Control+k", "Meta+k"]) {
    assert.equal(await reaches(key, "h1"), true, key);
    assert.equal(await reaches(key, "textarea"), false, key);
    assert.equal(await reaches(key, "p[contenteditable]"), false, key);
  }
  assert.equal(await input.inputValue(), "");
  await input.pressSequentially("a/b");
  assert.equal(await input.inputValue(), "a/b");
  await page.keyboard.press("Escape");
  await page.evaluate(() => addEventListener("keydown", (event) => event.preventDefault()));
  for (const key of ["/", "Control+k"]) assert.equal(await reaches(key, "h1"), false, key);
});

test("a page's text and the query stay text", async (t) => {
  const markup = "<i id=made>otter</i>";
  const text = markup.replaceAll("<", "&lt;");
  const body = `<title>${text}</title><h1>${text}</h1><p>${text} swims`;
  publish("text", { "index.html": BOX + body });
  for (const start of ["text/", "text/bm25lab/"]) {
    const { page, hits, finds } = await visit(t, start);
    await finds(`${markup} swims`);
    assert.ok((await hits.locator("b").first().textContent()).startsWith(markup));
    assert.ok((await hits.locator("p").first().innerText()).includes(`${markup} swims`));
    assert.equal(await page.locator("#made").count(), 0);
  }
});

test("the page's own element, messages and colours are used", async (t) => {
  const div = `<div id="bm25lab" lang="nl" data-search="Zoeken" data-found="# gevonden"
    data-none="Niets" style="--bm25lab-background: rgb(1, 2, 3)">Laden…</div>`;
  publish("settings", { "a.html": `${BOX}<h1>A</h1><p>otter</p>${div}` });
  const { page, input, panel, says, finds } = await visit(t, "settings/a.html");
  assert.equal(await page.locator("#bm25lab").count(), 1);
  assert.equal(await input.getAttribute("placeholder"), "Zoeken");
  await finds("otter");
  await says("1 gevonden");
  const colour = await panel.evaluate((element) => getComputedStyle(element).backgroundColor);
  assert.equal(colour, "rgb(1, 2, 3)");
  await input.fill("zebra");
  await says("Niets");
});
