// The item in the status bar.
import * as vscode from "vscode";
import { activeMod, type Mod } from "./mods";
import type { Server } from "./server";

/** Shows the findings of the active file's mod, or else of all mods. Without a mod it is hidden. */
export function showStatus(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left);
  item.name = "modpacker";
  item.command = "workbench.actions.view.problems";

  const update = () => {
    const active = activeMod(server.status.mods);
    const mods = active ? [active] : server.status.mods;
    const [first] = mods;
    if (!first) {
      item.hide();
      return;
    }
    const title = mods.length === 1 ? first.name : `${mods.length} mods`;
    const errors = mods.reduce((sum, mod) => sum + mod.errors, 0);
    const warnings = mods.reduce((sum, mod) => sum + mod.warnings, 0);
    const counts = errors + warnings === 0 ? "$(check)" : `$(error) ${errors} $(warning) ${warnings}`;
    const description = mods.map(describe).join("\n");
    item.text = `$(package) ${title} ${counts}`;
    item.tooltip = description;
    item.accessibilityInformation = { label: description, role: "button" };
    item.show();
  };
  return vscode.Disposable.from(item, server.onStatusChanged(update), vscode.window.onDidChangeActiveTextEditor(update));
}

function describe(mod: Mod): string {
  const counts = [plural(mod.errors, "error"), plural(mod.warnings, "warning"), plural(mod.notes, "note")];
  const languages = Object.entries(mod.languages).map(([code, percent]) => `; ${code} ${percent}% translated`);
  return `${mod.name} (${mod.game ?? "unknown game"}): ${counts.join(", ")}${languages.join("")}`;
}

function plural(count: number, noun: string): string {
  return count === 1 ? `1 ${noun}` : `${count} ${noun}s`;
}
