// What the tests of the web page share.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { launchChromium, launchFirefox, modpacker, root, scratchFolder } from "./browsers.js";
import { address, requests } from "./web-page.js";

const scratch = scratchFolder();
const LAUNCHERS = { Chromium: launchChromium, Firefox: launchFirefox };
export const BROWSERS = Object.keys(LAUNCHERS);

/** A browser starts when a test first needs it, so `--test-name-pattern Chromium` needs no Firefox. */
const started = {};
after(() => Promise.all(Object.values(started).map(async (browser) => (await browser).close())));

export async function newPage(browser) {
  started[browser] ??= LAUNCHERS[browser]();
  const page = await (await started[browser]).newPage();
  await page.goto(address);
  requests.length = 0;
  return page;
}

/** A test in a tab of its own, which must end with no error and no request. */
export function inPage(name, body, browser = "Chromium") {
  test(`${name}, in ${browser}`, async () => {
    const page = await newPage(browser);
    const trouble = [];
    page.on("pageerror", (error) => trouble.push(error.message));
    page.on("dialog", (dialog) => trouble.push(dialog.message()));
    page.on("request", (request) => /^(blob|data|file):/.test(request.url()) || !URL.canParse(request.url()) || trouble.push(request.url()));
    try {
      await body(page);
      assert.deepEqual([...trouble, ...requests], []);
    } finally {
      await page.close();
    }
  });
}

export function inBoth(name, body) {
  for (const browser of BROWSERS) inPage(name, body, browser);
}

/** An option or a command of the program, which the page does not have. */
export const COMMAND = /(^|\s)--[a-z]|modpacker (new|check|pack|add|translate|report|schema|explain|unpack|inspect|diff|play|codegen)\b|MODPACKER_/;

export const newFolder = () => fs.mkdtempSync(path.join(scratch, "case"));

export function write(file, content) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, content);
  return file;
}

export function copyOf(example) {
  const copy = path.join(newFolder(), path.basename(example));
  fs.cpSync(path.join(root, "examples", example), copy, { recursive: true });
  return copy;
}

export function edit(mod, name, from, to) {
  const text = fs.readFileSync(path.join(mod, name), "utf8");
  assert.ok(text.includes(from), `${name} lacks ${from}`);
  write(path.join(mod, name), text.replace(from, to));
}

export async function says(page, selector, words) {
  const holder = page.locator(selector).filter({ visible: true }).filter({ hasText: words }).first();
  await holder.waitFor({ timeout: 20_000 }).catch(async () => assert.fail(`no ${words} in: ${await page.locator(`${selector}, #problem`).allTextContents()}`));
}

export const press = (page, name) => page.getByRole("button", { name }).click();
export const tab = (page, name) => page.getByRole("tab", { name }).click();
export const inFrame = (page, selector) => page.waitForFunction((selector) => document.querySelector("iframe")?.contentDocument.querySelector(selector), selector);
export const findingsOf = (page) => page.locator("[data-finding]").evaluateAll((all) => all.map((it) => `${it.dataset.finding} ${it.firstChild.textContent}`).sort());

/** Packs `mod` with the command, and gives the paths and the hash of its outputs. */
export const pack = (mod, out = path.join(newFolder(), "dist")) => JSON.parse(execFileSync(modpacker, ["pack", mod, "--out", out, "--format", "json"])).outputs;

export function findingsOfCommand(mod) {
  const { findings } = JSON.parse(spawnSync(modpacker, ["check", mod, "--format", "json"], { encoding: "utf8" }).stdout);
  return findings.map((it) => `${it.path}:${it.line}:${it.column} ${it.severity}[${it.rule}] ${it.severity} ${it.message.replace(/`([^`]*)`/g, "$1")}`).sort();
}

/** Firefox's driver cannot follow a download, so this takes the bytes from the link that starts it. */
export async function download(page, button, folder) {
  await page.evaluate(() => {
    const create = URL.createObjectURL;
    let last;
    URL.createObjectURL = (blob) => create((last = blob));
    window.downloaded = new Promise((done) => {
      HTMLAnchorElement.prototype.click = async function () {
        done([this.download, [...new Uint8Array(await last.arrayBuffer())]]);
      };
    });
  });
  await press(page, button);
  const [name, bytes] = await page.evaluate(() => window.downloaded);
  return write(path.join(folder, name), Buffer.from(bytes));
}

/** The hash of the release that the page gives now. */
export async function releaseHash(page) {
  await tab(page, "Release");
  return JSON.parse(fs.readFileSync(await download(page, "Manifest", newFolder()))).hash;
}
