// Makes a report, and opens it in a tab.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { launchChromium, modpacker, root, scratchFolder } from "./browsers.js";

const scratch = scratchFolder();
const chromium = await launchChromium();
after(() => chromium.close());

export const TEAHOUSE = "story/teahouse.txt";

/**
 * A copy of an example, or of another folder of the project. In each file, one text is replaced by
 * another; or the file is written anew.
 * @param {string} example
 * @param {([file: string, from: string, to: string] | [file: string, content: string | Buffer])[]} edits
 */
export function copy(example, edits = []) {
  const source = path.join(fs.mkdtempSync(path.join(scratch, "case")), path.basename(example));
  fs.cpSync(path.join(root, "examples", example), source, { recursive: true });
  for (const [name, from, to] of edits) {
    const file = path.join(source, name);
    if (to === undefined) {
      fs.mkdirSync(path.dirname(file), { recursive: true });
      fs.writeFileSync(file, from);
      continue;
    }

    const text = fs.readFileSync(file, "utf8").replaceAll("\r\n", "\n");
    assert.ok(text.includes(from), `${name} lacks ${from}`);
    fs.writeFileSync(file, text.replaceAll(from, to));
  }
  return source;
}

/** Reports on an edited copy of an example, with its changes since the example. */
export function report(example, edits = [], browser = chromium) {
  return reportOn([copy(example, edits), "--since", path.join(root, "examples", example)], browser);
}

/**
 * Runs `report` with `args`, and gives a tab that notes every error.
 * @param {string[]} args
 */
export async function reportOn(args, browser = chromium) {
  const site = fs.mkdtempSync(path.join(scratch, "site"));
  execFileSync(modpacker, ["report", ...args, "--out", site], { stdio: "pipe" });
  const page = await browser.newPage();
  const errors = [];
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("request", (request) => /^(file|data):/.test(request.url()) || errors.push(request.url()));
  const open = async (address) => {
    await page.goto("about:blank");
    await page.goto(`${pathToFileURL(site).href}/${address}`);
  };
  /** The text of `selector`, once it holds `words`. */
  const says = async (selector, words) => {
    const holder = page.locator(selector).filter({ hasText: words }).first();
    await holder.waitFor({ state: "attached", timeout: 10_000 }).catch(async () => assert.fail(`no ${words} in: ${await page.locator(selector).allTextContents()}`));
    return holder.textContent();
  };
  const ids = () => page.locator("tbody > tr > th").allTextContents();
  return { page, errors, open, says, ids, site, files: fs.readdirSync(site).filter((file) => file.endsWith(".html")) };
}

/** Serves a site whole file by whole file, without ranges, until the test ends. Gives its address. */
export async function serve(site, context) {
  const types = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".ogg": "audio/ogg" };
  const server = http.createServer((request, response) => {
    const file = path.join(site, path.normalize(request.url));
    if (!fs.existsSync(file)) return response.writeHead(404).end();
    response.setHeader("Content-Type", types[path.extname(file)] ?? "application/octet-stream");
    response.end(fs.readFileSync(file));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  context.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** The selector of what a record's details say under a heading. */
export const under = (heading) => `dt:text-is("${heading}") + dd`;
