// Gives the JSON Schemas of our TOML files to the extension Even Better TOML.
//
// Its `contributes.tomlValidation` takes only absolute URLs, which a file inside an extension does not have until it is
// installed. So the schemas go into the user's settings instead, when the user asks for that.
import * as path from "node:path";
import { pathToFileURL } from "node:url";
import * as vscode from "vscode";

const SETTING = "evenBetterToml.schema.associations";

/** The URL of a schema, by a regular expression for the URIs of its files. */
type Associations = Record<string, string>;

function ourAssociations(extensionFolder: string): Associations {
  const url = (schema: string) => pathToFileURL(path.join(extensionFolder, "schemas", schema)).href;
  return { "/modpacker\\.toml$": url("modpacker.schema.json"), "/game\\.toml$": url("game.schema.json") };
}

function userAssociations(): Associations {
  return vscode.workspace.getConfiguration().inspect<Associations>(SETTING)?.globalValue ?? {};
}

function hasTomlExtension(): boolean {
  return vscode.extensions.getExtension("tamasfe.even-better-toml") !== undefined;
}

async function associate(added: Associations): Promise<void> {
  const all = { ...userAssociations(), ...added };
  await vscode.workspace.getConfiguration().update(SETTING, all, vscode.ConfigurationTarget.Global);
}

export async function addTomlSchemas(extensionFolder: string): Promise<void> {
  if (!hasTomlExtension()) {
    throw new Error("Install the extension Even Better TOML first.");
  }
  await associate(ourAssociations(extensionFolder));
  void vscode.window.showInformationMessage("Even Better TOML now knows modpacker.toml and game.toml.");
}

/** Each version of this extension has a folder of its own, so an update leaves the settings pointing at the old one. */
export async function updateTomlSchemas(extensionFolder: string): Promise<void> {
  const current = userAssociations();
  const stale = Object.entries(ourAssociations(extensionFolder)).filter(
    ([files, url]) => current[files]?.includes("/modpacker.modpacker-") && current[files] !== url,
  );
  if (stale.length > 0 && hasTomlExtension()) {
    await associate(Object.fromEntries(stale));
  }
}
