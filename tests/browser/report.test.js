// What every report has: tables, uses, findings, the search and changes.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { modpacker, root } from "./browsers.js";
import { TEAHOUSE, copy, report, reportOn, under } from "./report-page.js";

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

test("a use in an included file names its scene, and leads to each scene that includes it", async () => {
  const edits = [
    ["story/shop.txt", "OFFER 10\n"],
    ["story/inn.txt", 'SCENE 20, lawn, SCENE, "Inn"\nTAKE I10\n#include story\\shop.txt\nEND\nSCENE 21, lawn, SCENE, "Stall"\n#include story\\shop.txt\nEND\n'],
    ["quest.txt", "-SCENES", "#include story\\inn.txt\n#include story\\inn.txt\n-SCENES"],
  ];
  const { page, open, says } = await report("Teacup", edits);
  await open("table-items.html#10");
  assert.deepEqual(await page.locator(`${under("Taken by")} > div`).allTextContents(), ["scene 20 Inn story/inn.txt:2"]);
  await page.getByRole("link", { name: "1 more scene" }).click();
  await says(".includers", "scene 20 Inn, scene 21 Stall.");
});

test("each filter of the findings counts with the others, and the search reads the help", async () => {
  const edits = [["monsters.txt", "fen_victory", "fen_vicory"], ["monsters.txt", "hp:         40", "hp: lots"], ["items.txt", "cost:", "cots:"]];
  const { page, open, says } = await report("LanternFen", edits);
  const files = () => page.locator("[data-key=path] option:not([hidden])").allTextContents();
  await open("index.html");
  assert.ok((await files()).includes("monsters.txt (2)"));
  await page.getByLabel("Rule").selectOption("wrong-type");
  await says("output", "1 of");
  assert.deepEqual(await files(), ["Any file", "monsters.txt (1)"]);

  await open("index.html#?q=fen_victory");
  await says(".finding", "no event is named fen_vicory");
});

test("every search passes over accents, in the text and in what is typed", async () => {
  const { open, says } = await report("Teacup", [["tables/monsters.txt", "Lump Baron", "Ábel"], [TEAHOUSE, "The Sugar Bowl", "Ábel's"]]);
  for (const address of ["table-monsters.html#?q=abel", "monster-strips.html#?q=abel", "table-monsters.html#?q=ABÉL"]) {
    await open(address);
    await says("output", /^1 of/);
  }
  await open("search.html#?q=abel");
  await says(".results li:first-child", "Ábel monster");
  await open("scene-graph.html#?q=abel");
  await says(".nodes h2", "1 found");
});

test("Changes takes a picture's key colour away on both sides, and says what a manifest lacks", async () => {
  const original = path.join(root, "examples/Teacup");
  const name = `monsters/${fs.readdirSync(path.join(original, "monsters"))[0]}`;
  const bitmap = fs.readFileSync(path.join(original, name));
  bitmap[bitmap.length >> 1] ^= 1;
  const edited = copy("Teacup", [[name, bitmap], ["tables/monsters.txt", "Lump Baron", "Lump Earl"]]);

  const { page, open, site } = await reportOn([edited, "--since", original]);
  await open("changes.html");
  const sources = await page.locator("figure img").evaluateAll((all) => all.map((it) => it.getAttribute("src")));
  // The byte of a PNG's header that says RGBA.
  assert.deepEqual(sources.map((source) => fs.readFileSync(path.join(site, source))[25]), [6, 6]);

  const dist = path.join(edited, "../dist");
  execFileSync(modpacker, ["pack", copy("Teacup"), "--out", dist], { stdio: "pipe" });
  const manifest = fs.readdirSync(dist).find((file) => file.endsWith(".manifest.json"));
  const ofManifest = await reportOn([edited, "--since", path.join(dist, manifest)]);
  await ofManifest.open("changes.html");
  await ofManifest.says("main", "is a manifest, which has hashes and no values");
});
