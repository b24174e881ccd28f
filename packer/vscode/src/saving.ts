// Saves the user's edits before the program reads the disk, but never at the cost of other text.
import * as path from "node:path";
import * as vscode from "vscode";
import { holds } from "./mods";

const REPLACEMENT = "\ufffd";

/** Saves nothing if that would damage a file in one of `folders`. Such a file elsewhere just stays unsaved. */
export async function saveEdits(folders: readonly string[]): Promise<void> {
  const edited = vscode.workspace.textDocuments.filter((it) => it.isDirty && it.uri.scheme === "file");
  const safe = [];
  for (const document of edited) {
    const damage = await damageOfSaving(document);
    if (!damage) {
      safe.push(document);
    } else if (folders.some((folder) => holds(folder, document.uri))) {
      throw new Error(`${path.basename(document.fileName)} was not saved, because ${damage}.`);
    }
  }

  for (const document of safe) {
    // An automatic save may have come first.
    if (!(await document.save()) && document.isDirty) {
      throw new Error(`${path.basename(document.fileName)} could not be saved.`);
    }
  }
}

async function damageOfSaving(document: vscode.TextDocument): Promise<string | undefined> {
  let saved: Buffer;
  try {
    saved = Buffer.from(await vscode.workspace.fs.readFile(document.uri));
  } catch {
    // A file that is gone has nothing to lose.
    return undefined;
  }

  if (count(document.getText(), REPLACEMENT) > count(saved.toString("latin1"), "\xef\xbf\xbd")) {
    return "that would destroy the letters that VS Code cannot read. Undo your edits, and use Reopen with Encoding";
  }
  // Without its zeros, UTF-16 has the same line ends.
  const text = saved.toString("latin1").replaceAll("\0", "");
  if (text.includes("\n") && /\r(?!\n)/.test(text)) {
    return "VS Code would turn its lone carriage returns into line ends. Save it yourself if you want that";
  }
  return undefined;
}

function count(text: string, part: string): number {
  return text.split(part).length - 1;
}
