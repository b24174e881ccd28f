// Carries out commands, and gives the lines that `runner.rs` prints.
import { Layers, PackError } from "modpacker";
import { FrogId, LevelId, Tables, type LineId } from "./tables.js";

const KINDS = ["", "io", "wrong_kind", "newer_format", "damaged", "not_found", "shape", "refused", "signature"];
type Read = (path: string) => Promise<Uint8Array>;

/** Spells a value as the pack's records do. */
function json(value: unknown, key = ""): string {
  if (typeof value === "bigint") return String(value);
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  if (key === "moves" && "kind" in value) return json("value" in value ? { [String(value.kind)]: value.value } : value.kind);
  if (Array.isArray(value)) return `[${value.map((item) => json(item, key)).join(",")}]`;

  const entries = [...(value instanceof Map ? value : Object.entries(value))];
  const given = entries.filter(([, part]) => part !== undefined && typeof part !== "function");
  return `{${given.map(([name, part]) => `${json(String(name))}:${json(part, String(name))}`).join(",")}}`;
}

/** Each kind of id finds its record, and the compiler narrows a union. */
function listed(tables: Tables): object {
  const bull = tables.frogs.get(FrogId.Bull);
  const effect = bull?.effects?.[0];
  const amount = effect?.kind === "chain" && effect.then?.kind === "heal" ? effect.then.amount : 0;
  if (amount !== 5 || bull?.level !== LevelId.Level10 || bull.says?.[0] !== (2 as LineId)) throw new Error("a wrong record");

  // @ts-expect-error The id of another table is refused.
  tables.levels.get(bull.says[0]);
  const pairs = (table: ReadonlyMap<unknown, unknown>): unknown => [...table].map(([id, record]) => [String(id), record]);
  return Object.fromEntries(Object.entries(tables).map(([name, table]) => [name, pairs(table)]));
}

async function summed(layers: Layers, path: string): Promise<number[]> {
  const [reader, whole] = [layers.openFile(path).getReader(), () => layers.file(path)];
  let sum = 0;
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    sum = piece.value.reduce((sum, byte) => (sum * 31 + byte) % 1_000_003, sum);
  }
  return [whole().length, whole().reduce((sum, byte) => (sum * 31 + byte) % 1_000_003, 0) === sum ? sum : -1];
}

export async function carryOut(commands: string[], read: Read): Promise<string[]> {
  let layers = await Layers.open("Pond.pack");
  const replace = (opened: Layers): void => {
    layers.close();
    layers = opened;
  };
  const leftOut = (mods: { kind: string }[]): object => mods.map((mod) => ({ ...mod, kind: KINDS.indexOf(mod.kind) }));

  const all: Record<string, (...words: string[]) => unknown> = {
    open: async (path) => replace(await Layers.open(path)),
    open_bytes: async (path) => replace(await Layers.open(await read(path))),
    open_signed: async (path, key) => replace(await Layers.open(path, { key })),
    add_mod: (path) => layers.addMod(path),
    add_mod_bytes: async (path) => layers.addMod(new Blob([(await read(path)).slice()])),
    add_signed_mod: (path, key) => layers.addMod(path, { key }),
    add_mods: async (...paths) => leftOut(await layers.addMods(paths)),
    add_folder: async (folder) => leftOut(await layers.addFolder(folder)),
    set_language: (code = "") => layers.setLanguage(code),
    languages: () => layers.languages(),
    packs: () => layers.packs(),
    tables: () => layers.tables(),
    paths: () => layers.paths(),
    record: (table, id) => layers.record(table, id),
    records: (table) => layers.records(table),
    frame: (id) => layers.frame(id),
    animation: (id) => [layers.animation(id), [0, 1, 2, 3, 4, 5, 6, 7].map((tick) => layers.animation(id).positionAt(tick * 60))],
    origin_of_record: (table, id) => layers.originOfRecord(table, id),
    origin_of_field: (table, id, field) => layers.originOfField(table, id, field),
    origin_of_file: (path) => layers.originOfFile(path),
    collisions: () => layers.collisions(),
    file: (path) => summed(layers, path),
    load: (language = "") => listed(language ? Tables.loadIn(layers, language) : Tables.load(layers)),
  };

  const lines = [];
  for (const [name = "", ...words] of commands.map((command) => command.split(" "))) {
    try {
      lines.push(json((await all[name]?.(...words)) ?? null));
    } catch (error) {
      if (!(error instanceof PackError)) throw error;
      lines.push(json({ error: KINDS.indexOf(error.kind), message: error.message }));
    }
  }
  return lines;
}
