// What the commands do.
import * as path from "node:path";
import * as vscode from "vscode";
import { addFile } from "./adding";
import { chooseFolder } from "./mods";
import { findProgram } from "./program";
import type { Server } from "./server";
import { runTask } from "./task";
import { addTomlSchemas } from "./toml-schemas";

const REPORT_FOLDER = "dist/report";

export function registerCommands(server: Server, extensionFolder: string): vscode.Disposable {
  const chooseMod = async () => chooseFolder(await server.foundMods());
  const run = (folder: string, ...args: [string, ...string[]]) => runTask(findProgram(extensionFolder), folder, args);

  async function runOnMod(subcommand: string) {
    const folder = await chooseMod();
    if (folder) await run(folder, subcommand);
  }

  async function report() {
    const folder = await chooseMod();
    if (!folder) return;
    const status = await run(folder, "report", "--out", REPORT_FOLDER);
    if (status === 0) await openReport(folder);
  }

  /** A code lens gives the arguments, and the command palette none. */
  async function play(modUri?: string, id?: string | number, hero?: string) {
    const folder = modUri === undefined ? await chooseMod() : vscode.Uri.parse(modUri).fsPath;
    if (!folder) return;
    const start = id?.toString() ?? (await vscode.window.showInputBox({ prompt: "An event's id, or a scene's number" }));
    // After `--`, an id that starts with a dash is no flag.
    if (start) await run(folder, "play", ...(hero === undefined ? [] : [`--hero=${hero}`]), "--", start);
  }

  return vscode.Disposable.from(
    register("modpacker.check", () => runOnMod("check")),
    register("modpacker.pack", () => runOnMod("pack")),
    register("modpacker.report", report),
    register("modpacker.play", play),
    register("modpacker.add", (file?: vscode.Uri) => addFile(server, file)),
    register("modpacker.restart", () => server.restart()),
    register("modpacker.addTomlSchemas", () => addTomlSchemas(extensionFolder)),
  );
}

async function openReport(folder: string): Promise<void> {
  const page = `${REPORT_FOLDER}/index.html`;
  // In a remote window, the browser is on another machine than the file.
  const isLocal = vscode.env.remoteName === undefined;
  const opened = isLocal && (await vscode.env.openExternal(vscode.Uri.file(path.join(folder, page))));
  if (!opened) {
    void vscode.window.showInformationMessage(`The report is in the mod's folder. Open ${page} in a browser.`);
  }
}

function register(name: string, action: (...args: never[]) => Promise<void>): vscode.Disposable {
  return vscode.commands.registerCommand(name, (...args: never[]) => action(...args).catch(showFailure));
}

export function showFailure(error: unknown): void {
  void vscode.window.showErrorMessage(error instanceof Error ? error.message : String(error));
}
