// The reader cannot wait, so whatever is not on a disk is fetched before it is called.
import type { Fetched, Platform } from "./host.js";
import type { Source } from "./types.js";

/** An error is a result here, so that the reader can tell it like any other. */
async function download(url: string): Promise<Uint8Array | undefined | Error> {
  try {
    const response = await fetch(url);
    if (response.status === 404) return undefined;
    if (!response.ok) return new Error(`the server answers with status ${response.status}`);

    // Many servers answer with their front page in place of a missing file.
    const bytes = new Uint8Array(await response.arrayBuffer());
    const isPage = response.headers.get("content-type")?.startsWith("text/html") && bytes[0] === "<".charCodeAt(0);
    return isPage ? undefined : bytes;
  } catch (error) {
    return error instanceof Error ? error : new Error(String(error));
  }
}

export class Sources {
  readonly fetched: Fetched = new Map();
  readonly #platform: Platform;

  constructor(platform: Platform) {
    this.#platform = platform;
  }

  /** Gives the name by which the reader finds `source`. Plain bytes are called `label`. */
  async add(source: Source, label: string, isSigned: boolean): Promise<string> {
    if (typeof source === "string" || source instanceof URL) {
      return this.#platform.pathOf(source) ?? this.#fetch(String(source), isSigned);
    }

    const isBlob = !ArrayBuffer.isView(source) && "arrayBuffer" in source;
    const name = this.#reserve(isBlob && "name" in source ? String(source.name) : label);
    const bytes = isBlob ? await source.arrayBuffer() : source;
    this.fetched.set(name, ArrayBuffer.isView(bytes) ? bytes : new Uint8Array(bytes));
    return name;
  }

  async #fetch(url: string, isSigned: boolean): Promise<string> {
    const [, path = "", query = ""] = /^([^?#]*)(.*)$/s.exec(url) ?? [];
    const name = this.#reserve(path.startsWith("data:") ? "data" : path);

    const wanted = new Map([[name, url]]);
    if (isSigned) {
      const manifest = path.replace(/(\.[^./]*)?$/, ".manifest.json");
      wanted.set(manifest, manifest + query).set(`${manifest}.minisig`, `${manifest}.minisig${query}`);
    }
    await Promise.all([...wanted].map(async ([name, url]) => this.fetched.set(name, await download(url))));
    return name;
  }

  /** Two mods may come from files of one name. */
  #reserve(name: string): string {
    let free = name;
    for (let count = 2; this.fetched.has(free); count++) free = `${name} (${count})`;

    this.fetched.set(free, undefined);
    return free;
  }
}
