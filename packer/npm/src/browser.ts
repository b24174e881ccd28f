import { runOn } from "./layers.js";

export * from "./index.js";

runOn({
  async compile() {
    const url = new URL("./reader.wasm", import.meta.url);
    try {
      return await WebAssembly.compile(await (await fetch(url)).arrayBuffer());
    } catch (cause) {
      throw new Error(`modpacker's reader is not at ${url.href}: say where it is with \`Layers.useReader\``, { cause });
    }
  },
  pathOf: () => undefined,
  open: () => undefined,
  list() {
    throw new Error("a browser has no folders, so give each mod to `addMods`");
  },
});
