// The manual's own examples, each with its package installed from `dist`, and real pages that draw from an atlas.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { inChromium } from "./browser.js";
import { packs } from "./packs.js";
import { cProgram, dotnetProject, generated, here, modpacker, npmProject, project, root, run, tool } from "./projects.js";

const page = fs.readFileSync(path.join(root, "docs/other-engines.md"), "utf8");
const example = (language) => page.split(`\`\`\`${language}\n`)[1].split("```")[0];

const game = project("PuddlePost", {});
const assets = path.join(game, "assets");
for (const folder of ["assets", "mods"]) fs.cpSync(path.join(root, "examples/PuddlePost", folder), path.join(game, folder), { recursive: true });
project("PuddlePost/assets", { "game.toml": fs.readFileSync(path.join(assets, "game.toml"), "utf8").replace("[atlases.icons]", "$&\njson = true") });
for (const mod of ["assets", "mods/Storm"]) run(game, modpacker, ["pack", mod, "--out", "dist"]);

const TOLD = /^Reed Gate comes from Storm\n.* gives \d+ coins, and is in atlases\/PuddlePost\/icons-1.png\n$/;

test("the manual's C#", () => {
  const built = dotnetProject("manual-csharp", { "Main.cs": example("csharp"), "Tables.cs": generated(assets, "cs") });
  assert.match(run(game, "dotnet", [path.join(built, "out/Game.dll")]), TOLD);
});

test("the manual's TypeScript", () => {
  const built = npmProject("manual-typescript", { "main.ts": example("ts"), "tables.ts": generated(assets, "ts") });
  assert.match(run(game, "node", [path.join(built, "main.js")]), TOLD);
});

test("the manual's C, also as C++", () => {
  assert.match(run(game, cProgram("manual-c", example("c")), []), /^Reed Gate leads to \w+\n/);
  assert.match(run(game, cProgram("manual-cpp", example("c"), { compiler: ["c++", "-x", "c++"] }), []), /^Reed Gate leads to/);
});

/** Waits until the page's canvas shows just what the 16 pixels from `left` of a picture do. */
async function expectToShow(page, picture, left = 0) {
  const bytes = [...fs.readFileSync(path.join(assets, "art", picture))];
  await page.locator("canvas").waitFor();
  const compare = async ([wanted, shown, left]) => {
    const pixels = async (bytes, left) => {
      const context = new OffscreenCanvas(16, 16).getContext("2d");
      context.drawImage(await createImageBitmap(new Blob([new Uint8Array(bytes)])), -left, 0);
      return context.getImageData(0, 0, 16, 16).data.join();
    };
    return (await pixels(wanted, left)) === (await pixels(shown, 0));
  };

  for (let tries = 0; tries < 100; tries++) {
    const shown = [...(await page.locator("canvas").screenshot({ omitBackground: true }))];
    if (await page.evaluate(compare, [bytes, shown, left])) return;
  }
  assert.fail(`the page does not show ${picture}`);
}

const HTML = '<!doctype html><body><script type="module" src="main.js"></script>';

test("the manual's PixiJS page, built with Vite, draws a frame from the pack", async () => {
  const site = npmProject("pixi", { "index.html": HTML, "main.js": example("js"), "none.ts": "" });
  fs.symlinkSync(path.join(here, "node_modules/pixi.js"), path.join(site, "node_modules/pixi.js"));
  run(site, tool("vite"), ["build", "--outDir", "site"]);
  await inChromium([path.join(site, "site"), game], (page) => expectToShow(page, "heron.png"));
});

const unpacked = path.join(project("unpacked", {}), "Pond");
run(packs, modpacker, ["unpack", "Pond.pack", "--out", unpacked]);
const libraries = path.join(here, "node_modules");

test("PixiJS finds a frame on any page of an atlas", async () => {
  const main = `import { Application, Assets, Sprite } from "./pixi.js/dist/pixi.mjs";
    const app = new Application();
    await Promise.all([app.init({ width: 16, height: 16, backgroundAlpha: 0 }), Assets.load("atlases/Pond/art-1.json")]);
    app.stage.addChild(Sprite.from("art/frog.png#2"));
    document.body.append(app.canvas);`;
  await inChromium([project("pixi-files", { "index.html": HTML, "main.js": main }), unpacked, libraries], (page) => expectToShow(page, "frog.png", 32));
});

test("so does Phaser", async () => {
  const main = `import { Game } from "./phaser/dist/phaser.esm.js";
    new Game({ width: 16, height: 16, transparent: true, pixelArt: true, scene: {
      preload() { this.load.multiatlas("art", "atlases/Pond/art.json", "atlases/Pond"); },
      create() { this.add.image(0, 0, "art", "art/frog.png#2").setOrigin(0); },
    } });`;
  await inChromium([project("phaser", { "index.html": HTML, "main.js": main }), unpacked, libraries], (page) => expectToShow(page, "frog.png", 32));
});
