// Builds releases in the web page, and compares them with older ones.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { modpacker, root } from "./browsers.js";
import { drop, idle } from "./web-page.js";
import { COMMAND, copyOf, download, edit, findingsOf, findingsOfCommand, inBoth, inFrame, inPage, newFolder, pack, press, releaseHash, says, tab, write } from "./web-steps.js";

const EXAMPLES = ["LanternFen", "Teacup", "Teakettle", "MidnightPantry", "MarmaladeVaults", "PuddlePost/assets"];

const setHp = (mod, hp) => edit(mod, "monsters.txt", /hp: +\d+/.exec(fs.readFileSync(path.join(mod, "monsters.txt"), "utf8"))[0], `hp: ${hp}`);

inBoth("each example gives the command's findings and release hash, and a zip that verifies", async (page) => {
  for (const example of EXAMPLES) {
    const [mod, out] = [path.join(root, "examples", example), newFolder()];
    await page.click(`[data-example="${example}"]`);
    await says(page, "#about", "For ");
    assert.deepEqual(await findingsOf(page), findingsOfCommand(mod));
    await tab(page, "Release");
    const [zip, manifest, packFile] = [await download(page, "Zip for players", out), await download(page, "Manifest", out), await download(page, /^Pack$/, out)];
    for (const file of [zip, packFile]) execFileSync(modpacker, ["verify", file, "--manifest", manifest, "--quiet"]);
    const outputs = pack(mod);
    assert.deepEqual([path.basename(zip), JSON.parse(fs.readFileSync(manifest)).hash], [path.basename(outputs.zip), outputs.hash]);
    await press(page, "Open another mod");
  }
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

inBoth("a zip is opened, and compared with an older pack, manifest or zip", async (page) => {
  const [mod, out] = [copyOf("LanternFen"), newFolder()];
  const old = pack(mod);
  setHp(mod, 987);
  await page.setInputFiles("#zip-input", pack(mod).zip);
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

inPage("a folder that has gone gives no release until it is back", async (page) => {
  const mod = copyOf("LanternFen");
  await drop(page, [mod]);
  await says(page, "#watching", "Checked on each save");
  fs.renameSync(mod, `${mod}2`);
  await says(page, "#out-of-date", "Cannot read");
  await tab(page, "Release");
  await says(page, "#refused", "no release until");
  assert.deepEqual(await Promise.all(["#out-of-date", "#watching", "#downloads"].map((part) => page.isVisible(part))), [true, false, false]);

  fs.renameSync(`${mod}2`, mod);
  await says(page, "#downloads", "Zip for players");
  assert.deepEqual(await Promise.all(["#out-of-date", "#watching"].map((part) => page.isVisible(part))), [false, true]);
});

inPage("a release has what was saved just before it was asked for", async (page) => {
  // The page then never looks at the folder by itself.
  await page.evaluate(() => {
    const wait = setTimeout;
    window.setTimeout = (wake, pause) => (pause >= 500 ? 0 : wait(wake, pause));
  });
  const mod = copyOf("LanternFen");
  await drop(page, [mod]);
  await says(page, "#tally", "No findings");
  setHp(mod, 987);
  assert.equal(await releaseHash(page), pack(mod).hash);
});

inPage("the release of a folder says that symbolic links may be missing", async (page) => {
  const mod = copyOf("LanternFen");
  await drop(page, [mod]);
  await tab(page, "Release");
  await says(page, "#downloads", "symbolic links");
  assert.equal(await page.isVisible("#links"), true);

  await press(page, "Open another mod");
  await drop(page, [pack(mod).zip]);
  await tab(page, "Release");
  await says(page, "#downloads", "Zip for players");
  assert.equal(await page.isVisible("#links"), false);
});

inPage("nothing that is dropped on the release tab closes the mod, and an older release can be removed", async (page) => {
  const mod = copyOf("LanternFen");
  const [old, other] = [pack(mod), pack(copyOf("Teacup"))];
  setHp(mod, 987);
  await drop(page, [mod]);
  await tab(page, "Release");
  await drop(page, [old.zip]);
  await says(page, "#changes textarea", "987");

  const damaged = write(path.join(newFolder(), "cut.zip"), fs.readFileSync(old.zip).subarray(0, -30));
  for (const [refused, words] of [[damaged, "damaged"], [other.pack, "different games"], [other.zip, "does not look like a release of LanternFen"]]) {
    await drop(page, [refused]);
    await says(page, "#problem", words);
    await says(page, "#changes textarea", "987");
    assert.doesNotMatch(await page.textContent("#problem"), COMMAND);
    assert.equal(await page.textContent("#older-name"), "LanternFen-1.0.0");
  }
  await tab(page, "Report");
  await inFrame(page, "nav a[href='changes.html']");

  await tab(page, "Release");
  await press(page, "Remove it");
  await page.locator("#changes textarea").first().waitFor({ state: "detached" });
  await tab(page, "Report");
  await inFrame(page, "nav:not(:has(a[href='changes.html']))");
});

inPage("a damaged zip leaves the open mod as it is", async (page) => {
  const mod = copyOf("LanternFen");
  await drop(page, [mod]);
  await says(page, "#tally", "No findings");
  await drop(page, [write(path.join(newFolder(), "cut.zip"), fs.readFileSync(pack(mod).zip).subarray(0, -30))]);
  await says(page, "#problem", "damaged");

  edit(mod, "monsters.txt", "fen_victory", "fen_vicory");
  await says(page, ".finding", "fen_vicory");
});

inPage("a folder of outputs gives the mod's latest release that differs from it", async (page) => {
  const [mod, dist] = [copyOf("LanternFen"), path.join(newFolder(), "dist")];
  pack(copyOf("Teacup"), dist);
  execFileSync(modpacker, ["pack", mod, "--out", dist, "--release", "--quiet"]);
  setHp(mod, 987);
  edit(mod, "modpacker.toml", "1.0.0", "1.1.0");
  pack(mod, dist);

  await drop(page, [dist]);
  await says(page, "#problem", "Open the mod");
  await drop(page, [mod]);
  await says(page, "#title", "LanternFen 1.1.0");
  await idle(page);
  await drop(page, [dist]);
  await says(page, "#older", "LanternFen-1.0.0.pack");
  await says(page, "#changes textarea", "987");
});
