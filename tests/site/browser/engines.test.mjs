// The box's main path in Firefox and in WebKit. Playwright drives only its own builds of those, so
// Puppeteer drives the Firefox that FIREFOX names, and WebDriver the WebKit of WEBKIT_DRIVER.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { after, test } from "node:test";
import { eventually, serve, tool } from "./harness.mjs";

const host = await serve(process.env.SITES);
after(host.close);

async function firefox(t) {
  const options = { browser: "firefox", executablePath: process.env.FIREFOX, timeout: 120_000 };
  const browser = await tool("puppeteer-core").launch(options);
  t.after(() => browser.close());
  const page = await browser.newPage();
  return {
    // Not page.goto, which after Back waits for ever for a load that it has missed.
    open: (url) => page.evaluate((url) => void setTimeout(() => location.assign(url)), url),
    run: (script) => page.evaluate(script),
    press: (key) => page.keyboard.press(key),
  };
}

async function webkit(t) {
  const spare = await serve(process.env.SITES); // only to learn of a port that is free
  spare.close();
  const { port } = new URL(spare.url);
  const driver = spawn(process.env.WEBKIT_DRIVER, [`--port=${port}`], { stdio: "ignore" });
  const send = async (method, path, body) => {
    const reply = await fetch(spare.url + path, { method, body: JSON.stringify(body) });
    const { value } = await reply.json();
    assert.ok(reply.ok, value?.message);
    return value;
  };
  let session;
  t.after(async () => {
    if (session) await send("DELETE", session).catch(() => {});
    driver.kill();
  });
  await eventually(() => send("GET", "status"));
  session = `session/${(await send("POST", "session", { capabilities: {} })).sessionId}`;
  const named = { Enter: "\uE007", Escape: "\uE00C", ArrowDown: "\uE015" };
  return {
    open: (url) => send("POST", `${session}/url`, { url }),
    run: (script) =>
      send("POST", `${session}/execute/sync`, { script: `return (${script})()`, args: [] }),
    press(key) {
      const actions = ["keyDown", "keyUp"].map((type) => ({ type, value: named[key] ?? key }));
      return send("POST", `${session}/actions`, {
        actions: [{ type: "key", id: "keys", actions }],
      });
    },
  };
}

/** What the reader sees. It runs in the page. */
function look() {
  const box = document.querySelector("#bm25lab").shadowRoot;
  const onScreen = (thing) => {
    const { left, top, right, bottom, height } = thing.getBoundingClientRect();
    return height > 0 && left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight;
  };
  return {
    path: location.pathname,
    query: box.querySelector("input").value,
    status: box.querySelector("[role=status]").textContent,
    first: box.querySelector("a")?.pathname ?? "",
    chosen: box.querySelector("[aria-selected=true]")?.id ?? "",
    fits: onScreen(box.querySelector(".panel")),
    marked: [...(CSS.highlights.get("bm25lab") ?? [])].filter(onScreen).join(" "),
  };
}

for (const [name, start] of Object.entries({ Firefox: firefox, WebKit: webkit })) {
  test(`${name}: /, typing, the arrows, Enter, the marks, Back, and the search page`, async (t) => {
    const { open, run, press } = await start(t);
    const shows = (expected) =>
      eventually(async () => {
        const seen = await run(look);
        for (const [key, pattern] of Object.entries(expected))
          assert.match(String(seen[key]), pattern, JSON.stringify(seen));
      });
    const post = /^\/blog\/en\/algorithm-sorting\/$/;

    await open(`${host.url}blog/en/`);
    await shows({ query: /^$/ });
    for (const key of "/merge sort") await press(key);
    await press("Enter");
    await shows({ path: post, marked: /merge sort/i });

    await run(() => history.back());
    await shows({ query: /^merge sort$/, first: post, chosen: /^hit-0$/, fits: /true/ });
    await press("ArrowDown");
    await shows({ chosen: /^hit-1$/ });
    await press("Escape");
    await shows({ query: /^merge sort$/, status: /^$/ });

    await open(`${host.url}blog/bm25lab?lang=ja&q=${encodeURIComponent("ダイクストラ")}`);
    await shows({ status: /^検索結果/, first: /^\/blog\/ja\/algorithm-dijkstra\/$/ });
  });
}
