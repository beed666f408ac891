// The search page, the reader's language, and input methods.

import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, publish } from "./harness.mjs";
import { BOX, host, visit } from "./reader.mjs";

publish("cats", { "a.html": `<html lang="ko">${BOX}<h1>동물</h1><p>고양이는 잠을 많이 잔다.` });

const languages = (links) => [...new Set(links.map((link) => link.split("/")[2]))].sort();

/** Gives a function that sets what an input method is composing, and waits for the box's answer. */
async function composer({ page, input, status }) {
  await input.focus();
  const chromium = await page.context().newCDPSession(page);
  return async (text) => {
    const selection = { selectionStart: text.length, selectionEnd: text.length };
    await chromium.send("Input.imeSetComposition", { text, ...selection });
    await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 400))); // after its timers
    await status.filter({ hasNotText: /検索中|검색 중/ }).waitFor({ state: "attached" });
  };
}

test("a page finds its own language and speaks it, whatever the browser's", async (t) => {
  const { finds, says } = await visit(t, "blog/ko/", { locale: "ja" });
  assert.deepEqual(languages(await finds("mysql")), ["ko"]);
  await says("검색 결과");
});

test("the search page starts in the browser's language, and offers the others", async (t) => {
  const { page, hits, links, finds, says } = await visit(t, "blog/bm25lab/", { locale: "ja-JP" });
  const lists = (expected) =>
    eventually(async () => assert.deepEqual(languages(await links()), expected));
  assert.deepEqual(languages(await finds("mysql")), ["ja"]);
  await says("検索結果");
  assert.equal(await page.getByRole("heading").textContent(), "検索");
  assert.equal(await page.title(), "mysql – 検索 – Field notes");
  await page.getByLabel("言語").selectOption({ label: "한국어" });
  await lists(["ko"]);
  await page.reload();
  await lists(["ko"]);
  await page.getByLabel("언어").selectOption({ label: "모든 언어" });
  await finds("utf8mb4");
  await hits.first().waitFor();
  await lists(["en", "ja", "ko"]);
});

test("a query that the browser's language lacks is searched in all", async (t) => {
  const { page, finds } = await visit(t, "blog/bm25lab/", { locale: "en-US" });
  assert.deepEqual(languages(await finds("다익스트라")), ["ko"]);
  assert.equal(await page.getByLabel("Language").inputValue(), "");
});

test("the messages follow the browser where the site has one language", async (t) => {
  for (const [locale, found] of [
    ["zh-CN", "条结果"],
    ["zh-TW", "筆結果"],
    ["de-AT", "Ergebnisse"],
    ["fi", "Results"],
  ]) {
    const { page, says } = await visit(t, "docs/bm25lab/?q=mysql", { locale });
    await says(found);
    assert.equal(await page.locator("select").isVisible(), false);
  }
});

test("the search page keeps Enter for the list, and the query in its address", async (t) => {
  const { page, input, hits, links } = await visit(t, "blog/bm25lab/?lang=ko");
  await page.keyboard.type("dijkstra");
  await page.keyboard.press("Enter");
  await hits.first().waitFor();
  await page.keyboard.press("Enter");
  await page.keyboard.press("ArrowDown");
  assert.equal(page.url(), `${host.url}blog/bm25lab/?lang=ko&q=dijkstra`);
  assert.equal(await input.getAttribute("aria-activedescendant"), "hit-0");
  const [first] = await links();
  await page.keyboard.press("Enter");
  await page.waitForURL(new URL(first, host.url).href);
});

test("the search page has the site's name, which leads back to it", async (t) => {
  const { page } = await visit(t, "blog/bm25lab/");
  await page.getByRole("link", { name: "Field notes" }).click();
  await page.waitForURL(`${host.url}blog/en/`);
});

test("Japanese: a reading is not searched, and the input method keeps its keys", async (t) => {
  const box = await visit(t, "blog/ja/");
  const { page, input, hits, says, status } = box;
  const compose = await composer(box);
  await compose("さいき");
  assert.equal(await status.textContent(), "");
  await compose("再帰");
  await says("検索結果");
  for (const key of ["ArrowDown", "Enter", "Escape"]) {
    await input.dispatchEvent("keydown", { key, isComposing: true });
    await input.dispatchEvent("keydown", { key, keyCode: 229 });
  }
  assert.equal(await input.getAttribute("aria-activedescendant"), "");
  await page.keyboard.insertText("再帰");
  assert.equal(await input.inputValue(), "再帰");
  assert.match(await hits.first().textContent(), /再帰/);
  assert.equal(page.url(), `${host.url}blog/ja/`);
});

test("Korean: the list stays on the way to 고양이", async (t) => {
  const box = await visit(t, "cats/a.html");
  const compose = await composer(box);
  await compose("ㄱ");
  for (const [done, steps] of [
    ["", ["고", "공"]],
    ["고", ["야", "양", "양ㅇ"]],
    ["양", ["이"]],
  ]) {
    if (done) await box.page.keyboard.insertText(done);
    for (const step of steps) {
      await compose(step);
      assert.deepEqual(await box.links(), ["/cats/a.html"], step);
    }
  }
  assert.equal(await box.input.inputValue(), "고양이");
  await box.hits.locator("mark", { hasText: "고양이" }).first().waitFor();
});

test("a composition that finds nothing keeps the list, says so, and empties it once it ends", async (t) => {
  const box = await visit(t, "cats/a.html");
  const compose = await composer(box);
  await compose("고");
  await compose("뷁");
  assert.deepEqual(await box.links(), ["/cats/a.html"]);
  await box.says("‘뷁’에 대한 결과가 없어 ‘고’");
  await box.page.keyboard.insertText("뷁");
  await box.says("검색 결과가 없습니다");
  assert.deepEqual(await box.links(), []);
});

test("a click elsewhere ends a composition, and the list stays closed", async (t) => {
  const box = await visit(t, "cats/a.html");
  const compose = await composer(box);
  await compose("고");
  await box.page.mouse.click(5, 700);
  await box.page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 400)));
  assert.equal(await box.input.inputValue(), "고");
  assert.equal(await box.status.textContent(), "");
});
