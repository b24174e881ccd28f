import { closeSync, fstatSync, openSync, readdirSync, readFileSync, readSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { runOn } from "./layers.js";

export * from "./index.js";

function unlessMissing<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
}

runOn({
  compile: () => Promise.resolve(new WebAssembly.Module(readFileSync(new URL("./reader.wasm", import.meta.url)))),
  pathOf(source) {
    if (typeof source === "string") return source;
    return source.protocol === "file:" ? fileURLToPath(source) : undefined;
  },
  open(path) {
    const file = unlessMissing(() => openSync(path, "r"));
    if (file === undefined) return undefined;

    return {
      size: fstatSync(file).size,
      read: (buffer, position) => readSync(file, buffer, 0, buffer.length, position),
      close() {
        closeSync(file);
      },
    };
  },
  list(folder) {
    // The reader finds a file's name after a `/`, on Windows too.
    const entries = unlessMissing(() => readdirSync(folder, { withFileTypes: true }));
    return entries?.filter((entry) => !entry.isDirectory()).map(({ name }) => `${folder.replace(/[/\\]$/, "")}/${name}`);
  },
});
