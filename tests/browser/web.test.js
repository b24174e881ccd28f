// Uses the web page as a modder would, and compares what it gives with the command.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { zipSync } from "fflate";
import { launchChromium, launchFirefox, modpacker, root, scratchFolder } from "./browsers.js";
import { address, drop, idle, requests } from "./web-page.js";

const scratch = scratchFolder();
const browsers = { Chromium: await launchChromium(), Firefox: await launchFirefox() };
after(() => Promise.all(Object.values(browsers).map((browser) => browser.close())));

const EXAMPLES = ["LanternFen", "Teacup", "Teakettle", "MidnightPantry", "MarmaladeVaults", "PuddlePost/assets"];
const MARKUP = "<img src=x onerror=alert(1)>";

/** A test in a tab of its own, which must end with no error and no request. */
function inPage(name, body, browser = "Chromium") {
  test(`${name}, in ${browser}`, async () => {
    const page = await browsers[browser].newPage();
    await page.goto(address);
    const trouble = [];
    requests.length = 0;
    page.on("pageerror", (error) => trouble.push(error.message));
    page.on("dialog", (dialog) => trouble.push(dialog.message()));
    page.on("request", (request) => /^(blob|data):/.test(request.url()) || !URL.canParse(request.url()) || trouble.push(request.url()));
    try {
      await body(page);
      assert.deepEqual([...trouble, ...requests], []);
    } finally {
      await page.close();
    }
  });
}

function inBoth(name, body) {
  for (const browser of Object.keys(browsers)) inPage(name, body, browser);
}

const newFolder = () => fs.mkdtempSync(path.join(scratch, "case"));

function write(file, content) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, content);
  return file;
}

function copyOf(example) {
  const copy = path.join(newFolder(), path.basename(example));
  fs.cpSync(path.join(root, "examples", example), copy, { recursive: true });
  return copy;
}

function edit(mod, name, from, to) {
  const text = fs.readFileSync(path.join(mod, name), "utf8");
  assert.ok(text.includes(from), `${name} lacks ${from}`);
  write(path.join(mod, name), text.replace(from, to));
}

