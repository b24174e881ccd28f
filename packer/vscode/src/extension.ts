// What VS Code calls. All knowledge of games is in the server.
import * as vscode from "vscode";
import { registerCommands, showFailure } from "./commands";
import { addProgramToPath, PATH_SETTING } from "./program";
import { switchRelaxedJson } from "./relaxed-json";
import { Server } from "./server";
import { showStatus } from "./status";
import { updateTomlSchemas } from "./toml-schemas";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const server = new Server(context.extensionPath);
  running = server;
  context.subscriptions.push(
    showStatus(server),
    switchRelaxedJson(server),
    registerCommands(server, context.extensionPath),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(PATH_SETTING)) server.restart().catch(showFailure);
    }),
  );
  server.restart().catch(showFailure);
  updateTomlSchemas(context.extensionPath).catch(showFailure);
  addProgramToPath(context);
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
