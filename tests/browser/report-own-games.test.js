// The report of a game that a game file describes, and of its mods.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { root } from "./browsers.js";
import { copy, report, reportOn, under } from "./report-page.js";

const art = (name) => fs.readFileSync(path.join(root, "examples/PuddlePost/assets/art", name));

test("an animation plays, pauses, and names the records that use it", async () => {
  const { page, errors, open, says } = await report("PuddlePost/assets");
  await page.clock.install();
  await open("animations.html");
  await page.clock.pauseAt(Date.now() + 60_000);
  await says("figure", "2 frames · 0.24 s · forward · for ever");

  const swim = page.locator("figure").filter({ hasText: "#swim" });
  const shown = () => swim.locator("img").evaluateAll((frames) => frames.map((frame) => !frame.hasAttribute("hidden")));
  const seen = async () => {
    const states = new Set();
    for (let step = 0; step < 6; step++) {
      await page.clock.runFor(50);
      states.add(String(await shown()));
    }
    return [...states].sort();
  };
  assert.deepEqual(await seen(), ["false,true", "true,false"]);
  await page.getByRole("button", { name: "Pause" }).click();
  assert.equal((await seen()).length, 1);
  assert.equal(await swim.locator("a[href^='table-jetties']").count(), 1);
  assert.deepEqual(errors, []);
});

test("a picture in an atlas has its uses, its thumbnail and its page, and Changes shows it alone", async () => {
  const { page, errors, open, says } = await report("PuddlePost/assets", [["art/fog.png", art("pike.png")]]);
  await open("table-hazards.html#fog");
  await page.locator(`${under("picture")} a`).click();
  await says(under("Used by"), "hazard fog (Fog) data/hazards.toml:13");
  assert.equal(await page.locator(".open .thumb img").count(), 1);
  await page.locator(`${under("Shown in")} a`, { hasText: ".png" }).click();
  await says(".sheet:target", "% full");

  await open("table-frames.html#art/frog.png%234");
  await says(under("Used by"), "jetty");
  await page.locator(`${under("Shown in")} a`).first().click();
  await says("figure:target", "art/frog.png#4");

  await open("changes.html");
  assert.deepEqual(await page.locator("figcaption").allTextContents(), ["Before", "After"]);
  assert.equal(await page.locator("[id='frames/art/fog.png'] img.cell").count(), 2);
  assert.deepEqual(errors, []);
});

test("nested values keep their shape, and no page has a word of another game", async () => {
  const files = [["art/frog.png", art("frog.png")], ["art/heron.png", art("heron.png")], ["levels.csv", "id,name\n2,Two\n3,Three\n10,Ten"], ["lines.csv", `text\n${"A line\n".repeat(70)}`]];
  const { page, open, files: pages } = await reportOn([copy("../tests/engines/games/Pond", files)]);
  await open("table-frogs.html#bull");
  for (const [field, shown] of Object.entries({
    bite: "-2 to 5",
    grid: "[1, null]\n[]",
    tree: "[]\n[[]]",
    by_number: "-1: less · 9: nine · 10: ten",
    by_word: "__proto__: (one \ufeffmark) · a: 1 · b: two · c: [x, y]",
    effects: "chain · then (heal · amount 5) · on bull\nsleep",
    moves: "hop 3\nnap\ncall mère\ndive (depth 1–2)",
    stats: "leap 4294967297 · swim 2",
  })) {
    assert.equal(await page.locator(under(field)).textContent(), shown);
  }

  for (const file of pages) {
    await open(file);
    const text = await page.evaluate(() => document.body.innerHTML);
    assert.doesNotMatch(text.replace(/<\/?(no)?script|"scripts":/g, ""), /\b(scenes?|worlds?|tokens?|cookies?|scripts|(the|this) mod)\b/i, file);
  }
});

test("a record shows its parent, what it writes itself, and its translations", async () => {
  const { page, open, says } = await report("PuddlePost/assets", [["data/hazards.toml", '"Fog"', '"Mist"']]);
  await open("table-hazards.html#pike");
  await says(under("Written here"), /^sets name, delay, beaten_by, picture$/);
  await says(under("Translations"), "name (de) Ein hungriger Hecht");
  await page.locator(`${under("Inherits from")} a`).click();
  await says(".open th", "heron");

  await open("languages.html");
  await page.getByRole("link", { name: "hazards/fog/name" }).click();
  await says(".open", "Mist");
});

test("a mod shows what it changes in its game, and its conflicts stand with their records", async () => {
  const game = copy("PuddlePost", [
    ["mods/Storm/modpacker.toml", "Puddle Post", "../../assets"],
    ["mods/Whistler/modpacker.toml", "Puddle Post", "../../assets"],
    ["mods/Whistler/data/hazards.toml", "[drizzle]", '[drizzle]\nname = "Spray"'],
  ]);
  const [storm, whistler] = ["Storm", "Whistler"].map((name) => path.join(game, "mods", name));
  const { page, errors, open, says } = await reportOn([storm, whistler, "--together"]);
  await open("table-stops.html");
  assert.deepEqual(await page.locator("tbody td:first-of-type").allTextContents(), ["new", "changed"]);
  await open("table-hazards.html#drizzle");
  await says(under("Findings"), "is given by Storm and Whistler");
  await page.getByRole("link", { name: "What it changes" }).last().click();
  await says(".finding:target", 'name "Drizzle" → "A cloudburst"');
  assert.doesNotMatch(await page.locator("main").textContent(), /manifest/);
  assert.deepEqual(errors, []);

  const other = await reportOn([whistler]);
  await other.open("table-hazards.html#drizzle");
  await other.says(under("Written here"), "adds to beaten_by: whistle");
});
