// Runs `modpacker lsp`, and keeps its latest status.
import * as vscode from "vscode";
import { CodeActionRequest, LanguageClient, State, type StaticFeature } from "vscode-languageclient/node";
import type { Mod, Status } from "./mods";
import { findProgram } from "./program";
import { renameOnDisk } from "./rename";

/** How long a command waits for a server that has just started to find a mod. */
const FIRST_MOD_WAIT_MS = 5000;

const NO_MODS: Status = { mods: [], relaxedJson: [] };

const askForStatus: StaticFeature = {
  fillClientCapabilities(capabilities) {
    capabilities.experimental = { modpackerStatus: true };
  },
  getState: () => ({ kind: "static" }),
  initialize: () => undefined,
  clear: () => undefined,
};

export class Server {
  status = NO_MODS;
  private readonly statusChanged = new vscode.EventEmitter<void>();
  readonly onStatusChanged = this.statusChanged.event;
  private readonly log = vscode.window.createOutputChannel("modpacker", { log: true });
  private client: LanguageClient | undefined;
  private lastRestart: Promise<void> = Promise.resolve();

  constructor(private readonly extensionFolder: string) {}

  /** Restarts wait for one another, so that no server is left running unseen. */
  restart(): Promise<void> {
    this.lastRestart = this.stop().then(() => this.start());
    return this.lastRestart;
  }

  async stop(): Promise<void> {
    // A failed start was shown to the user already, and a server that does not stop in time is killed.
    await this.lastRestart.catch(() => undefined);
    await this.client?.dispose().catch(() => undefined);
    this.client = undefined;
  }

  /** The mods, once there is one. A command may be what woke the extension. */
  async foundMods(): Promise<readonly Mod[]> {
    await this.lastRestart;
    if (this.status.mods.length === 0) {
      await new Promise<void>((resolve) => {
        const finish = () => {
          clearTimeout(timer);
          listener.dispose();
          resolve();
        };
        const timer = setTimeout(finish, FIRST_MOD_WAIT_MS);
        const listener = this.onStatusChanged(() => {
          if (this.status.mods.length > 0) finish();
        });
      });
    }
    return this.status.mods;
  }

  /** The quick fixes for a file as a whole. VS Code asks for them only where a file is text. */
  async fixesFor(file: vscode.Uri): Promise<{ label: string; edit: vscode.WorkspaceEdit }[]> {
    await this.foundMods();
    const { client } = this;
    if (!client) return [];

    const start = { line: 0, character: 0 };
    const actions = await client.sendRequest(CodeActionRequest.type, {
      textDocument: { uri: client.code2ProtocolConverter.asUri(file) },
      range: { start, end: start },
      context: { diagnostics: [] },
    });
    const fixes = [];
    for (const action of actions ?? []) {
      const edit = "edit" in action ? await client.protocol2CodeConverter.asWorkspaceEdit(action.edit) : undefined;
      if (edit) fixes.push({ label: action.title, edit });
    }
    return fixes;
  }

  private async start(): Promise<void> {
    const client: LanguageClient = new LanguageClient(
      "modpacker",
      { command: findProgram(this.extensionFolder), args: ["lsp"], options: { cwd: this.extensionFolder } },
      {
        // A mod's files have no language of their own. The server tells which files are in one.
        documentSelector: [{ scheme: "file" }],
        outputChannel: this.log,
        middleware: {
          provideRenameEdits: (document, position, newName) => renameOnDisk(client, this.status.mods, { document, position, newName }),
        },
      },
    );
    client.registerFeature(askForStatus);
    client.onNotification("modpacker/status", (status: Status) => {
      this.setStatus(status);
    });
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Stopped) this.setStatus(NO_MODS);
    });
    this.client = client;
    await client.start();
  }

  private setStatus(status: Status): void {
    this.status = status;
    const { mods } = status;
    void vscode.commands.executeCommand("setContext", "modpacker.hasScripts", mods.some((mod) => mod.hasScripts));
    void vscode.commands.executeCommand("setContext", "modpacker.hasMods", mods.length > 0);
    this.statusChanged.fire();
  }
}
