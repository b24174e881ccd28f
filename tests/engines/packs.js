// The packs that every language reads.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import zlib from "node:zlib";
import { here, modpacker, project, root, run, source } from "./projects.js";

export const work = project("work", {});
export const packs = path.join(work, "dist");
const inWork = (...args) => run(work, modpacker, args);
const read = (name) => fs.readFileSync(path.join(packs, name));
const write = (name, bytes) => project("work/dist", { [name]: bytes });

/** Little-endian numbers: each is a size in bytes, and a value. */
function numbers(...all) {
  return Buffer.concat(all.map(([size, value]) => Buffer.from(new BigInt64Array([BigInt(value)]).buffer, 0, size)));
}

/** One grey frame of 8 by 6 pixels, with a slice that has nine patches and a pivot. */
function aseprite() {
  const chunk = (type, ...parts) => Buffer.concat([numbers([4, 6 + Buffer.concat(parts).length], [2, type]), ...parts]);
  const name = (text) => Buffer.concat([numbers([2, text.length]), Buffer.from(text)]);
  const words = (...all) => numbers(...all.map((value) => [4, value]));
  const chunks = Buffer.concat([
    chunk(0x2004, numbers([2, 1], [8, 0], [2, 0], [4, 255]), name("paint")),
    chunk(0x2005, numbers([6, 0], [1, 255], [2, 2], [7, 0], [2, 8], [2, 6]), zlib.deflateSync(Buffer.alloc(8 * 6 * 4, 200))),
    chunk(0x2022, words(1, 3, 0), name("face"), words(0, 0, 0, 8, 6, 1, 2, 4, 3, 2, 3)),
  ]);

  const frame = Buffer.concat([numbers([4, 16 + chunks.length], [2, 0xf1fa], [2, 3], [4, 100], [4, 3]), chunks]);
  const header = numbers([4, 128 + frame.length], [2, 0xa5e0], [2, 1], [2, 8], [2, 6], [2, 32], [4, 1]);
  return Buffer.concat([header, Buffer.alloc(128 - header.length), frame]);
}

function rows(header, count, row) {
  return [header, ...Array.from({ length: count }, (_, at) => row(at + 1))].join("\n");
}

/** A copy of the game's pack with one bit flipped. */
function flipped(name, position) {
  const bytes = read("Pond.pack");
  bytes[position] ^= 1;
  write(name, bytes);
}

/** Packs the game with each first text of `edits` replaced by the second. */
function packEdited(name, edits) {
  const copy = path.join(project("edited", {}), name);
  fs.cpSync(path.join(work, "Pond"), copy, { recursive: true });
  for (const [file, from, to] of edits) {
    fs.writeFileSync(path.join(copy, file), fs.readFileSync(path.join(copy, file), "utf8").replace(from, to));
  }
  inWork("pack", copy, "--out", `${copy}-out`);
  write(`${name}.pack`, fs.readFileSync(`${copy}-out/Pond-1.0.0.pack`));
}

function packGames() {
  const art = (name) => fs.readFileSync(path.join(root, "examples/PuddlePost/assets/art", name));
  fs.cpSync(path.join(here, "games"), work, { recursive: true });
  project("work/Pond", {
    "levels.csv": rows("id,name,points", 120, (id) => `${id},Level ${id},${id % 3 ? id * id : ""}`),
    "lines.csv": rows("text", 70, (row) => `Line ${row} “é”`),
    "art/frog.png": art("frog.png"),
    "art/heron.png": art("heron.png"),
    "art/button.aseprite": aseprite(),
    "noise.dat": noise,
    "empty.dat": "",
  });

  for (const key of ["own", "other"]) inWork("keygen", key, "--no-password");
  for (const name of ["Pond", "Odd", "Bog", "Frost", "Mist"]) {
    inWork("pack", name, "--out", "dist", ...(["Pond", "Bog"].includes(name) ? ["--sign", "own.key"] : []));
  }
  for (const file of fs.readdirSync(packs).filter((file) => /^\w+-[\d.]+\.(pack|manifest)/.test(file))) {
    write(file.replace(/-[\d.]+\./, "."), read(file));
  }
}

function damage() {
  const pond = read("Pond.pack");
  write("empty.pack", "");
  write("cut.pack", pond.subarray(0, -100));
  write("newer.pack", Buffer.concat([pond.subarray(0, 8), numbers([4, 99]), pond.subarray(12)]));
  flipped("bad-index.pack", pond.length - 50);
  flipped("bad-file.pack", pond.indexOf(noise.subarray(-32)));
  flipped("bad-record.pack", pond.lastIndexOf("Bullfrog", pond.lastIndexOf("Mother")));
  // The blocks follow the last small record, which is a route.
  flipped("bad-block.pack", pond.lastIndexOf("dstep\x02") + 30);

  const [manifest, signature] = [read("Bog.manifest.json"), read("Bog.manifest.json.minisig")];
  project("work/dist", {
    "swapped.pack": read("Frost.pack"),
    "swapped.manifest.json": manifest,
    "swapped.manifest.json.minisig": signature,
    "forged.pack": pond,
    "forged.manifest.json": read("Pond.manifest.json"),
    "forged.manifest.json.minisig": signature,
  });
}

/** More than the pieces that a binding reads, and no compressor shrinks it. */
const noise = createHash("shake128", { outputLength: 600_000 }).digest();
packGames();
damage();

packEdited("other-type", [["game.toml", 'points = { type = "int" }', 'points = { type = "text" }']]);
packEdited("fewer-ids", [["levels.csv", "\n7,Level 7,49", ""]]);
packEdited("more", [
  ["game.toml", '["pond", "bog", "deep_wood"]', '["deep_wood", "pond", "bog"]'],
  ["game.toml", "variants.nap = {}", "variants.nap = {}\n[types.Aside]\ntype = 'int'"],
  ["game.toml", "note = {", "aside = { type = 'Aside', default = 1 }\nnote = {"],
]);
packEdited("huge", [["levels.csv", "\n7,Level 7,49", "\n7,Level 7,9007199254740993"]]);

for (const name of ["Mist", "Frost", "Bog", "Pond", "cut"]) write(`mods/${name}.pack`, read(`${name}.pack`));
for (const format of ["format-1", "format-2"]) {
  const folder = path.join(root, "tests/fixtures", format);
  write(`${format}.pack`, fs.readFileSync(path.join(folder, fs.readdirSync(folder).sort().find((name) => name.endsWith(".pack")))));
}

const key = (name) => fs.readFileSync(path.join(work, `${name}.pub`), "utf8").trim().split("\n").pop();
const script = source("script.txt").replaceAll("OTHER_KEY", key("other")).replaceAll(" KEY", ` ${key("own")}`);
export const commands = script.split("\n").filter((line) => line && !line.startsWith("#"));
write("script.txt", script);
