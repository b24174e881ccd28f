// The report's pages that only one game has.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { root } from "./browsers.js";
import { TEAHOUSE, report, serve } from "./report-page.js";

test("the event graph labels its edges, marks its entries and its dead, and can be explored", async () => {
  const { page, open, says } = await report("LanternFen", [["events/toad.txt", "// Tells up", "id: fen_lost\nspecial\ngoto fen_toad\n\n// Tells up"]]);
  await open("event-graph.html");
  for (const label of ["start_event", "win_ev", "“Tell it jokes.”"]) await says(".edge-label", label);
  await says(".node.dead", "fen_lost");
  await says(".node.entry", "Lantern Fen");
  await page.locator(".whole .node", { hasText: "fen_toad" }).click();
  await page.locator(".explorer .node", { hasText: "Bog Toad" }).click();
  await says(".explorer .edge-label", "win_ev");

  const souls = await report("Teacup", [[TEAHOUSE, "What is for tea?=@shop", "Sugar?=11@quiet"]]);
  await souls.open("scene-graph.html#11");
  await souls.says(".explorer .edge-label", "“Sugar?”");
});

test("parallel signals are drawn apart, and what is unknown is shown as such", async () => {
  const link = '["{bc1e3ac1-c27d-44ec-b72c-2c2678629522}", "default"]';
  const more = `${link}, ${link.replace("default", "wobble")}, ${link.replace("bc1e", "0000")}`;
  const { page, open, says } = await report("MidnightPantry", [["events/door.json", link, more]]);
  await open("event-graph.html");
  await says(".edge-label", "wobble? unknown");
  await says(".node.unknown", "not in this mod");
  const curves = await page.locator("path.edge").evaluateAll((all) => all.map((it) => it.getAttribute("d")));
  assert.equal(new Set(curves).size, curves.length);
});

test("balance names an outlier, and plots any two columns of an own game", async () => {
  const crabs = [3, 4, 5, 6].map((id) => `${id}, "Crab ${id}", crab, 0, 1, 0, 0, 0, 0, 0, 0, ${id === 6 ? 90 : 2}\n`).join("");
  const groups = fs.readFileSync(path.join(root, "examples/Teacup/tables/all.txt"), "utf8").replaceAll("\r\n", "\n").match(/\+GROUPS\n[^]*?-GROUPS/)[0];
  const edits = [["tables/monsters.txt", '1, "Sugar', `${crabs}1, "Sugar`], ["tables/all.txt", groups, groups.replace(/^([1-9]\d*),.*/gm, "$1, 1, 3, 4, 5, 6")]];
  const { page, open, says } = await report("Teacup", edits);
  await open("balance.html");
  await says(".outliers", "6 Crab 6: level 90");
  assert.equal(await page.locator(".outliers li").count(), 1);
  await says(".plot title", "1 Sugar Crab: level 1, hp probably 11");

  const own = await report("PuddlePost/assets");
  await own.open("balance.html");
  await own.says(".plot title", "drizzle (Drizzle): delay.min 0, delay.max 4");
});

test("a dot of the experience curve leads to its level, and a class shows its levels", async () => {
  const { page, open, says } = await report("Teacup");
  await open("balance.html");
  await page.locator(".plot a", { hasText: "level 10, kills probably" }).dispatchEvent("click");
  await says(".figures tr:target", "1,015");

  await open("classes.html");
  await says("details[open] tbody tr:nth-child(10)", "Master of the Pot / Mistress of the Pot");
});

test("the odds of a wound are exact, and take the faces of a coloured die from the reader", async () => {
  const { page, open, says } = await report("MarmaladeVaults");
  await open("balance.html");
  // Two white dice against one: 1/2 × 5/6 + 1/4.
  await says(".odds tr:nth-child(2) td:nth-child(2)", "66.7% 0.88");
  await says(".odds tr:nth-child(2) td:nth-child(4)", "0.0%");
  await says(".odds tr:nth-child(3) td:nth-child(2)", "faces unknown");
  await page.getByLabel("green skull").fill("3");
  await says(".odds tr:nth-child(3) td:nth-child(2)", "66.7%");
});

test("a card is 88 mm tall with all of its text, and a quest's board is drawn", async () => {
  const { page, open, says } = await report("MarmaladeVaults");
  await open("monster-cards.html");
  await page.emulateMedia({ media: "print" });
  await says("article", "Rolling Boil, Set Firm");
  const sizes = await page.locator("article").evaluateAll((all) => all.map((it) => [Math.round((it.offsetHeight / 96) * 25.4), it.scrollHeight <= it.clientHeight]));
  assert.deepEqual(sizes, [[88, true], [88, true], [88, true]]);
  await open("quest-boards.html");
  assert.ok((await page.locator(".board image").count()) > 2 && (await page.locator(".board .door").count()) > 2);
});

