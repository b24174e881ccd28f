import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { chromium } from "playwright-core";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".mjs": "text/javascript", ".json": "application/json" };

/** Serves each file from the first of `folders` that has it, and lends `work` that site's `index.html` in Chromium. */
export async function inChromium(folders, work) {
  const server = http.createServer((request, response) => {
    const name = decodeURIComponent(new URL(request.url, "http://localhost").pathname);
    const file = folders.map((folder) => path.join(folder, name)).find((file) => fs.statSync(file, { throwIfNoEntry: false })?.isFile());
    response.writeHead(file ? 200 : 404, { "content-type": TYPES[path.extname(name)] ?? "application/octet-stream" });
    response.end(file && fs.readFileSync(file));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));

  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
    args: ["--disable-background-networking", "--disable-component-update", "--enable-unsafe-swiftshader"],
  });
  try {
    const page = await browser.newPage();
    const failed = new Promise((_, reject) => page.on("pageerror", reject));
    await Promise.race([failed, page.goto(`http://127.0.0.1:${server.address().port}/index.html`)]);
    return await Promise.race([failed, work(page)]);
  } finally {
    await browser.close();
    server.close();
  }
}
