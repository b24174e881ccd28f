// Shows a report in the user's browser.
//
// A `file:` address cannot do that: in a remote window the browser is on another machine, and on Windows VS Code fails on
// a path that is not ASCII. So the report is served on the loopback address, which VS Code forwards where it must.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import * as http from "node:http";
import type { AddressInfo } from "node:net";
import send from "send";
import * as vscode from "vscode";

export class Reports {
  /** By the first part of its addresses. Nobody can guess that, so other users of the machine cannot read a report. */
  private readonly folders = new Map<string, string>();
  private readonly server = http.createServer((request, response) => {
    this.serve(request, response);
  });
  private listening: Promise<unknown> | undefined;

  async open(folder: string): Promise<void> {
    this.listening ??= once(this.server.listen(0, "127.0.0.1"), "listening");
    await this.listening;

    const secret = [...this.folders].find(([, known]) => known === folder)?.[0] ?? randomUUID();
    this.folders.set(secret, folder);
    const { port } = this.server.address() as AddressInfo;
    const root = vscode.Uri.parse(`http://127.0.0.1:${port}/`);
    if (vscode.env.uiKind === vscode.UIKind.Desktop) {
      await vscode.env.openExternal(vscode.Uri.joinPath(root, secret, "index.html"));
      return;
    }

    // code-server drops the path of an address that it forwards, so that is added afterwards.
    const page = vscode.Uri.joinPath(await vscode.env.asExternalUri(root), secret, "index.html");
    await vscode.env.openExternal(page);
    // A browser may block a tab that no click has opened.
    if (await vscode.window.showInformationMessage("The report is ready.", "Open")) {
      await vscode.env.openExternal(page);
    }
  }

  dispose(): void {
    this.server.close();
    this.server.closeAllConnections();
  }

  private serve(request: http.IncomingMessage, response: http.ServerResponse): void {
    const [, secret = "", file = ""] = /^\/([^/]*)(\/[^?]*)/.exec(request.url ?? "") ?? [];
    const root = this.folders.get(secret);
    if (!root) {
      response.writeHead(404).end();
      return;
    }

    // A report holds copies of the mod's files, and may share its origin with the editor.
    response.setHeader("Content-Security-Policy", file.endsWith(".html") ? "script-src 'self'" : "sandbox");
    response.setHeader("X-Content-Type-Options", "nosniff");
    send(request, file, { root }).pipe(response);
  }
}
