// Installs the .vsix into real VS Code, and works in copies of the examples.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, before, describe, test } from "node:test";
import { buildExtension, startVsCode } from "./code-server.js";
import { copyOfExample, emptyFolder, modpacker } from "./scratch.js";
import { PATIENCE_MS, until } from "./window.js";

const vsix = buildExtension();

/** Opens `folder` in a window that closes with the test. */
async function open(context, vscode, folder) {
  const window = await vscode.open(folder);
  context.after(() => window.page.close());
  return window;
}

/** Puts the cursor at the end of the first line of `file` that holds `text`. */
async function goToEndOf(window, mod, file, text) {
  const lines = fs.readFileSync(path.join(mod, file), "utf8").split("\n");
  await window.openFile(file);
  await window.goTo(lines.findIndex((line) => line.includes(text)) + 1);
  await window.press("End");
}

/** A mod whose settings name a program of its own, which leaves `trace` if it runs. */
function modThatNamesAProgram() {
  const mod = copyOfExample("LanternFen");
  const trace = path.join(emptyFolder(), "ran");
  const program = path.join(mod, "modpacker");
  fs.writeFileSync(program, `#!/bin/sh\ntouch '${trace}'\n`, { mode: 0o755 });
  fs.mkdirSync(path.join(mod, ".vscode"));
  fs.writeFileSync(path.join(mod, ".vscode/settings.json"), JSON.stringify({ "modpacker.path": program }));
  return { mod, trace };
}

