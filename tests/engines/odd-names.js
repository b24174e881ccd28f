// Generated code compiles strictly, is as its formatter would have it, and reads its pack, whatever things are called.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { packs, work } from "./packs.js";
import { dotnet, dotnetProject, generated, here, npmProject, project, run, tool } from "./projects.js";

const [odd, pond] = ["Odd", "Pond"].map((name) => path.join(work, name));
const empty = project("Empty", { "game.toml": 'title = "Empty"', "modpacker.toml": 'game = "game.toml"' });

test("odd names in C#", () => {
  const main = `using Modpacker;
using System2.Data;

var tables = Tables.Load(Layers.Open("Odd.pack"));
var it = tables.Systems[SystemId.Value_2];
var last = (System2.Data.String.System)it.System2[3];
System.Console.WriteLine($"{it.Proto} {it.Constructor} {it.Hp2[0].Min} {it.Size} {it.Size2} {last.Value == SystemId.U22U3bEvil} {it.GetType2!.Item1}");
System.Console.WriteLine($"{tables.Load2[it.Cells![Value.N]].N} {tables.Ints[ReadonlyMapId.N9223372036854775807].Id} {it.System2[0]}");
`;
  const files = { "Odd.cs": generated(odd, "cs"), "Pond.cs": generated(pond, "cs"), "Empty.cs": generated(empty, "cs") };
  const game = dotnetProject("odd-csharp", { ...files, "Main.cs": main });
  assert.equal(
    run(packs, "dotnet", [path.join(game, "out/Game.dll")]),
    "7 AMinus -9223372036854775808 3 4 True True\nFalse 9223372036854775807 System2.Data.String+String2\n",
  );
  dotnet(game, ["format", "whitespace", "--folder", "--include-generated", "--verify-no-changes", "--exclude", "obj"]);
});

test("odd names in TypeScript", () => {
  const main = `import { Layers } from "modpacker";
import { ReadonlyMap2Id, SystemId, Tables } from "./odd.js";

const tables = Tables.load(await Layers.open("Odd.pack"));
const it = tables.systems.get(SystemId.Value);
console.log(it?.__proto__, it?.constructor, it?.hp[0]?.min, it?.size, it?.size_2, it?.['"); evil(); //'], it?.cells?.get("\\\\"));
console.log(JSON.stringify([it?.system, it?.水]), tables.ints.get(ReadonlyMap2Id.N9223372036854775807)?.id);
`;
  const files = { "odd.ts": generated(odd, "ts"), "pond.ts": generated(pond, "ts"), "empty.ts": generated(empty, "ts") };
  const game = npmProject("odd-typescript", { ...files, "main.ts": main });
  const [first, second] = run(packs, "node", [path.join(game, "main.js")]).split("\n");

  assert.equal(first, "7 A- -9223372036854775808n 3 4 A+ 2");
  const system = [{ kind: "string", value: { kind: "value", value: "水" } }, { kind: "it's", value: null }, { kind: "to_string" }, { kind: "system", value: '"; evil' }];
  const tagged = [{ "the tag": "one", size: 5 }, { "the tag": "map", kind: 6 }, { "the tag": "bare" }];
  assert.equal(second, `${JSON.stringify([system, tagged])} 9223372036854775807n`);

  run(game, tool("prettier"), ["--check", ...Object.keys(files)]);
  run(game, tool("eslint"), ["--config", path.join(here, "eslint.config.js"), "--max-warnings", "0", "odd.ts", "pond.ts"]);
});
