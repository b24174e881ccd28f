// The mods that the server has found, and which of them a command is meant for.
import * as path from "node:path";
import * as vscode from "vscode";

/** The notification `modpacker/status`. The server's status.rs says what each member means. */
export interface Status {
  mods: readonly Mod[];
  relaxedJson: readonly string[];
}

export interface Mod {
  uri: string;
  name: string;
  game: string | null;
  isGame: boolean;
  hasScripts: boolean;
  languages: Record<string, number>;
  errors: number;
  warnings: number;
  notes: number;
}

export function folderOf(mod: Mod): string {
  return vscode.Uri.parse(mod.uri).fsPath;
}

export function holds(folder: string, file: vscode.Uri): boolean {
  const relative = path.relative(folder, file.fsPath);
  return file.scheme === "file" && !path.isAbsolute(relative) && relative.split(path.sep)[0] !== "..";
}

/** The innermost mod that holds `file`. */
export function modOf(mods: readonly Mod[], file: vscode.Uri): Mod | undefined {
  const around = mods.filter((mod) => holds(folderOf(mod), file));
  return around.sort((a, b) => folderOf(b).length - folderOf(a).length)[0];
}

/** The mod of the file in the active editor. */
export function activeMod(mods: readonly Mod[]): Mod | undefined {
  const file = vscode.window.activeTextEditor?.document.uri;
  return file && modOf(mods, file);
}

/** The active file's mod, or the only one, or else the user's choice. */
export async function chooseMod(mods: readonly Mod[]): Promise<Mod | undefined> {
  if (mods.length === 0) {
    throw new Error("No mod was found. Open a mod's folder or one of its files, or add a modpacker.toml to it.");
  }
  const obvious = mods.length === 1 ? mods[0] : activeMod(mods);
  if (obvious) {
    return obvious;
  }
  const choices = mods.map((mod) => ({ label: mod.name, description: mod.game ?? "", detail: folderOf(mod), mod }));
  const choice = await vscode.window.showQuickPick(choices, { placeHolder: "Which mod?" });
  return choice?.mod;
}