test("a map can be enlarged, and an item without an icon is named", async () => {
  const { page, open, says } = await report("Teacup", [["tables/items.txt", "12, 0, 60", "21, 0, 60"]]);
  await open("atlas.html");
  const width = async () => (await page.locator(".map").first().boundingBox()).width;
  const before = await width();
  await page.getByText("Enlarge").first().click();
  await page.getByLabel("Zoom").first().fill("3");
  assert.ok((await width()) > 4 * before);
  await open("item-icons.html");
  await says("main", "1 of 3 have no picture");
  await says("figure", "No pictureSilver Spoon");
});

test("on a phone, values get the whole width and the composer's face stays in sight", async () => {
  const { page, open } = await report("LanternFen");
  await page.setViewportSize({ width: 375, height: 600 });
  await open("table-events.html#fen_toad");
  assert.ok((await page.locator("dd").first().boundingBox()).width > 280);
  await open("paperdolls.html");
  await page.locator("fieldset").last().scrollIntoViewIfNeeded();
  assert.ok((await page.locator(".stage").boundingBox()).y >= 0);
});

test("the composer layers parts in order and obeys hair tags", async () => {
  const { page, errors, open } = await report("LanternFen");
  await open("paperdolls.html");
  const layers = await page.locator("[data-layer]").evaluateAll((all) => all.map((layer) => layer.dataset.layer));
  assert.deepEqual(layers, ["hair_back", "head", "mouth", "eyes", "hair_front"]);
  const back = await page.locator("[data-layer=hair_back]").getAttribute("src");
  await page.getByText("fen_reeds_front").click();
  await page.locator("input[value=fen_moss_back]:disabled").waitFor({ state: "attached" });
  assert.notEqual(await page.locator("[data-layer=hair_back]").getAttribute("src"), back);
  assert.deepEqual(errors, []);
});

test("a faulty picture, pivot, scale or loop point is named on its page", async () => {
  const part = fs.readFileSync(path.join(root, "examples/LanternFen/paperdolls.txt"), "utf8").match(/path: *\S+/)[0];
  const edits = [["paperdolls.txt", part, "path: lost.png"], ["resources.txt", "pixels_per_unit: 96", "pixels_per_unit: 0"], ["resources.txt", "pivot_y: -40", "pivot_y: -9000"], ["resources.txt", "loop_right: ", "loop_right: 9"]];
  const { page, errors, open, says } = await report("LanternFen", edits);
  await open("paperdolls.html");
  await says("fieldset", "no picture");
  await open("sprite-gallery.html");
  await says("#bog_toad", "which is not a valid scale");
  await says("#bog_toad", "pivot is outside");
  assert.ok((await page.locator("#bog_toad").boundingBox()).height < 1000);
  await open("jukebox.html");
  await says(".song", "past the end of the song");
  assert.deepEqual(errors, []);
});

test("a song goes back to its loop point, and stops when another starts", async () => {
  const song = fs.readFileSync(path.join(root, "examples/LanternFen/resources.txt"), "utf8").match(/path: *\S+\.ogg/)[0];
  const { page, errors, open } = await report("LanternFen", [["resources.txt", "tex fen_night", `music other {\n${song}\n}\ntex fen_night`]]);
  await open("jukebox.html");
  await page.getByRole("button", { name: "Hear the seam" }).click();
  await page.waitForFunction(() => document.querySelector("audio").currentTime > 10);
  await page.waitForFunction(() => document.querySelector("audio").currentTime < 5);
  assert.ok(await page.evaluate(() => document.querySelector("audio").currentTime >= 1.5));
  await page.evaluate(() => document.querySelector("#other audio").play());
  await page.waitForFunction(() => document.querySelector("audio").paused);
  assert.deepEqual(errors, []);
});

test("a song goes back to its loop point from a server without ranges too", async (context) => {
  const { page, site } = await report("LanternFen");
  await page.goto(`${await serve(site, context)}/jukebox.html`);
  await page.getByRole("button", { name: "Hear the seam" }).click();
  await page.waitForFunction(() => document.querySelector("audio").currentTime > 10);
  const back = await page.waitForFunction(() => document.querySelector("audio").currentTime < 10 && [document.querySelector("audio").currentTime]);
  assert.ok((await back.jsonValue())[0] >= 1.5);
});

test("the link of each paperdoll part shows that part", async () => {
  const { page, open } = await report("LanternFen");
  await open("paperdolls.html");
  const ids = await page.locator("input[data-url]").evaluateAll((all) => all.map((part) => part.value));
  assert.ok(ids.includes("fen_moss_back") && ids.includes("fen_reeds_back"));
  for (const id of ids) {
    await open(`paperdolls.html#${id}`);
    assert.ok(await page.locator(`input[value="${id}"]`).isChecked(), id);
  }
});

test("the scene graph has GOTO LINK, and on a phone each neighbour is within the screen", async () => {
  const { page, open, says } = await report("Teacup");
  await page.setViewportSize({ width: 375, height: 700 });
  await open("scene-graph.html#11");
  await says(".explorer .edge-label", "GOTO LINK");
  await says(".explorer .node", "0/0");

  const sides = await page.locator(".explorer .node").evaluateAll((all) => all.map((it) => it.getBoundingClientRect()).map((it) => [it.left, it.right]));
  assert.ok(sides.length >= 3 && sides.every(([left, right]) => left >= 0 && right <= 375), String(sides));
});
