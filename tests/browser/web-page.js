// Serves the web page, and uses it. Run `cargo xtask web` first.
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { root } from "./browsers.js";

export const pageFile = path.join(root, "dist/web/index.html");
export const download = gzipSync(fs.readFileSync(pageFile));

/** Every address that the server has been asked for. */
export const requests = [];
const server = http.createServer((request, response) => {
  requests.push(request.url);
  response.writeHead(200, { "Content-Type": "text/html", "Content-Encoding": "gzip" }).end(download);
});
await new Promise((listening) => server.listen(0, "127.0.0.1", listening).unref());
export const address = `http://127.0.0.1:${server.address().port}/`;

/** Drops files and folders on `selector` as the system does. Only Chromium can be made to. */
export async function drop(page, files, selector = ".bar") {
  const { x, y } = await page.locator(selector).boundingBox();
  const session = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", { type, x: x + 20, y: y + 20, data: { items: [], files, dragOperationsMask: 1 } });
  }
  await session.detach();
}

export const idle = (page) => page.locator("#working").waitFor({ state: "hidden" });
