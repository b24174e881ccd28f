// `npm run bench -- MOD` times how each language loads a game's tables, against the same records as JSON.
// Run `cargo build --release` and `cargo xtask dist c nuget npm` first.
import fs from "node:fs";
import path from "node:path";
import { cProgram, dotnetProject, generated, modpacker, npmProject, run, scratch, source } from "./projects.js";

const RUNS = 11;
const [game, pack, json] = ["Game", "dist/Game.pack", "unpacked/json"].map((name) => path.join(scratch, name));

fs.cpSync(path.resolve(process.env.INIT_CWD ?? "", process.argv[2]), game, { recursive: true });
fs.writeFileSync(path.join(game, "modpacker.toml"), 'name = "Game"');
run(scratch, modpacker, ["pack", game, "--out", "dist"]);
fs.appendFileSync(path.join(game, "game.toml"), '\n[shipping]\njson_folder = "json"\n');
run(scratch, modpacker, ["pack", game, "--out", "with-json"]);
run(scratch, modpacker, ["unpack", "with-json/Game.pack", "--out", "unpacked"]);

const read = (name) => JSON.parse(fs.readFileSync(path.join(json, name), "utf8"));
const schemas = fs.readdirSync(json).filter((name) => name.endsWith(".schema.json")).map(read);
const [table, ids] = schemas.map(({ title }) => [title, Object.keys(read(`${title}.json`))]).sort((a, b) => b[1].length - a[1].length)[0];

/** Plain classes for System.Text.Json, with its source generator, which starts faster than its reflection. */
function jsonClasses() {
  const classes = schemas.map(({ $defs, additionalProperties }, number) => {
    const resolve = (type) => (type.$ref ? resolve($defs[type.$ref.split("/").pop()]) : type);
    const typeOf = ({ type, enum: words, anyOf }) =>
      ({ integer: "long", number: "double", boolean: "bool", string: "string" })[words ? "string" : type] ?? (anyOf ? "long" : "JsonElement");

    const { properties, required } = resolve(additionalProperties);
    const members = Object.entries(properties).map(
      ([key, type], at) => `[JsonPropertyName(${JSON.stringify(key)})] public ${typeOf(resolve(type))}${required.includes(key) ? "" : "?"} P${at} { get; set; } = default!;`,
    );
    return `public sealed class T${number} { ${members.join("\n")} }`;
  });

  const reads = schemas.map(({ title }, at) => `JsonSerializer.Deserialize(files[${JSON.stringify(`${title}.json`)}], Json.Default.DictionaryStringT${at})`);
  return `using System.Collections.Generic; using System.Text.Json; using System.Text.Json.Serialization;
    ${classes.join("\n")}
    ${schemas.map((_, at) => `[JsonSerializable(typeof(Dictionary<string, T${at}>))]`).join("\n")}
    internal partial class Json : JsonSerializerContext {
      public static object?[] Load(Dictionary<string, byte[]> files) => new object?[] { ${reads.join(",\n")} };
    }`;
}

const c = cProgram("c", source("bench/bench.c"));
const tables = `global using Tables = ${/^namespace (.*)/m.exec(generated(pack, "cs"))[1]}.Tables;`;
const csharp = dotnetProject("csharp", { "Bench.cs": source("bench/Bench.cs"), "Tables.cs": generated(pack, "cs"), "Json.cs": jsonClasses(), "Using.cs": tables });
const node = npmProject("node", { "bench.js": source("bench/bench.js"), "tables.ts": generated(pack, "ts") });

const [inCSharp, inNode] = [["dotnet", path.join(csharp, "out/Game.dll")], ["node", path.join(node, "bench.js")]];
const one = ["one", pack, table, ids[ids.length >> 1]];
const jobs = {
  "C: open, and read one record": [c, ...one],
  "C#: open, and read one record": [...inCSharp, ...one],
  "C#: load every table": [...inCSharp, "all", pack],
  "C#: System.Text.Json": [...inCSharp, "json", json],
  "Node.js: open, and read one record": [...inNode, ...one],
  "Node.js: load every table": [...inNode, "all", pack],
  "Node.js: JSON.parse": [...inNode, "json", json],
};

// By turns, so that a busy machine slows all alike, and each in a new process, as a game starts.
const rounds = Array.from({ length: RUNS }, () => Object.values(jobs).map(([program, ...args]) => run(scratch, program, args).trim().split(" ").map(Number)));
console.log("| | First time | Again in that process |\n|---|--:|--:|");
const median = (times) => times.sort((a, b) => a - b)[times.length >> 1].toFixed(1);
Object.keys(jobs).forEach((label, job) => {
  console.log(`| ${label} | ${median(rounds.map((round) => round[job][0]))} ms | ${median(rounds.flatMap((round) => round[job].slice(1)))} ms |`);
});
