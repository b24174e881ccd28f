// The web page, for the maker of a game and for its modders.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { modpacker } from "./browsers.js";
import { drop } from "./web-page.js";
import { COMMAND, copyOf, download, edit, findingsOf, findingsOfCommand, inPage, newFolder, pack, press, releaseHash, says, tab, write } from "./web-steps.js";

function tables() {
  const folder = path.join(newFolder(), "Pond");
  write(path.join(folder, "frogs.csv"), "id,name,hp,eats\ntoad,Toad,40,fly\npeeper,Peeper,5,gnat\nbull,Bullfrog,90,moth\n");
  write(path.join(folder, "foods.json"), JSON.stringify(["fly", "gnat", "moth"].map((id, at) => ({ id, energy: at + 1 }))));
  return folder;
}

/** The folders of the example game, and of its two mods. */
function puddlePost() {
  const all = copyOf("PuddlePost");
  const [game, storm, whistler] = ["assets", "mods/Storm", "mods/Whistler"].map((folder) => path.join(all, folder));
  return { all, game, storm, whistler };
}

inPage("tables without a game file are checked and packed by a guess, until that is saved", async (page) => {
  const [folder, twin] = [tables(), tables()];
  for (const it of [folder, twin]) write(path.join(it, "old.xls"), "?");
  execFileSync(modpacker, ["new", twin, "--infer", "--quiet"], { stdio: "ignore" });

  await drop(page, [folder]);
  await says(page, "#guess", "not in your folder yet. It describes 2 tables, with 1 reference");
  await says(page, "#guess-remarks", "old.xls");
  assert.doesNotMatch(await page.innerText("#mod"), COMMAND);
  assert.equal(await releaseHash(page), pack(twin).hash);
  assert.deepEqual(fs.readdirSync(folder).sort(), ["foods.json", "frogs.csv", "old.xls"]);

  const saved = await download(page, "Save game.toml", folder);
  assert.equal(fs.readFileSync(saved, "utf8"), fs.readFileSync(path.join(twin, "game.toml"), "utf8"));
  await page.locator("#guess").waitFor({ state: "hidden" });
  await tab(page, "Findings");
  edit(folder, "frogs.csv", "40", "lots");
  await says(page, ".finding", "wrong-type");
});

inPage("loose tables are guessed at too, but never in the place of another game.toml", async (page) => {
  const folder = tables();
  await drop(page, [path.join(folder, "frogs.csv")]);
  await says(page, "#guess", "in one folder with the tables");

  write(path.join(folder, "game.toml"), "window_width = 800\n");
  await drop(page, [folder]);
  await says(page, "#guess-remarks", "rename that file");
  assert.equal(await page.isVisible("#save-guess"), false);
});

inPage("a game's older zip gives only what has changed, and one without tables asks for the pack", async (page) => {
  const folder = tables();
  execFileSync(modpacker, ["new", folder, "--infer", "--quiet"], { stdio: "ignore" });
  write(path.join(folder, "README.txt"), "Frogs.");
  const gameFile = fs.readFileSync(path.join(folder, "game.toml"), "utf8");

  for (const [shipsTables, part, words] of [[true, "#changes textarea", "987"], [false, "#changes", "give the release's pack"]]) {
    write(path.join(folder, "game.toml"), `ship_tables = ${shipsTables}\n${gameFile}`);
    const old = pack(folder);
    edit(folder, "frogs.csv", "40", "987");
    await drop(page, [folder]);
    await tab(page, "Release");
    await drop(page, [old.zip]);
    await says(page, part, words);
    assert.doesNotMatch(await page.textContent("#changes"), /Peeper|peeper/);

    await press(page, "Open another mod");
    edit(folder, "frogs.csv", "987", "40");
  }
});

inPage("a mod finds its game's pack, outputs or folder, dropped with it or after it", async (page) => {
  const { all, game, storm } = puddlePost();
  const outputs = pack(game, path.join(all, "dist"));
  const { hash } = pack(storm);

  for (const drops of [[[storm, outputs.pack]], [[storm, path.join(all, "dist")]], [[storm, game]], [[storm], [outputs.pack]], [[storm], [path.join(all, "dist")]]]) {
    await drop(page, drops[0]);
    if (drops[1]) {
      await says(page, "#missing", "This mod is for Puddle Post");
      assert.doesNotMatch(await page.innerText("#mod"), COMMAND);
      await drop(page, drops[1]);
    }
    await says(page, "#about", "For Puddle Post");
    if (await page.isVisible("#mods")) await page.selectOption("#mods", "Storm");
    await says(page, "#title", "Storm");
    assert.equal(await releaseHash(page), hash);
    await press(page, "Open another mod");
  }
});

inPage("a path out of a mod leads to the dropped thing of its name", async (page) => {
  const { all, game, storm } = puddlePost();
  const outputs = pack(game, path.join(all, "dist"));
  edit(storm, "modpacker.toml", "Puddle Post", "../../dist/PuddlePost-1.0.0.pack");
  await drop(page, [storm]);
  await says(page, "#missing", "This mod needs ../../dist/PuddlePost-1.0.0.pack");
  await drop(page, [pack(copyOf("Teacup")).pack]);
  await says(page, "#problem", "nothing that this mod needs");

  await press(page, "Open another mod");
  await drop(page, [storm, outputs.pack]);
  await says(page, "#about", "For Puddle Post");
  assert.deepEqual(await findingsOf(page), findingsOfCommand(storm));
});

inPage("the conflicts between dropped mods are found when that is asked for", async (page) => {
  const game = tables();
  execFileSync(modpacker, ["new", game, "--infer", "--quiet"], { stdio: "ignore" });
  const mods = [["Frost", 1], ["Storm", 2]].map(([name, hp]) => {
    write(path.join(game, "..", name, "frogs.csv"), `id,hp\ntoad,${hp}\n`);
    return path.dirname(write(path.join(game, "..", name, "modpacker.toml"), 'game = "Pond"\n'));
  });
  await drop(page, [game, ...mods]);
  await says(page, "#title", "Frost");
  await says(page, "#tally", "No findings");

  await page.check("#together");
  await says(page, ".finding", "mod-conflict");
  await page.uncheck("#together");
  await says(page, "#tally", "No findings");
});
