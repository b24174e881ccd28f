// F2. VS Code would decode each file in its own way, and save all of it again. So the server changes
// the files on the disk instead, exactly as `modpacker rename` does, and VS Code reloads them.
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { folderOf, modOf, type Mod } from "./mods";
import { saveEdits } from "./saving";

const MESSAGE_MS = 5000;

export interface Rename {
  document: vscode.TextDocument;
  position: vscode.Position;
  newName: string;
}

/** Gives an empty edit once it is done, and nothing where the server knows no name. */
export async function renameOnDisk(
  client: LanguageClient,
  mods: readonly Mod[],
  { document, position, newName }: Rename,
): Promise<vscode.WorkspaceEdit | undefined> {
  const request = client.code2ProtocolConverter.asTextDocumentPositionParams(document, position);
  // Another extension may know the name.
  if ((await client.sendRequest("textDocument/prepareRename", request)) === null) {
    return undefined;
  }

  // A file outside every mod is one that some mod includes.
  const mod = modOf(mods, document.uri);
  const { version } = document;
  await saveEdits(mod ? [folderOf(mod)] : mods.map(folderOf));
  if (document.isDirty || document.version !== version) {
    throw new Error("The file has changed, or cannot be saved. Save it, and rename again.");
  }

  const places = await client.sendRequest<number | null>("modpacker/rename", { ...request, newName });
  if (places === null) {
    return undefined;
  }
  vscode.window.setStatusBarMessage(`Renamed and saved in ${places} ${places === 1 ? "place" : "places"}`, MESSAGE_MS);
  return new vscode.WorkspaceEdit();
}
