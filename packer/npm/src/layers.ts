import { Cells } from "./cells.js";
import { errorKind } from "./error.js";
import { PackFile } from "./file.js";
import type { Platform } from "./host.js";
import { Reader, type Argument } from "./reader.js";
import { Sources } from "./sources.js";
import type { Animation, Collision, Fields, Frame, LeftOut, PackInfo, SignedBy, Source } from "./types.js";

let platform: Platform;
let compiled: Promise<WebAssembly.Module> | undefined;

/** @internal */
export function runOn(chosen: Platform): void {
  platform = chosen;
}

async function startReader(): Promise<Reader> {
  compiled ??= platform.compile().catch((error: unknown) => {
    compiled = undefined;
    throw error;
  });
  return Reader.start(platform, await compiled);
}

const animations = new FinalizationRegistry<[Reader, number]>(([reader, address]) => {
  reader.free("animation_free", address);
});

/** A game's pack, and its mods in their load order. What fails throws a `PackError`. */
export class Layers {
  readonly #reader: Reader;
  #address = 0;

  private constructor(reader: Reader) {
    this.#reader = reader;
  }

  /** Says where `reader.wasm` is, for a bundler that does not put it beside this module. */
  static useReader(url: string | URL): void {
    platform = { ...platform, compile: async () => WebAssembly.compile(await (await fetch(url)).arrayBuffer()) };
    compiled = undefined;
  }

  /** Opens the game's pack. */
  static async open(source: Source, signed?: SignedBy): Promise<Layers> {
    const sources = new Sources(platform);
    const [reader, path] = await Promise.all([startReader(), sources.add(source, "", Boolean(signed))]);

    const layers = new Layers(reader);
    const open = (): number => (signed ? reader.get("open_signed", path, keyOf(signed)) : reader.get("open", path));
    layers.#address = layers.#among(sources, open);
    return layers;
  }

  /** Lays a mod on top. After an error nothing has changed, so the game can go on without it. */
  async addMod(source: Source, signed?: SignedBy): Promise<void> {
    const sources = new Sources(platform);
    const path = await sources.add(source, "", Boolean(signed));

    this.#among(sources, () => {
      if (signed) this.#reader.call("add_signed_mod", this.#address, path, keyOf(signed));
      else this.#reader.call("add_mod", this.#address, path);
    });
  }

  /** Adds the mods in this order, but each after those that it needs. Gives those that cannot be loaded. */
  async addMods(mods: Iterable<Source>): Promise<LeftOut[]> {
    const sources = new Sources(platform);
    const paths = await Promise.all([...mods].map((mod, position) => sources.add(mod, `mod ${position + 1}`, false)));
    return this.#among(sources, () => this.#leftOut("add_mods", paths, paths.length));
  }

  /** The same for each `.pack` file in a folder, in the order of the mods' names. A browser has no folders. */
  addFolder(folder: string | URL): Promise<LeftOut[]> {
    return Promise.resolve().then(() => this.#leftOut("add_folder", platform.pathOf(folder) ?? String(folder)));
  }

  /** Has records be read in a language such as `pt-BR`. Any code will do, and an empty one goes back to the source. */
  setLanguage(code: string): void {
    this.#reader.call("set_language", this.#address, code);
  }

  /** The same while `work` runs, which must not wait for anything. */
  inLanguage<T>(code: string, work: () => T): T {
    const own = this.#address;
    this.#address = this.#reader.get("clone", own);
    try {
      this.setLanguage(code);
      return work();
    } finally {
      this.#reader.free("close", this.#address);
      this.#address = own;
    }
  }

  /** The codes that the game or a mod has translations for. */
  languages(): string[] {
    return this.#ask("languages") as string[];
  }

  /** The game, and then its mods. */
  packs(): PackInfo[] {
    return this.#ask("packs") as PackInfo[];
  }

  tables(): string[] {
    return this.#ask("tables") as string[];
  }

  /** Those of all files. */
  paths(): string[] {
    return this.#ask("paths") as string[];
  }

  record(table: string, id: string | number | bigint): Fields {
    return this.#ask("record", table, String(id)) as Fields;
  }

  /** A whole table, by id. Generated code reads one several times as fast. */
  records(table: string): Map<string, Fields> {
    return new Map(Object.entries(this.#ask("records", table) as Record<string, Fields>));
  }

  file(path: string): Uint8Array<ArrayBuffer> {
    return this.#open(path).whole();
  }

  /** Streams a file. Damage gives an error in place of the last bytes: then throw away what you have read. */
  openFile(path: string): ReadableStream<Uint8Array<ArrayBuffer>> {
    return this.#open(path).stream();
  }

  /** `id` is the path that a picture had, and `PATH#N` for frame N of an animated file. */
  frame(id: string): Frame {
    return this.#ask("frame", id) as Frame;
  }

  /** `id` is `PATH#TAG`, or the path alone for all of a file's frames. */
  animation(id: string): Animation {
    const reader = this.#reader;
    const address = reader.get("animation", this.#address, id);
    const positionAt = (milliseconds: number): number => {
      const whole = milliseconds > 0 ? Math.floor(Math.min(milliseconds, Number.MAX_SAFE_INTEGER)) : 0;
      return reader.raw("animation_position_at", address, BigInt(whole));
    };

    animations.register(positionAt, [reader, address]);
    return { ...(reader.value(reader.raw("animation_fields", address)) as object), positionAt } as Animation;
  }

  /** The last pack that gives a record, or changes it. */
  originOfRecord(table: string, id: string | number | bigint): PackInfo {
    return this.#ask("origin_of_record", table, String(id)) as PackInfo;
  }

  /** The same for one field, which may lead into a group or a map, as `stats.leap` does. */
  originOfField(table: string, id: string | number | bigint, field: string): PackInfo {
    return this.#ask("origin_of_field", table, String(id), field) as PackInfo;
  }

  originOfFile(path: string): PackInfo {
    return this.#ask("origin_of_file", path) as PackInfo;
  }

  /** What one mod has done and a later one undoes. */
  collisions(): Collision[] {
    return this.#ask("collisions") as Collision[];
  }

  /** For generated code alone: reads a table, if it fits `shape`. */
  table<Id, Record>(
    name: string,
    shape: string,
    hasNumberIds: boolean,
    id: (cells: Cells) => Id,
    record: (cells: Cells) => Record,
  ): ReadonlyMap<Id, Record> {
    const address = this.#reader.get("cells", this.#address, name, shape, Number(hasNumberIds));
    try {
      return new Cells(this.#reader, address, name).records(id, record);
    } finally {
      this.#reader.free("cells_free", address);
    }
  }

  /** Closes the packs' files now, and not only when this is collected. Its streams and animations end too. */
  close(): void {
    this.#reader.close();
  }

  #ask(name: string, ...values: Argument[]): unknown {
    return this.#reader.getValue(name, this.#address, ...values);
  }

  #leftOut(name: string, ...values: Argument[]): LeftOut[] {
    const all = this.#ask(name, ...values) as (Omit<LeftOut, "kind"> & { kind: number })[];
    return all.map((mod) => ({ ...mod, kind: errorKind(mod.kind) }));
  }

  #open(path: string): PackFile {
    return new PackFile(this.#reader, this.#reader.get("file_open", this.#address, path));
  }

  #among<T>(sources: Sources, work: () => T): T {
    this.#reader.host.fetched = sources.fetched;
    try {
      return work();
    } finally {
      this.#reader.host.fetched = new Map();
    }
  }
}

/** JavaScript may give none, which must not pass for a key. */
function keyOf({ key }: SignedBy): string {
  return typeof key === "string" ? key : "";
}
