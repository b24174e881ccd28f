// Opens reports from disk, and uses them as a modder would.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launchChromium, launchFirefox, modpacker, root, scratchFolder } from "./browsers.js";

const scratch = scratchFolder();
const chromium = await launchChromium();
after(() => chromium.close());

/**
 * Reports on a copy of an example, and gives a tab that notes every error.
 * @param {string} example
 * @param {[file: string, from: string, to: string][]} [edits]
 */
async function report(example, edits = [], browser = chromium) {
  const folder = fs.mkdtempSync(path.join(scratch, "case"));
  const [original, source, site] = [path.join(root, "examples", example), path.join(folder, path.basename(example)), path.join(folder, "site")];
  fs.cpSync(original, source, { recursive: true });
  for (const [name, from, to] of edits) {
    const text = fs.readFileSync(path.join(source, name), "utf8").replaceAll("\r\n", "\n");
    assert.ok(text.includes(from), `${name} lacks ${from}`);
    fs.writeFileSync(path.join(source, name), text.replaceAll(from, to));
  }
  execFileSync(modpacker, ["report", source, "--out", site, "--since", original]);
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

const TEAHOUSE = "story/teahouse.txt";
const MARKUP = "</script><img src=x onerror=alert(1)>";

for (const [example, file, name, spelt] of [
  ["LanternFen", "monsters.txt", "Bog Toad", MARKUP],
  ["Teacup", "tables/monsters.txt", "Lump Baron", MARKUP],
  ["Teakettle", "bestiary/otters.rkt", "Belly Slide", MARKUP],
  ["MidnightPantry", "events/door.json", "chrono", MARKUP],
  ["MarmaladeVaults", "Monsters.xml", "Old Thick-Cut", MARKUP.replaceAll("<", "&lt;")],
  ["PuddlePost/assets", "data/stops.csv", "Lily Row", MARKUP],
]) {
  test(`${example}: every page opens, fits a phone, shows markup as text, and links to what exists`, async () => {
    const { page, errors, open, files, site } = await report(example, [[file, name, spelt]]);
    await page.setViewportSize({ width: 375, height: 700 });
    let shown = 0;
    const [links, anchors] = [new Set(), new Set()];
    for (const file of files) {
      await open(file);
      const seen = await page.evaluate(() => ({
        isTooWide: document.documentElement.scrollWidth > innerWidth,
        injected: document.querySelectorAll("img[src=x], [onerror]").length,
        text: document.querySelector("main").textContent,
        ids: [...document.querySelectorAll("[id]")].map((element) => element.id),
        data: document.querySelector("script[type='application/json']")?.textContent ?? "",
        links: [...document.querySelectorAll("[href], [src]")].map((it) => it.getAttribute("href") ?? it.getAttribute("src")),
      }));
      assert.deepEqual([seen.isTooWide, seen.injected, seen.text.includes("`")], [false, 0, false], file);
      shown += Number(seen.text.includes(MARKUP));
      for (const id of seen.ids) anchors.add(`${file}#${id}`);
      for (const link of [...seen.links, ...(seen.data.match(/(?<=")[\w.-]+\.html#[^"]*/g) ?? [])]) links.add(link);
    }
    for (const link of [...links].filter((link) => !/^(#|data:)/.test(link))) {
      assert.ok(fs.existsSync(path.join(site, link.split("#")[0])), link);
      if (/^table.*#/.test(link)) assert.ok(anchors.has(decodeURIComponent(link)), link);
    }
    assert.ok(shown >= 2);
    assert.deepEqual(errors, []);
  });
}

test("used by says how and where, also for a shop by level and for an id that a cookie holds", async () => {
  const script = "GIVE I10\nTAKE I10\nOFFER2 1, 5, 12\nSET boss, 2\nSET foe1, #<boss>\nFIGHT #<foe1>\nMISSION 1";
  const { page, open, says } = await report("Teacup", [[TEAHOUSE, "MISSION 1", script]]);
  const under = (heading) => `dt:text-is("${heading}") + dd`;
  await open("table-items.html#10");
  await says(under("Given by"), "scene 10 Granny Oolong's story/teahouse.txt:15");
  await says(under("Taken by"), "teahouse.txt:16");
  await says(under("Sold by"), "teahouse.txt:17");
  await page.getByRole("link", { name: "teahouse.txt:15" }).click();
  await says(".script .open", "GIVE I10Silver Spoon");

  await open("table-monsters.html#2");
  await says(under("Perhaps fought in"), "puts it into boss");
  await page.getByRole("link", { name: "boss" }).click();
  await says(under("Read by"), "teahouse.txt:19");
  await open("table-tokens.html#1");
  await says(under("Tested by"), "scene 11");
});

test("a script is shown as it is written, and its ids lead to their records", async () => {
  const { page, open, says } = await report("Teacup");
  await open("table-scenes.html#10");
  await says(".script", "#include story\\clock.txt");
  assert.notEqual(...(await Promise.all([".keyword", ".text"].map((it) => page.locator(`.script ${it}`).first().evaluate((it) => getComputedStyle(it).color)))));
  await page.locator(".script a", { hasText: /^10$/ }).last().click();
  await says(".open", "Silver Spoon");
});

test("a record and the views of it link to each other", async () => {
  const { page, open, says } = await report("Teacup");
  await open("table-monsters.html#1");
  await page.locator("dd a", { hasText: /^map 0/ }).click();
  await says("figure:target", "Sugar Crab");
  const frosthaven = await report("Teakettle", [["bestiary/kettle.rkt", "steam.rkt)", "steam.rkt), range 3"]]);
  await frosthaven.open("stat-cards.html");
  await frosthaven.page.getByRole("link", { name: "Kettle", exact: true }).click();
  await frosthaven.says(":target article", "Attack +0, range 3");
});

test("findings come first, and can be searched, filtered and followed", async () => {
  const edits = [["monsters.txt", "fen_victory", "fen_vicory"], ["monsters.txt", "hp:         40", "hp: lots"], ["items.txt", "cost:", "cots:"]];
  const { page, open, says } = await report("LanternFen", edits);
  await open("index.html");
  assert.equal(await page.locator("h2").first().textContent(), "Findings");
  await page.getByLabel("File").selectOption("monsters.txt");
  await says("output", "2 of");
  await page.getByLabel("Severity").selectOption("warning");
  await says("output", "1 of");
  await open("index.html#?rule=wrong-type");
  await says("output", "1 of");
  await open("index.html");
  await page.getByLabel("Search findings").fill("vicory");
  await says("output", "1 of");
  await page.getByRole("link", { name: "Bog Toad" }).click();
  await says(".details", "no event is named fen_vicory");

  await open("changes.html");
  await says(".notice", "has errors");
  assert.ok(!(await says("main", "hp was 40")).match(/\b40 → none/));
});

test("one search finds names, values, variables and lines of script", async () => {
  const { page, open, says } = await report("LanternFen");
  await open("index.html");
  await page.getByLabel("Search the whole mod").fill("bog toad");
  await page.keyboard.press("Enter");
  await says(".results li:first-child", "bog_toad Bog Toad monster");
  await page.locator("main input").fill("fen_kindness");
  await says(".results li:first-child", "fen_kindness variable");
  await says(".results li", "addvar fen_kindness 1");
});

test("a table's search matches values, ranks names first, and sorts numbers and ids naturally", async () => {
  const rows = '3, "Acrobat", crab, 0, 1, 9, 0, 0, 0, 0, 0, 9\n10, "Bat", crab, 0, 1, 100, 0, 0, 0, 0, -2, 10\n4, "Moth", crab, 0, 1.batty, 0, 0, 0, 0, 0, 0, 2\n1, "Sugar';
  const { page, open, says, ids } = await report("Teacup", [["tables/monsters.txt", '1, "Sugar', rows]]);
  await open("table-monsters.html");
  assert.deepEqual(await ids(), ["0", "1", "2", "3", "4", "10"]);
  await says("tbody[id='1']", "automatic, probably 11");
  await says("tbody[id='10']", "none");
  await says("tbody[id='2']", "4 (summons)");
  assert.ok((await page.getByRole("button", { name: "level" }).boundingBox()).x < 800);
  await page.locator("main input").fill("Bat");
  await says("output", "3 of 6");
  assert.deepEqual(await ids(), ["10", "3", "4"]);
  await page.locator("main input").fill("element");
  await says("output", "0 of 6");
  await open("table-monsters.html#?sort=hp&down=1");
  assert.deepEqual((await ids()).slice(2), ["2", "4", "1", "3"]);
  await open("table-items.html");
  await says("tbody[id='10']", "12 weapon of hand 0");
});

test("a long table keeps its headings, and opens at any record", async () => {
  const rows = Array.from({ length: 5600 }, (_, at) => `stop${at},Stop ${at},,,,${at}\n`).join("");
  const { page, open, says, ids } = await report("PuddlePost/assets", [["data/stops.csv", "far_bank,\"Far", `${rows}far_bank,"Far`]]);
  await open("table-stops.html#stop5550");
  await says(".open", "data/stops.csv:5557");
  assert.ok((await ids()).length < 300);
  const heading = await page.locator("thead th").first().boundingBox();
  assert.ok(heading.y >= 0 && heading.y < 400);
  await page.locator(".frame").evaluate((frame) => frame.scrollTo(0, frame.scrollHeight));
  await says("tbody", "stop5599");
});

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
  await own.says(".plot title", "drizzle Drizzle: delay.min 0, delay.max 4");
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

for (const [name, launch] of [["Chromium", launchChromium], ["Firefox", launchFirefox]]) {
  test(`${name}: Back and reload keep the search, the sort and the chosen face`, async (context) => {
    const browser = await launch();
    context.after(() => browser.close());
    const { page, open, says, ids } = await report("LanternFen", [], browser);
    const leaveAndComeBack = async (check) => {
      await page.locator("nav .brand").click();
      await says("h1", "1.0.0");
      await page.evaluate(() => history.back());
      await check();
      await page.reload();
      await check();
    };
    await open("table-events.html");
    const all = await ids();
    await page.locator("main input").fill("toad");
    for (const order of ["ascending", "descending"]) {
      await page.locator("thead button").first().click();
      await page.locator(`[aria-sort=${order}]`).waitFor();
    }
    const found = await ids();
    assert.ok(found.length > 1 && found.length < all.length);
    await leaveAndComeBack(async () => {
      await page.locator("[aria-sort=descending]").waitFor();
      assert.deepEqual([await ids(), await page.locator("main input").inputValue()], [found, "toad"]);
    });

    await open("paperdolls.html");
    await page.getByText("fen_wide").click();
    const url = await page.locator("input[value=fen_wide]").getAttribute("data-url");
    await leaveAndComeBack(async () => {
      await page.locator(`[data-layer=eyes][src="${url}"]`).waitFor();
      assert.ok(await page.locator("input[value=fen_wide]").isChecked());
    });
  });
}
