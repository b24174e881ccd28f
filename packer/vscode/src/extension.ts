// What VS Code calls. All knowledge of games is in the server.
import * as vscode from "vscode";
import { registerCommands, showFailure } from "./commands";
import { PATH_SETTING } from "./program";
import { Server } from "./server";
import { showStatus } from "./status";
import { updateTomlSchemas } from "./toml-schemas";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const server = new Server(context.extensionPath);
  running = server;
  context.subscriptions.push(
    showStatus(server),
    registerCommands(server, context.extensionPath),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(PATH_SETTING)) server.restart().catch(showFailure);
    }),
  );
  server.restart().catch(showFailure);
  updateTomlSchemas(context.extensionPath).catch(showFailure);
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
