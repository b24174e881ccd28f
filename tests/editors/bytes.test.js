// No command of the extension damages a file: real VS Code works on awkward files, and their bytes are compared.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, before, describe, test } from "node:test";
import { buildExtension, startVsCode } from "./code-server.js";
import { copyOfExample, emptyFolder, modpacker } from "./scratch.js";
import { until } from "./window.js";

const GAME = `[tables.bugs]
files = "bugs.csv"
id = "id"
[tables.bugs.fields]
id = { type = "text" }
[tables.frogs]
files = "frogs/*.csv"
[tables.frogs.fields]
name = { type = "text" }
eats = { type = "ref", to = "bugs" }
`;

const FILES = {
  "modpacker.toml": "",
  "game.toml": GAME,
  "bugs.csv": "id\nfly\nmoth\n",
  "frogs/ansi.csv": Buffer.from("name,eats\r\nKröte,fly\r\nmarées,moth\r\n", "latin1"),
  "frogs/utf8.csv": "name,eats\nKröte,fly  \nking,moth",
  "frogs/utf16.csv": Buffer.from("\ufeffname,eats\r\nKröte,fly\r\n", "utf16le"),
  "frogs/python.csv": "name,eats\r\r\ntoad,fly\r\r\nking,moth\r\r\n",
  "frogs/mixed.csv": "name,eats\r\ntoad,fly\nking,moth\r\n",
};

function pond(settings = {}) {
  const mod = path.join(emptyFolder(), "Pond");
  for (const [file, content] of Object.entries({ ...FILES, ".vscode/settings.json": JSON.stringify(settings) })) {
    fs.mkdirSync(path.dirname(path.join(mod, file)), { recursive: true });
    fs.writeFileSync(path.join(mod, file), content);
  }
  return mod;
}

function bytesOf(mod) {
  return Object.keys(FILES).map((file) => [file, fs.readFileSync(path.join(mod, file), "latin1")]);
}

describe("VS Code and the bytes of files", () => {
  let vscode;
  before(async () => (vscode = await startVsCode(buildExtension())));
  after(() => vscode?.stop());

  async function open(context, mod, file) {
    const window = await vscode.open(mod);
    context.after(() => window.page.close());
    await window.statusSays(/Pond/);
    await window.openFile(file);
    return window;
  }

  for (const settings of [{}, { "files.encoding": "windows1252", "files.insertFinalNewline": true }]) {
    test(`F2 changes the same bytes as the command, with the settings ${JSON.stringify(settings)}`, async (context) => {
      const byCommand = pond();
      fs.writeFileSync(path.join(byCommand, "bugs.csv"), "id\nfly\nmoth\nant\n");
      execFileSync(modpacker, ["rename", "bugs", "fly", "gnat", byCommand], { stdio: "ignore" });

      const mod = pond(settings);
      const window = await open(context, mod, "bugs.csv");
      await window.goTo(4);
      await window.page.keyboard.insertText("ant\n");
      await window.shown(".view-line", /^ant$/);
      await window.goTo(2, 2);
      await window.press("F2");
      await window.page.locator(".rename-box input:focus").fill("gnat");
      await window.press("Enter");

      await window.shown(".view-line", "gnat");
      await until(() => !fs.existsSync(path.join(mod, ".modpacker-change")));
      await window.statusSays(/0 errors/);
      assert.equal(await window.page.locator(".tab.dirty").count(), 0);
      assert.deepEqual(bytesOf(mod), bytesOf(byCommand));
    });
  }

  for (const [file, why] of [["ansi.csv", "destroy the letters"], ["python.csv", "carriage returns"]]) {
    test(`a command does not save ${file}`, async (context) => {
      const mod = pond();
      const window = await open(context, mod, `frogs/${file}`);
      await window.goTo(2);
      await window.type("Big ");
      await window.run("modpacker: Check the Mod");
      await window.shown(".notification-toast", new RegExp(`${file} was not saved.*${why}`));
      assert.deepEqual(bytesOf(mod), bytesOf(pond()));
    });
  }

  test("a picture's menu adds the same bytes as the command", async (context) => {
    const [mod, byCommand] = [copyOfExample("LanternFen"), copyOfExample("LanternFen")];
    const resources = (folder) => fs.readFileSync(path.join(folder, "resources.txt"), "latin1");
    for (const folder of [mod, byCommand]) {
      fs.copyFileSync(path.join(folder, "art/toad.png"), path.join(folder, "eel.png"));
      fs.writeFileSync(path.join(folder, "resources.txt"), resources(folder).replaceAll("\n", "\r\n"), "latin1");
    }
    execFileSync(modpacker, ["add", "sprite", "eel.png", byCommand], { stdio: "ignore" });

    const window = await vscode.open(mod);
    context.after(() => window.page.close());
    await window.statusSays(/LanternFen/);
    await (await window.shown(".explorer-folders-view .monaco-list-row", "eel.png")).click({ button: "right" });
    await (await window.shown(".action-menu-item", "Add This File to the Mod")).hover();
    await window.press("Enter");
    await window.pick("Add a sprite");
    await window.shown(".tab.dirty", "resources.txt");
    await window.run("File: Save All Files");
    await until(() => resources(mod) === resources(byCommand));
  });
});
