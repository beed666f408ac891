// A static host on the loopback address, and headless Chromium to visit it.

import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { extname, join } from "node:path";

/** Loads a tool from NODE_PATH, which `import` ignores: none is installed in the checkout. */
export const tool = createRequire(import.meta.url);

const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".json": "application/json",
};

/** Serves a folder, and adds no slash. `sent` lists each file sent; `headers` go with every reply. */
export async function serve(folder, headers = {}) {
  const sent = [];
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://127.0.0.1");
    const asked = decodeURIComponent(pathname);
    const path = extname(asked) && !asked.endsWith("/") ? asked : join(asked, "index.html");
    const body = await readFile(join(folder, path)).catch(() => null);
    if (!body) return response.writeHead(404).end();
    sent.push({ path, body });
    const type = TYPES[extname(path)] ?? "application/octet-stream";
    response.writeHead(200, { "content-type": type, ...headers }).end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}/`, sent, close };
}

/** Starts the Chromium that CHROMIUM names. */
export function launch() {
  return tool("playwright-core").chromium.launch({ executablePath: process.env.CHROMIUM });
}

/** Imports a module from a web server, which Node's own `import` refuses to do. */
export async function importFrom(url) {
  const source = await (await fetch(url)).text();
  const placed = source.replaceAll("import.meta.url", JSON.stringify(url));
  return import(`data:text/javascript,${encodeURIComponent(placed)}`);
}

/** Writes pages, given as {name: html}, into the site SITES/name, and runs the command on it. */
export function publish(name, pages) {
  const site = join(process.env.SITES, name);
  mkdirSync(site, { recursive: true });
  for (const [file, html] of Object.entries(pages)) writeFileSync(join(site, file), html);
  execFileSync("python3", ["-m", "beyond.site", site], { stdio: "pipe" });
}

/** Repeats some assertions until they hold. */
export async function eventually(assertions) {
  const deadline = Date.now() + 30_000;
  for (;;) {
    try {
      return await assertions();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
  }
}
