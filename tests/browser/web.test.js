// Opens mods in the web page as a modder would, and compares its findings with the command's.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { zipSync } from "fflate";
import { root } from "./browsers.js";
import { address, download, drop, idle, pageFile, requests } from "./web-page.js";
import { BROWSERS, COMMAND, copyOf, edit, findingsOf, findingsOfCommand, inBoth, inFrame, inPage, newFolder, newPage, pack, press, says, tab, write } from "./web-steps.js";

const MARKUP = "<img src=x onerror=alert(1)>";

const clickInFrame = async (page, selector) => (await inFrame(page, selector)).evaluate((element) => element.click());

inPage("every case gives the command's findings, with no advice that names a command", async (page) => {
  const cases = process.env.EXPORT_CASES ?? newFolder();
  if (!process.env.EXPORT_CASES) execFileSync("cargo", ["test", "--workspace", "--test", "e2e", "every_case"], { cwd: root, env: { ...process.env, EXPORT_CASES: cases } });
  const [ofPage, ofCommand, commands] = [{}, {}, new Set()];
  for (const name of fs.readdirSync(cases)) {
    await page.evaluate(() => document.getElementById("list").replaceChildren());
    await drop(page, fs.readdirSync(path.join(cases, name)).map((entry) => path.join(cases, name, entry)));
    await page.locator("#list > *, #problem:visible").first().waitFor();
    // Where loose files were dropped too, the page has put them all in a folder of its own.
    const hasLooseFiles = fs.readdirSync(path.join(cases, name), { withFileTypes: true }).some((entry) => entry.isFile());
    if (await page.isVisible("#mods")) await page.selectOption("#mods", hasLooseFiles ? "Mod/Mod" : "Mod");
    await idle(page);
    // The command guesses no game file unless it is told to.
    if (await page.isVisible("#guessed")) continue;
    const [found, wanted] = [[...(await findingsOf(page)), ...(await page.locator("#problem:visible").allTextContents())], findingsOfCommand(path.join(cases, name, "Mod"))];
    for (const text of await page.locator(".finding > p:not(:first-child), .finding details p").allTextContents()) if (COMMAND.test(text)) commands.add(text);
    if (found.join() !== wanted.join()) [ofPage[name], ofCommand[name]] = [found, wanted];
  }
  assert.ok(fs.readdirSync(cases).length > 300);
  assert.deepEqual(ofPage, ofCommand);
  assert.deepEqual([...commands], []);
});

inPage("a picked folder is kept open", async (page) => {
  const save = (text) => page.evaluate(async (text) => {
    const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle("Bog", { create: true });
    const file = await (await folder.getFileHandle("events.txt", { create: true })).createWritable();
    await file.write(text).then(() => file.close());
    window.showDirectoryPicker = async ({ mode }) => mode === "read" && folder;
  }, text);
  await save("id: intro\nbox Hello.\nch_0 Yes\nchoice\n  goto nowhere\n");
  await press(page, "Choose a folder");
  await says(page, ".finding", "nowhere");
  await save("id: intro\nbox Hello.\nch_0 Yes\nchoice\n  goto elsewhere\n");
  await says(page, ".finding", "elsewhere");
});

inPage("a picker that hides some files is not used", async (page) => {
  await page.evaluate(() => {
    window.showDirectoryPicker = async () => ({ getFileHandle: () => Promise.reject(new TypeError("Name is not allowed.")) });
  });
  await press(page, "Choose a folder");
  await says(page, "#problem", "hides some files");
  const chooser = page.waitForEvent("filechooser");
  await press(page, "Choose a folder");
  await (await chooser).setFiles(path.join(root, "examples/Teacup"));
  await says(page, "#tally", "No findings");
});

