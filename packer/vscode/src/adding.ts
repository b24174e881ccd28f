// A picture or a sound has no text for a quick fix to stand on, so a command offers those of its file.
import * as path from "node:path";
import * as vscode from "vscode";
import type { Server } from "./server";

/** The explorer's menu gives the file. For the command palette, it is that of the active tab. */
export async function addFile(server: Server, clicked?: vscode.Uri): Promise<void> {
  const shown = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  const file = clicked ?? (shown instanceof vscode.TabInputCustom ? shown.uri : undefined);
  if (!file) {
    throw new Error("Open a picture or a sound first.");
  }

  const fixes = await server.fixesFor(file);
  if (fixes.length === 0) {
    throw new Error(`The editor has nothing to add for ${path.basename(file.fsPath)}. \`modpacker add\` in a terminal does it, or says why not.`);
  }
  const choice = await vscode.window.showQuickPick(fixes, { placeHolder: "What should it become?" });
  if (choice) await vscode.workspace.applyEdit(choice.edit);
}
