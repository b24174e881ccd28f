// A table in JSON may have comments and trailing commas, which VS Code's own checks for JSON and JSONC mark as mistakes.
// So such a file gets a language of ours, with JSON's colours. A file in strict JSON keeps VS Code's language.
import * as vscode from "vscode";
import type { Server } from "./server";

const LANGUAGE = "modpacker-json";

export function switchRelaxedJson(server: Server): vscode.Disposable {
  // Each only once, so that the user can switch back.
  const switched = new WeakSet<vscode.TextDocument>();

  return server.onStatusChanged(() => {
    const files = new Set(server.status.relaxedJson.map((uri) => vscode.Uri.parse(uri).toString()));
    for (const document of vscode.workspace.textDocuments) {
      if (document.languageId === "json" && files.has(document.uri.toString()) && !switched.has(document)) {
        switched.add(document);
        void vscode.languages.setTextDocumentLanguage(document, LANGUAGE);
      }
    }
  });
}