inBoth("the report has its pages, pictures and songs", async (page) => {
  await page.click("[data-example=LanternFen]");
  await tab(page, "Report");
  await clickInFrame(page, "nav a[href='table-monsters.html']");
  await clickInFrame(page, ".records tbody th a");
  await inFrame(page, ".details dl");
  await clickInFrame(page, "nav a[href='paperdolls.html']");
  await page.waitForFunction(() => document.querySelector("iframe").contentDocument.querySelector("img[data-layer=head][src^='blob:']")?.naturalWidth > 8);
  await page.evaluate(() => history.back());
  await inFrame(page, ".details dl");
  await clickInFrame(page, "nav a[href='jukebox.html']");
  await inFrame(page, "audio[src^='blob:']");
});

inBoth("a link of the report works while its page is still loading", async (page) => {
  await page.addInitScript(() => addEventListener("DOMContentLoaded", () => document.querySelector("nav a[href='jukebox.html']:not([aria-current])")?.click()));
  await page.click("[data-example=LanternFen]");
  await tab(page, "Report");
  await inFrame(page, "audio[src^='blob:']");
});

inPage("a mod can be dropped on a picture that the report has opened", async (page) => {
  await page.click('[data-example="PuddlePost/assets"]');
  await tab(page, "Report");
  await page.frameLocator("iframe").locator("nav a[href='atlases.html']").click();
  await page.frameLocator("iframe").locator(".sheet a").first().click();
  await page.waitForFunction(() => {
    const { contentType, readyState } = document.querySelector("iframe").contentDocument;
    return contentType === "image/png" && readyState === "complete";
  });
  await drop(page, [copyOf("Teacup")], "iframe");
  await says(page, "#title", "Teacup");
});

inPage("a mod's markup stays text, and its pages never run", async (page) => {
  const mod = copyOf("LanternFen");
  edit(mod, "events/ferry.txt", "box That's the sun.", `box ${MARKUP}`);
  edit(mod, "monsters.txt", "fen_victory", MARKUP);
  write(path.join(mod, "art/fen.png"), "<svg xmlns='http://www.w3.org/2000/svg' onload='alert(1)'/>");
  await drop(page, [mod]);
  await says(page, ".finding pre", MARKUP);
  await tab(page, "Play");
  await says(page, "#start", "fen_dawn");
  await page.selectOption("#start", "fen_dawn");
  await press(page, "Next");
  await says(page, "#speech", MARKUP);
  assert.equal(await page.isVisible("#background"), false);
  await tab(page, "Report");
  await says(page.frameLocator("iframe"), ".finding pre", MARKUP);
});

inPage("what is outside the drop is named, and is found once it is given", async (page) => {
  const mod = copyOf("LanternFen");
  fs.renameSync(path.join(mod, "art"), path.join(mod, "../art"));
  fs.appendFileSync(path.join(mod, "modpacker.toml"), '[[include]]\nfrom = "../art"\nto = "art"\n');
  await drop(page, [mod]);
  await says(page, "#missing", "This mod needs ../art");
  await drop(page, [path.dirname(mod)]);
  await says(page, "#tally", "No findings");
  assert.equal(await page.isVisible("#missing"), false);
});

inPage("what cannot be opened gets a message, and the page lives on", async (page) => {
  const folder = newFolder();
  const zip = Buffer.from(zipSync({ "Mod/events.txt": new Uint8Array(100_000) }));
  const withHeader = (offset, length, number) => {
    const copy = Buffer.from(zip);
    copy.writeUIntLE(number, copy.indexOf("PK\x01\x02") + offset, length);
    return copy;
  };
  const stating = (size) => withHeader(24, 4, size);
  fs.mkdirSync(path.join(folder, "Empty"));
  fs.truncateSync(write(path.join(folder, "Huge/film.ogg"), ""), 600e6);
  write(path.join(folder, "Recipes/soup.txt"), "Boil water.");
  const refusals = [
    ["Empty", "holds no files"],
    ["Huge", "too large for this page"],
    ["cut.zip", "damaged", zip.subarray(0, -30)],
    ["bomb.zip", "unpacks to more than 500.0 MB", stating(2e9)],
    ["liar.zip", "damaged", stating(10)],
    ["deflate64.zip", "extract it", withHeader(10, 2, 9)],
    ["nothing.zip", "holds no files", zipSync({})],
    ["out.zip", "leads out", zipSync({ "../a.txt": new Uint8Array(1) })],
    ["mod.7z", "only zip", "7z"],
    ["old.pack", "Open the mod", "?"],
  ];
  for (const [name, words, content] of refusals) {
    if (content) write(path.join(folder, name), content);
    await drop(page, [path.join(folder, name)]);
    await says(page, "#problem", words);
  }
  await drop(page, [path.join(folder, "Recipes")]);
  await says(page, "#guess", "does not look like a mod");
  await drop(page, [copyOf("Teakettle")]);
  await says(page, "#tally", "No findings");
});

