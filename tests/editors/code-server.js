// Real VS Code with the extension installed: code-server on the loopback address, shown in Chromium.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { chromium } from "playwright-core";
import { emptyFolder, isolatedEnvironment, modpacker, root } from "./scratch.js";
import { until, Window } from "./window.js";

const SETTINGS = {
  "chat.disableAIFeatures": true,
  "extensions.autoCheckUpdates": false,
  "files.autoSave": "off",
  "git.enabled": false,
  // The terminal's text can be read only where it is not drawn on a canvas.
  "terminal.integrated.gpuAcceleration": "off",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

/** Builds the .vsix around the program under test, as `cargo xtask dist` does. */
export function buildExtension() {
  const vsix = path.join(emptyFolder(), "modpacker.vsix");
  execFileSync("npm", ["run", "vsix", "--", modpacker, vsix], { cwd: path.join(root, "packer/vscode"), encoding: "utf8" });
  return vsix;
}

/**
 * Installs `vsix` into a fresh VS Code, and starts that. It trusts every folder, unless `trusting` is false.
 * `neighbour` is the package.json of another extension, one without code.
 */
export async function startVsCode(vsix, { trusting = true, settings = {}, neighbour } = {}) {
  const [data, extensions] = [emptyFolder(), emptyFolder()];
  fs.mkdirSync(path.join(data, "User"));
  const settingsFile = path.join(data, "User/settings.json");
  fs.writeFileSync(settingsFile, JSON.stringify({ ...SETTINGS, ...settings }));
  // In a remote window, settings of machine scope have a file of their own.
  fs.mkdirSync(path.join(data, "Machine"));
  const setProgram = (program) => {
    fs.writeFileSync(path.join(data, "Machine/settings.json"), JSON.stringify({ "modpacker.path": program }));
  };
  setProgram("");
  if (neighbour) {
    fs.mkdirSync(path.join(extensions, neighbour.name));
    fs.writeFileSync(path.join(extensions, neighbour.name, "package.json"), JSON.stringify(neighbour));
  }
  // With an empty gallery, it asks no marketplace about anything.
  const env = { ...isolatedEnvironment(), EXTENSIONS_GALLERY: "{}" };
  const folders = ["--user-data-dir", data, "--extensions-dir", extensions];
  execFileSync("code-server", [...folders, "--install-extension", vsix], { env });

  const onPath = (process.env.PATH ?? "").split(path.delimiter).map((folder) => path.join(folder, "chromium"));
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? onPath.find(fs.existsSync),
    args: ["--disable-background-networking", "--disable-component-update"],
  });

  const flags = ["--auth", "none", "--bind-addr", "127.0.0.1:0", "--disable-telemetry", "--disable-update-check"];
  if (trusting) flags.push("--disable-workspace-trust");
  // In a process group of its own, so that what it starts can be ended with it.
  const server = spawn("code-server", [...folders, ...flags], { env, detached: true });
  const closed = once(server, "close");
  const kill = () => process.kill(-server.pid, "SIGKILL");
  process.prependListener("exit", kill);
  const address = await addressOf(server);

  return {
    extensions,
    setProgram,
    /** Waits for settings that pass the test. VS Code empties the file before it writes it again. */
    async settingsWhere(test) {
      let text;
      await until(() => {
        text = fs.readFileSync(settingsFile, "utf8");
        return text.trimEnd().endsWith("}") && test(text);
      });
      return JSON.parse(text);
    },
    async open(folder) {
      const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
      return Window.open(page, `${address}?folder=${encodeURIComponent(folder)}`);
    },
    async stop() {
      await browser.close();
      process.off("exit", kill);
      kill();
      await closed;
    },
  };
}

function addressOf(server) {
  return new Promise((resolve, reject) => {
    let log = "";
    const read = (chunk) => {
      log += chunk;
      const address = /listening on (http:\S+\/)/.exec(log)?.[1];
      if (address) resolve(address);
    };
    server.stdout.on("data", read);
    server.stderr.on("data", read);
    server.on("exit", () => reject(new Error(`code-server ended:\n${log}`)));
  });
}
