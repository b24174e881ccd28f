// Opens each example's report from disk in Chromium. Run `cargo build --release` first.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const root = fileURLToPath(new URL("../..", import.meta.url));
const modpacker = process.env.MODPACKER ?? path.join(process.env.CARGO_TARGET_DIR ?? path.join(root, "target"), "release/modpacker");
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "modpacker-"));
const onPath = (process.env.PATH ?? "").split(path.delimiter).map((folder) => path.join(folder, "chromium"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? onPath.find(fs.existsSync),
  args: ["--disable-background-networking", "--disable-component-update"],
});
after(async () => {
  await browser.close();
  fs.rmSync(scratch, { recursive: true });
});

/**
 * Reports on a copy of an example, and gives a tab that notes every error.
 * @param {string} example
 * @param {[file: string, from: string, to: string]} [edit]
 */
async function report(example, edit) {
  const folder = fs.mkdtempSync(path.join(scratch, "case"));
  const [original, source, site] = [path.join(root, "examples", example), path.join(folder, example), path.join(folder, "site")];
  fs.cpSync(original, source, { recursive: true });
  if (edit) {
    const file = path.join(source, edit[0]);
    fs.writeFileSync(file, fs.readFileSync(file, "utf8").replaceAll(edit[1], edit[2]));
  }
  execFileSync(modpacker, ["report", source, "--out", site, "--since", original]);
  const page = await browser.newPage();
  /** @type {string[]} */
  const errors = [];
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("request", (request) => /^(file|data):/.test(request.url()) || errors.push(request.url()));
  /** @param {string} file */
  const open = (file) => page.goto(pathToFileURL(path.join(site, file)).href);
  return { page, errors, open, files: fs.readdirSync(site).filter((file) => file.endsWith(".html")) };
}

const MARKUP = "<img src=x onerror=alert(1)>";
/** @type {[example: string, file: string, name: string, spelt: string, table: string][]} */
const EXAMPLES = [
  ["LanternFen", "monsters.txt", "Bog Toad", MARKUP, "monsters"],
  ["Teacup", "tables/monsters.txt", "Lump Baron", MARKUP, "monsters"],
  ["Teakettle", "bestiary/otters.rkt", "Belly Slide", MARKUP, "decks"],
  ["MidnightPantry", "events/door.json", "chrono", MARKUP, "events"],
  ["MarmaladeVaults", "Quests/02-TheGreatPreserve.xml", "Old Thick-Cut", MARKUP.replace("<", "&lt;"), "monsters"],
];

for (const [example, file, name, spelt, table] of EXAMPLES) {
  test(`${example}: every page opens, fits a phone, and shows markup as text`, async () => {
    const { page, errors, open, files } = await report(example, [file, name, spelt]);
    await page.setViewportSize({ width: 375, height: 700 });
    let shown = 0;
    for (const file of files) {
      await open(file);
      assert.equal(await page.locator("img[src=x], [onerror]").count(), 0, file);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${file} is too wide`);
      shown += Number((await page.locator("main").textContent()).includes(MARKUP));
    }
    assert.ok(shown >= 2);
    assert.deepEqual(errors, []);
  });

  test(`${example}: search narrows a table, and a reference opens its record`, async () => {
    const { page, errors, open } = await report(example);
    await open(`table-${table}.html`);
    const rows = page.locator("tbody:visible");
    await page.getByRole("searchbox").fill("no such words");
    assert.equal(await rows.count(), 0);
    await page.getByRole("searchbox").fill(name.toUpperCase());
    await rows.first().locator("th a").press("Enter");
    const reference = page.locator(":target .details dd a").first();
    const text = await reference.textContent();
    await reference.click();
    await page.locator(":target .details").waitFor();
    assert.ok((await page.locator(":target").textContent()).includes(text));
    assert.deepEqual(errors, []);
  });
}

test("a column sorts by number, both ways", async () => {
  const { page, open } = await report("Teacup");
  await open("table-levels.html");
  const ids = () => page.locator("tbody th").allTextContents();
  const before = await ids();
  await page.getByRole("button", { name: "id", exact: true }).click();
  assert.deepEqual(await ids(), before);
  await page.locator("thead button").first().press("Enter");
  assert.deepEqual(await ids(), before.toReversed());
});

test("the composer layers parts in order and obeys hair tags", async () => {
  const { page, errors, open } = await report("LanternFen");
  await open("paperdolls.html");
  const layers = await page.locator("[data-layer]").evaluateAll((all) => all.map((layer) => layer.dataset.layer));
  assert.deepEqual(layers, ["hair_back", "head", "mouth", "eyes", "hair_front"]);
  /** @param {string} layer */
  const shown = (layer) => page.locator(`[data-layer=${layer}]`).getAttribute("src");
  const [eyes, back] = [await shown("eyes"), await shown("hair_back")];
  await page.getByText("fen_wide").click();
  await page.getByText("fen_reeds_front").click();
  assert.notEqual(await shown("eyes"), eyes);
  assert.notEqual(await shown("hair_back"), back);
  assert.ok(await page.getByLabel("fen_moss_back").isDisabled());
  assert.deepEqual(errors, []);
});

test("a song goes back to its loop point", async () => {
  const { page, errors, open } = await report("LanternFen");
  await open("jukebox.html");
  await page.getByRole("button", { name: "Hear the seam" }).click();
  await page.waitForFunction(() => document.querySelector("audio").currentTime > 11.6);
  await page.waitForFunction(() => document.querySelector("audio").currentTime < 5);
  assert.ok(await page.evaluate(() => document.querySelector("audio").currentTime >= 1.5));
  assert.deepEqual(errors, []);
});
