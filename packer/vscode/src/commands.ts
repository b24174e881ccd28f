// What the commands do.
import * as path from "node:path";
import * as vscode from "vscode";
import { addFile } from "./adding";
import { chooseMod, folderOf, type Mod } from "./mods";
import { findProgram } from "./program";
import { Reports } from "./reports";
import type { Server } from "./server";
import { runTask } from "./task";
import { addTomlSchemas } from "./toml-schemas";

const REPORT_FOLDER = "dist/report";

export function registerCommands(server: Server, extensionFolder: string): vscode.Disposable {
  const reports = new Reports();
  const run = (folder: string, ...args: [string, ...string[]]) => runTask(findProgram(extensionFolder), folder, args);

  /** A code lens gives the mod's URI, and the command palette none. */
  async function folderFor(modUri?: string): Promise<string | undefined> {
    if (modUri !== undefined) return vscode.Uri.parse(modUri).fsPath;
    const mod = await chooseMod(await server.foundMods());
    return mod && folderOf(mod);
  }

  async function check() {
    const folder = await folderFor();
    if (folder) await run(folder, "check");
  }

  async function pack() {
    const mod = await chooseMod(await server.foundMods());
    if (!mod) return;
    const from = folderToPackFrom(mod);
    await run(from, "pack", "--", path.relative(from, folderOf(mod)) || ".");
  }

  async function report() {
    const folder = await folderFor();
    if (!folder) return;
    const status = await run(folder, "report", "--out", REPORT_FOLDER);
    if (status === 0) await reports.open(path.join(folder, REPORT_FOLDER));
  }

  async function play(modUri?: string, id?: string, hero?: string) {
    const folder = await folderFor(modUri);
    if (!folder) return;
    const start = id ?? (await vscode.window.showInputBox({ prompt: "An event's id, or a scene's number" }));
    // After `--`, an id that starts with a dash is no flag.
    if (start) await run(folder, "play", ...(hero === undefined ? [] : [`--hero=${hero}`]), "--", start);
  }

  async function translate(modUri?: string, language?: string) {
    const folder = await folderFor(modUri);
    if (!folder) return;
    const code = language ?? (await vscode.window.showInputBox({ prompt: "A language's code, such as de or pt-BR" }));
    if (code) await run(folder, "translate", "--", code);
  }

  return vscode.Disposable.from(
    reports,
    register("modpacker.check", check),
    register("modpacker.pack", pack),
    register("modpacker.report", report),
    register("modpacker.play", play),
    register("modpacker.translate", translate),
    register("modpacker.add", (file?: vscode.Uri) => addFile(server, file)),
    register("modpacker.restart", () => server.restart()),
    register("modpacker.addTomlSchemas", () => addTomlSchemas(extensionFolder)),
  );
}

/**
 * The release goes into `dist` there. Mods look for their game's pack in the folders above them, so that of a game goes
 * beside its data, unless that would be outside the workspace.
 */
function folderToPackFrom(mod: Mod): string {
  const parent = path.dirname(folderOf(mod));
  return mod.isGame && vscode.workspace.getWorkspaceFolder(vscode.Uri.file(parent)) ? parent : folderOf(mod);
}

function register(name: string, action: (...args: never[]) => Promise<void>): vscode.Disposable {
  return vscode.commands.registerCommand(name, (...args: never[]) => action(...args).catch(showFailure));
}

export function showFailure(error: unknown): void {
  void vscode.window.showErrorMessage(error instanceof Error ? error.message : String(error));
}
