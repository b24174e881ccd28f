// Which modpacker program runs. A workspace has no say in that.
import * as fs from "node:fs";
import * as path from "node:path";
import * as vscode from "vscode";

export const PATH_SETTING = "modpacker.path";

/** The absolute path of the program that the user's settings name, or else of the one inside the extension. */
export function findProgram(extensionFolder: string): string {
  // The setting has machine scope, so VS Code takes no value for it from a workspace.
  const chosen = vscode.workspace.getConfiguration().get<string>(PATH_SETTING);
  if (!chosen) {
    return bundledProgram(extensionFolder);
  }
  // A bare name or a relative path could find a program that came with a mod.
  if (!path.isAbsolute(chosen)) {
    throw new Error(`The setting ${PATH_SETTING} must be an absolute path, or empty.`);
  }
  if (!fs.statSync(chosen, { throwIfNoEntry: false })?.isFile()) {
    throw new Error(`The setting ${PATH_SETTING} names no file: ${chosen}`);
  }
  return chosen;
}

/** Lets the user type `modpacker` in VS Code's terminals. A copy that is on the PATH already comes first. */
export function addProgramToPath({ environmentVariableCollection, extensionPath }: vscode.ExtensionContext): void {
  // Each version of this extension has a folder of its own.
  environmentVariableCollection.persistent = false;
  environmentVariableCollection.append("PATH", path.delimiter + path.dirname(bundledProgram(extensionPath)));
}

function bundledProgram(extensionFolder: string): string {
  const program = path.join(extensionFolder, "bin", process.platform === "win32" ? "modpacker.exe" : "modpacker");
  try {
    fs.accessSync(program, fs.constants.X_OK);
  } catch {
    // Not every way to install or copy an extension keeps a file's mode.
    fs.chmodSync(program, 0o755);
  }
  return program;
}