inPage("a save keeps the findings that are shown, the place among them, and open explanations", async (page) => {
  const mod = copyOf("LanternFen");
  const events = Array.from({ length: 150 }, (_, at) => `id: lost_${at} // Ábel\nbox Hello.\n`);
  write(path.join(mod, "events/lost.txt"), events.join(""));
  await drop(page, [mod]);
  await press(page, "Show more");
  const finding = page.locator(".finding").nth(120);
  await finding.locator("summary").click();
  const [count, top] = [await page.locator(".finding").count(), (await finding.boundingBox()).y];

  const tally = await page.textContent("#tally");
  fs.appendFileSync(path.join(mod, "events/lost.txt"), "id: last\nbox Hello.\n");
  await page.waitForFunction((tally) => document.getElementById("tally").textContent !== tally, tally);
  assert.ok((await page.locator(".finding").count()) >= count);
  assert.deepEqual([(await finding.boundingBox()).y, await finding.locator("details[open]").count()], [top, 1]);

  for (const words of ["lost.txt:245", "LOST_122 abel"]) {
    await page.fill("#search", words);
    assert.deepEqual(await page.locator(".finding").evaluateAll((all) => all.map((it) => it.dataset.finding?.split(":", 2).join(":"))), ["events/lost.txt:245"]);
  }
});

inPage("a page that was opened from the disk takes a folder and a zip, and shows their report", async (page) => {
  const mod = copyOf("LanternFen");
  await page.goto(pathToFileURL(pageFile).href);
  await drop(page, [pack(copyOf("Teacup")).zip]);
  await says(page, "#title", "Teacup");
  await drop(page, [mod]);
  await says(page, "#title", "LanternFen");
  edit(mod, "monsters.txt", "fen_victory", "fen_vicory");
  await says(page, ".finding", "fen_vicory");

  await tab(page, "Report");
  await clickInFrame(page, "nav a[href='table-monsters.html']");
  await clickInFrame(page, ".records tbody th a");
  await inFrame(page, ".details dl");
  await clickInFrame(page, "nav a[href='jukebox.html']");
  await inFrame(page, "audio[src^='blob:']");
  await page.evaluate(() => history.back());
  await inFrame(page, ".details dl");
});

test("the download is under 3.5 MB", () => {
  assert.ok(download.length < 3.5e6, `it has ${download.length} bytes`);
});

for (const name of BROWSERS) {
  test(`the page's policy stops a request from the page and from a worker, in ${name}`, async () => {
    const page = await newPage(name);
    const outcomes = await page.evaluate(async (address) => {
      const tryFetch = (url) => fetch(url).then(() => "sent", () => "stopped");
      const load = (element) => new Promise((done) => document.body.append(Object.assign(element, { src: address, onload: () => done("sent"), onerror: () => done("stopped") })));
      const worker = new Worker(URL.createObjectURL(new Blob([`(${tryFetch})("${address}").then(postMessage)`], { type: "text/javascript" })));
      const ofWorker = new Promise((done) => (worker.onmessage = ({ data }) => done(data)));
      return Promise.all([tryFetch(address), ofWorker, load(new Image()), load(document.createElement("script"))]);
    }, address);
    assert.deepEqual([outcomes, requests], [Array(4).fill("stopped"), []]);
    await page.close();
  });
}