describe("VS Code", () => {
  let vscode;
  before(async () => (vscode = await startVsCode(vsix)));
  after(() => vscode?.stop());

  test("the extension has the program's version, and the schema of a manifest", () => {
    const name = fs.readdirSync(vscode.extensions).find((it) => it.startsWith("modpacker.modpacker-"));
    const read = (file) => JSON.parse(fs.readFileSync(path.join(vscode.extensions, name, file), "utf8"));
    const { version, contributes } = read("package.json");
    assert.equal(`modpacker ${version}\n`, execFileSync(modpacker, ["--version"], { encoding: "utf8" }));
    assert.ok(read(contributes.jsonValidation[0].url).properties.files);
  });

  test("a typed mistake is marked and counted, and its quick fix removes it", async (context) => {
    const mod = copyOfExample("LanternFen");
    const window = await open(context, vscode, mod);
    await window.statusSays(/LanternFen.*0 errors, 0 warnings/);
    await goToEndOf(window, mod, "monsters.txt", "fen_victory");
    assert.equal(await window.marks.count(), 0);

    await window.type("y");
    await window.marks.waitFor();
    await window.statusSays(/1 error|1 warning/);

    await window.press("Escape", "Control+.");
    await window.shown(".action-widget .monaco-list-row.focused", "fen_victory");
    await window.press("Enter");
    await window.marks.waitFor({ state: "detached" });
    await window.statusSays(/0 errors, 0 warnings/);
    assert.match(await window.editor.innerText(), /fen_victory\b/);
  });

  test("plain text gets colours, inlay hints and completion", async (context) => {
    const mod = copyOfExample("Teacup");
    const window = await open(context, vscode, mod);
    await goToEndOf(window, mod, "story/teahouse.txt", "HOST_GIVE T1");
    // Plain text has the class mtk1.
    await window.shown(".view-line span[class^=mtk]:not(.mtk1)", /^HOST_GIVE$/);
    await window.shown(".view-line", /OFFER.*Warm\sScone/);
    await window.press("Enter");
    // VS Code asks nothing about a word that is typed while it waits for the list of the word before.
    await window.type("GIVE");
    await window.shown(".suggest-widget .monaco-list-row", "HOST_GIVE");
    await window.type(" ");
    await window.page.locator(".suggest-widget").waitFor({ state: "hidden" });
    await window.type("I1");
    await window.shown(".suggest-widget .monaco-list-row", "Silver Spoon");
    await window.shown(".statusbar", "Plain Text");

    // A row's hints are longer than VS Code shows by default.
    await window.press("Escape");
    await window.openFile("tables/items.txt");
    await window.shown(".view-line", /description:\s*"Jam\sfirst/);
  });

  test("Play from here saves the text, and plays it in a terminal", async (context) => {
    const mod = copyOfExample("LanternFen");
    const window = await open(context, vscode, mod);
    await goToEndOf(window, mod, "events/toad.txt", "The toad glows");
    await window.type(" It winks.");
    await window.press("Escape");
    const lens = await window.shown(".codelens-decoration a", "Play from here");
    await lens.click();
    await window.terminalShows(/It\swinks\..*Wrestle\sit/);

    // The first play still waits for an answer.
    await goToEndOf(window, mod, "events/toad.txt", "The toad glows");
    await window.type(" Twice.");
    await window.press("Escape");
    await lens.click();
    await window.terminalShows(/Twice\..*Wrestle\sit/);
    await window.type("2\n");
    await window.terminalShows(/win.*lose/);
  });

  test("each hero of the config has a lens", async (context) => {
    const mod = copyOfExample("LanternFen");
    fs.appendFileSync(path.join(mod, "modpacker.toml"), '\n[heroes.hoarder]\nitems = ["old_boot"]\n');
    const window = await open(context, vscode, mod);
    await goToEndOf(window, mod, "events/toad.txt", "The toad glows");
    await (await window.shown(".codelens-decoration a", "as hoarder")).click();
    await window.terminalShows(/hero\shas\sitem\sold_boot/);
  });

  test("an id reaches the program as text", async (context) => {
    const window = await open(context, vscode, copyOfExample("Teacup"));
    await window.statusSays(/Teacup/);
    const play = async (id) => {
      await window.run("modpacker: Play an Event or a Scene");
      await window.shown(".quick-input-message", "An event's id");
      await window.type(`${id}\n`);
    };
    await play("--help;$HOME");
    await window.terminalShows("`--help;$HOME`");
    await play("${userHome}");
    await window.shown(".notification-toast", "cannot pass on");
  });

  test("among several mods, a command asks, or takes that of the active file", async (context) => {
    const folder = emptyFolder();
    const teacup = copyOfExample("Teacup", path.join(folder, "drafts/Teacup"));
    const fen = copyOfExample("LanternFen", path.join(folder, "LanternFen"));
    const window = await open(context, vscode, folder);
    await window.shown(".statusbar", "2 mods");

    await window.run("modpacker: Pack the Mod");
    await window.pick("Teacup");
    await window.terminalShows(/Packed\sTeacup/);
    assert.ok(fs.existsSync(path.join(teacup, "dist/Teacup-1.0.zip")));

    await window.openFile("LanternFen/jobs.txt");
    await window.run("modpacker: Pack the Mod");
    await window.terminalShows(/Packed\sLanternFen/);
    assert.ok(fs.existsSync(path.join(fen, "dist")));
  });

  test("the report opens from a remote window, whatever its path, and only by its own address", async (context) => {
    const mod = copyOfExample("LanternFen", path.join(emptyFolder(), "Kröte 水"));
    const window = await open(context, vscode, mod);
    await window.statusSays(/0 errors/);
    const opened = window.page.context().waitForEvent("page", { timeout: PATIENCE_MS });
    await window.run("modpacker: Open the Report");

    const report = await opened;
    context.after(() => report.close());
    report.setDefaultTimeout(PATIENCE_MS);
    await report.getByRole("link", { name: /^monsters/i }).first().click();
    // The page's script draws the table.
    await report.getByText("Bog Toad").first().waitFor();

    const status = async (address) => (await report.request.get(new URL(address, report.url()).href)).status();
    assert.equal(await status("index.html"), 200);
    assert.equal(await status("../guess/index.html"), 404);
    assert.notEqual(await status("..%2F..%2Fmonsters.txt"), 200);
  });

  test("a game is packed where its mods find it, and its JSON may have comments", async (context) => {
    const folder = emptyFolder();
    for (const part of ["assets", "mods"]) copyOfExample(`PuddlePost/${part}`, path.join(folder, part));
    const window = await open(context, vscode, folder);
    await window.statusSays(/Storm[^\n]*1 error/);

    await window.openFile("assets/data/gear.json");
    await window.shown(".statusbar", "JSON Table");
    await window.run("modpacker: Pack the Mod");
    await window.terminalShows(/Packed\sPuddlePost/);
    await window.openFile("mods/Storm/data/hazards.toml");
    await window.statusSays(/^Storm.*0 errors/);
    await window.page.getByLabel("No Problems").first().waitFor();
  });

  test("a lens updates a translation, and a terminal finds the program", async (context) => {
    const mod = copyOfExample("PuddlePost/assets", path.join(emptyFolder(), "assets"));
    fs.appendFileSync(path.join(mod, "data/stops.csv"), "weir,The Weir,,,,\n");
    const window = await open(context, vscode, mod);
    await window.openFile("lang/de.po");
    await (await window.shown(".codelens-decoration a", "Update this file")).click();
    await until(() => fs.readFileSync(path.join(mod, "lang/de.po"), "utf8").includes("The Weir"));

    await window.run("Terminal: Create New Terminal");
    await window.terminalShows(/[$#]\s*$/);
    await window.type("modpacker --version\n");
    await window.terminalShows(/modpacker\s\d+\.\d+/);
  });

  test("a command wakes it in a mod that has no marker", async (context) => {
    const mod = copyOfExample("LanternFen");
    fs.rmSync(path.join(mod, "modpacker.toml"));
    const window = await open(context, vscode, mod);
    await window.openFile("monsters.txt");
    await window.run("modpacker: Check the Mod");
    await window.terminalShows(/Checked.*Heartwood/);
    await window.statusSays(/0 errors/);
  });

  test("it does not wake in a folder that is no mod", async (context) => {
    const folder = emptyFolder();
    fs.writeFileSync(path.join(folder, "shopping.txt"), "milk\n");
    const window = await open(context, vscode, folder);
    await window.openFile("shopping.txt");
    await window.run("Developer: Show Running Extensions");
    // This one wakes last, after the search for every other extension's markers.
    await window.shown(".runtime-extensions-editor", "Merge Conflict");
    assert.doesNotMatch(await window.page.locator(".runtime-extensions-editor").innerText(), /modpacker/);
    assert.equal(await window.status.count(), 0);
  });

  test("a trusted workspace cannot name the program", async (context) => {
    const { mod, trace } = modThatNamesAProgram();
    const window = await open(context, vscode, mod);
    await window.statusSays(/LanternFen/);
    assert.ok(!fs.existsSync(trace));
  });
});

test("an untrusted workspace is checked, and cannot name the program", async (context) => {
  const vscode = await startVsCode(vsix, { trusting: false, settings: { "security.workspace.trust.startupPrompt": "never" } });
  context.after(() => vscode.stop());
  const { mod, trace } = modThatNamesAProgram();
  const window = await vscode.open(mod);
  await window.shown(".statusbar", "Restricted Mode");
  await window.statusSays(/LanternFen/);
  assert.ok(!fs.existsSync(trace));
});

test("the user's setting names another program, but only by its absolute path", async (context) => {
  const vscode = await startVsCode(vsix);
  context.after(() => vscode.stop());
  vscode.setProgram("./modpacker");
  const { mod, trace } = modThatNamesAProgram();
  const window = await vscode.open(mod);
  await window.shown(".notification-toast", "must be an absolute path");
  assert.ok(!fs.existsSync(trace));

  const chosen = path.join(emptyFolder(), "modpacker");
  fs.writeFileSync(chosen, `#!/bin/sh\ntouch "$0.ran"\nexec '${modpacker}' "$@"\n`, { mode: 0o755 });
  vscode.setProgram(chosen);
  await window.statusSays(/LanternFen/);
  assert.ok(fs.existsSync(`${chosen}.ran`));
});

test("the TOML schemas join the user's own, in place of an older version's", async (context) => {
  const setting = "evenBetterToml.schema.associations";
  // The real extension is only in marketplaces. This stands in for it, with its id and its setting.
  const neighbour = {
    publisher: "tamasfe",
    name: "even-better-toml",
    version: "1.0.0",
    engines: { vscode: "^1.91.0" },
    contributes: { configuration: { properties: { [setting]: { type: "object", scope: "resource" } } } },
  };
  const earlier = { mine: "file:///mine.json", "/game\\.toml$": "file:///modpacker.modpacker-0.0.1/schemas/game.schema.json" };
  const vscode = await startVsCode(vsix, { neighbour, settings: { [setting]: earlier } });
  context.after(() => vscode.stop());
  const window = await vscode.open(copyOfExample("LanternFen"));
  const schemaOf = (file, settings) => {
    const [, url] = Object.entries(settings[setting]).find(([files]) => new RegExp(files).test(file));
    return JSON.parse(fs.readFileSync(new URL(url), "utf8"));
  };

  await window.statusSays(/LanternFen/);
  const updated = await vscode.settingsWhere((text) => !text.includes("modpacker-0.0.1"));
  assert.ok(schemaOf("file:///Bog/game.toml", updated).definitions.atlas);

  await window.run("modpacker: Add the Schemas to Even Better TOML");
  await window.shown(".notification-toast", "now knows");
  const added = await vscode.settingsWhere((text) => text.includes("modpacker.schema.json"));
  assert.ok(schemaOf("file:///Bog/modpacker.toml", added).properties.depends);
  assert.equal(added[setting].mine, earlier.mine);
});