async function says(page, selector, words) {
  const holder = page.locator(selector).filter({ hasText: words }).first();
  await holder.waitFor({ timeout: 20_000 }).catch(async () => assert.fail(`no ${words} in: ${await page.locator(`${selector}, #problem`).allTextContents()}`));
}

const press = (page, name) => page.getByRole("button", { name }).click();
const tab = (page, name) => page.getByRole("tab", { name }).click();
const inFrame = (page, selector) => page.waitForFunction((selector) => document.querySelector("iframe")?.contentDocument.querySelector(selector), selector);
const findingsOf = (page) => page.locator("[data-finding]").evaluateAll((all) => all.map((it) => `${it.dataset.finding} ${it.firstChild.textContent}`).sort());

function findingsOfCommand(mod) {
  const { findings } = JSON.parse(spawnSync(modpacker, ["check", mod, "--format", "json"], { encoding: "utf8" }).stdout);
  return findings.map((it) => `${it.path}:${it.line}:${it.column} ${it.severity}[${it.rule}] ${it.severity} ${it.message.replace(/`([^`]*)`/g, "$1")}`).sort();
}

/** Firefox's driver cannot follow a download, so this takes the bytes from the link that starts it. */
async function download(page, button, folder) {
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

inBoth("each example gives the command's findings and release hash, and a zip that verifies", async (page) => {
  for (const example of EXAMPLES) {
    const [mod, out] = [path.join(root, "examples", example), newFolder()];
    await page.click(`[data-example="${example}"]`);
    await says(page, "#about", "For ");
    assert.deepEqual(await findingsOf(page), findingsOfCommand(mod));
    await tab(page, "Release");
    const [zip, manifest, pack] = [await download(page, "Zip for players", out), await download(page, "Manifest", out), await download(page, /^Pack$/, out)];
    for (const file of [zip, pack]) execFileSync(modpacker, ["verify", file, "--manifest", manifest, "--quiet"]);
    const { outputs } = JSON.parse(execFileSync(modpacker, ["pack", mod, "--out", path.join(out, "dist"), "--format", "json"]));
    assert.deepEqual([path.basename(zip), JSON.parse(fs.readFileSync(manifest)).hash], [path.basename(outputs.zip), outputs.hash]);
    await press(page, "Open another mod");
  }
});

inPage("every case gives the command's findings", async (page) => {
  const cases = process.env.EXPORT_CASES ?? newFolder();
  if (!process.env.EXPORT_CASES) execFileSync("cargo", ["test", "--workspace", "--test", "e2e", "every_case"], { cwd: root, env: { ...process.env, EXPORT_CASES: cases } });
  const [ofPage, ofCommand] = [{}, {}];
  for (const name of fs.readdirSync(cases)) {
    await page.evaluate(() => document.getElementById("list").replaceChildren());
    await drop(page, fs.readdirSync(path.join(cases, name)).map((entry) => path.join(cases, name, entry)));
    await page.locator("#list > *, #problem:visible").first().waitFor();
    // Where loose files were dropped too, the page has put them all in a folder of its own.
    const hasLooseFiles = fs.readdirSync(path.join(cases, name), { withFileTypes: true }).some((entry) => entry.isFile());
    if (await page.isVisible("#mods")) await page.selectOption("#mods", hasLooseFiles ? "Mod/Mod" : "Mod");
    await idle(page);
    const [found, wanted] = [[...(await findingsOf(page)), ...(await page.locator("#problem:visible").allTextContents())], findingsOfCommand(path.join(cases, name, "Mod"))];
    if (found.join() !== wanted.join()) [ofPage[name], ofCommand[name]] = [found, wanted];
  }
  assert.ok(fs.readdirSync(cases).length > 300);
  assert.deepEqual(ofPage, ofCommand);
});

inPage("a dropped folder is checked on each save, gives no release while it has errors, and is never written to", async (page) => {
  const mod = copyOf("LanternFen");
  const names = fs.readdirSync(mod, { recursive: true });
  await drop(page, [mod]);
  await says(page, "#tally", "No findings");
  edit(mod, "monsters.txt", "fen_victory", "fen_vicory");
  await says(page, ".finding pre", /win_ev: +fen_vicory/);
  await tab(page, "Release");
  const saved = page.waitForEvent("download");
  await press(page, "Zip for players");
  assert.equal((await saved).suggestedFilename(), "LanternFen-1.0.0.zip");
  fs.renameSync(path.join(mod, "art/toad.png"), path.join(mod, "../toad.png"));
  await says(page, "#refused", "cannot be released");
  assert.equal(await page.isVisible("#downloads"), false);
  fs.renameSync(path.join(mod, "../toad.png"), path.join(mod, "art/toad.png"));
  await says(page, "#downloads", "Zip for players");
  assert.deepEqual(fs.readdirSync(mod, { recursive: true }).sort(), names.sort());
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

inBoth("a zip is opened, and compared with an older pack, manifest or zip", async (page) => {
  const [mod, out] = [copyOf("LanternFen"), newFolder()];
  const pack = () => JSON.parse(execFileSync(modpacker, ["pack", mod, "--out", fs.mkdtempSync(out), "--format", "json"])).outputs;
  const old = pack();
  edit(mod, "monsters.txt", /hp: +\d+/.exec(fs.readFileSync(path.join(mod, "monsters.txt"), "utf8"))[0], "hp: 987");
  await page.setInputFiles("#zip-input", pack().zip);
  await says(page, "#title", "LanternFen");
  const downloadedAgain = write(path.join(out, "LanternFen.manifest(1).json"), fs.readFileSync(old.manifest));
  for (const [older, words] of [[old.pack, "987"], [old.manifest, "monsters"], [downloadedAgain, "monsters"], [old.zip, "987"]]) {
    await page.evaluate(() => document.getElementById("changes").replaceChildren());
    await page.setInputFiles("#older-input", older);
    await says(page, "#changes textarea", words);
  }
  await press(page, "See each change");
  await page.waitForFunction(() => document.querySelector("iframe")?.contentDocument.body?.textContent.includes("987"));
  await page.setInputFiles("#older-input", write(path.join(out, "cut.pack"), fs.readFileSync(old.pack).subarray(0, 500)));
  await says(page, "#problem", "cut.pack");
});

inBoth("the report has its pages, pictures and songs", async (page) => {
  const click = async (selector) => (await inFrame(page, selector)).evaluate((element) => element.click());
  await page.click("[data-example=LanternFen]");
  await tab(page, "Report");
  await click("nav a[href='table-monsters.html']");
  await click(".records tbody th a");
  await inFrame(page, ".details dl");
  await click("nav a[href='paperdolls.html']");
  await page.waitForFunction(() => document.querySelector("iframe").contentDocument.querySelector("img[data-layer=head][src^='blob:']")?.naturalWidth > 8);
  await page.evaluate(() => history.back());
  await inFrame(page, ".details dl");
  await click("nav a[href='jukebox.html']");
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

inPage("an event is played by keyboard, stepped back, and replayed after an edit", async (page) => {
  const mod = copyOf("LanternFen");
  await drop(page, [mod]);
  await page.getByRole("tab", { name: "Findings" }).press("ArrowRight");
  await page.keyboard.press("ArrowRight");
  await says(page, "#start", "fen_opening");
  await page.selectOption("#start", "fen_opening");
  await says(page, "#speech", "Evening");
  await says(page, "#source .open", "message fen_greeting");
  await says(page, "#song", "fen_waltz");
  await page.waitForFunction(() => ["face", "background"].every((id) => document.getElementById(id).naturalWidth > 0));
  await page.locator("#choices button").press("Enter");
  await says(page, "#choices", "What does it pay?");
  await page.keyboard.press("Enter");
  await says(page, "#state", "fen_kindness1");
  await press(page, "Step back");
  await says(page, "#state", "fen_kindness0");
  await press(page, "What does it pay?");
  await says(page, "#speech", "Whatever floats by");
  edit(mod, "events/ferry.txt", "Whatever floats by", "Two coins");
  await says(page, "#speech", "Two coins");
  edit(mod, "events/ferry.txt", "ch_1 What does it pay?", "ch_1 No.\nch_2 Maybe.");
  edit(mod, "events/ferry.txt", "  addvar fen_kindness 1", "  addvar fen_kindness 1\n  box Pity.");
  await says(page, "#play-notice", "no longer fits");
});

inBoth("a scene is played with its actor, its backdrop and its tune", async (page) => {
  await page.click("[data-example=Teacup]");
  await tab(page, "Play");
  await says(page, "#start", "Granny");
  await page.selectOption("#start", "10");
  await press(page, "@eventActorClick1");
  await says(page, "#speech", "Granny Oolong: Come in");
  await says(page, "#song", "teatime.mid, in plain tones");
  await page.waitForFunction(() => ["face", "background"].every((id) => document.getElementById(id).naturalWidth > 0));
  await press(page, "Can I help?");
  await says(page, "#state", "token 1");
});

inPage("a scene is played as one of the mod's heroes", async (page) => {
  const mod = copyOf("Teacup");
  write(path.join(mod, "modpacker.toml"), "[heroes.regular]\ntokens = [7]\n");
  await drop(page, [mod]);
  await tab(page, "Play");
  await says(page, "#hero", "regular");
  await page.selectOption("#hero", "regular");
  await says(page, "#state", "token 7");
  await page.selectOption("#hero", "a new hero");
  await page.waitForFunction(() => !document.getElementById("state").textContent.includes("token 7"));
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
  await says(page, "#outside", "This mod needs ../art");
  await drop(page, [path.dirname(mod)]);
  await says(page, "#tally", "No findings");
  assert.equal(await page.isVisible("#outside"), false);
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
  await says(page, "#outside", "does not look like a mod");
  await drop(page, [copyOf("Teakettle")]);
  await says(page, "#tally", "No findings");
});

for (const [name, browser] of Object.entries(browsers)) {
  test(`the page's policy stops a request from the page and from a worker, in ${name}`, async () => {
    const page = await browser.newPage();
    await page.goto(address);
    requests.length = 0;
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
