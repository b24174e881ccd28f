// Runs neovim.lua in headless Neovim, set up with the lines that the manual gives.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { before, describe, test } from "node:test";
import { copyOfExample, emptyFolder, isolatedEnvironment, modpacker, root } from "./scratch.js";

describe("Neovim", () => {
  let mod;
  let seen;

  before(() => {
    const manual = fs.readFileSync(path.join(root, "docs/editor.md"), "utf8");
    const init = path.join(emptyFolder(), "init.lua");
    fs.writeFileSync(init, /^```lua\n(.*?)^```/ms.exec(manual)[1]);
    const bin = emptyFolder();
    fs.symlinkSync(modpacker, path.join(bin, "modpacker"));
    const outsider = path.join(emptyFolder(), "shopping.txt");
    fs.writeFileSync(outsider, "milk\n");
    mod = copyOfExample("LanternFen");

    const script = path.join(import.meta.dirname, "neovim.lua");
    const output = execFileSync("nvim", ["--headless", "-n", "-u", init, "-l", script, outsider], {
      cwd: mod,
      env: { ...isolatedEnvironment(), PATH: bin + path.delimiter + process.env.PATH },
      encoding: "utf8",
      timeout: 300_000,
    });
    seen = JSON.parse(output);
  });

  test("marks a mistake in unsaved text, until it is undone", () => {
    assert.equal(seen.findings.length, 1);
    const [{ code, source, message, text }] = seen.findings;
    assert.deepEqual({ code, source, text }, { code: "unknown-id", source: "modpacker", text: "fen_vicory" });
    assert.match(message, /fen_vicory/);
    assert.deepEqual(seen.findings_after_undo, []);
  });

  test("goes to a definition in another file", () => {
    assert.deepEqual(seen.definition, { file: path.join(mod, "events/toad.txt"), line: "id: fen_victory" });
  });

  test("shows a record's name in a hover", () => {
    assert.match(seen.hover, /Bog Toad/);
  });

  test("completes ids of the right kind", () => {
    assert.ok(seen.completions.includes("fen_victory"), seen.completions.join());
    assert.ok(!seen.completions.includes("bog_toad"), seen.completions.join());
  });

  test("starts no server for a text file outside a mod", () => {
    assert.equal(seen.clients_outside, 0);
  });
});
