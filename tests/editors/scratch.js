// The program under test, and folders that go when the tests end.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

const target = process.env.CARGO_TARGET_DIR ?? path.join(root, "target");
export const modpacker = path.resolve(process.env.MODPACKER ?? path.join(target, "debug/modpacker"));

const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "modpacker-")));
process.on("exit", () => fs.rmSync(scratch, { recursive: true, maxRetries: 5 }));

export function emptyFolder() {
  return fs.mkdtempSync(path.join(scratch, "case"));
}

/** Copies an example to `folder`, by default one whose name a shell or a URI would have to escape. */
export function copyOfExample(example, folder = path.join(emptyFolder(), `My ${example} & $HOME`)) {
  fs.cpSync(path.join(root, "examples", example), folder, { recursive: true });
  return folder;
}

/** An environment in which a program neither reads nor writes the user's own settings. */
export function isolatedEnvironment() {
  const kinds = ["CONFIG", "DATA", "STATE", "CACHE"];
  return { ...process.env, ...Object.fromEntries(kinds.map((kind) => [`XDG_${kind}_HOME`, emptyFolder()])) };
}
