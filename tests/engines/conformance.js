// One script gives the same records and the same errors in every language.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import zlib from "node:zlib";
import { inChromium } from "./browser.js";
import { commands, packs, work } from "./packs.js";
import { built, cProgram, dotnetProject, generated, npmProject, project, root, run, source, target, untar } from "./projects.js";

const pond = path.join(work, "Pond");

/** What a class of C# cannot tell from an absent field, or has no property for. */
function asClassesHaveIt(command, key, value) {
  const isOfAtlas = /^(frame|animation) /.test(command);
  if (isOfAtlas && (["source", "pixels"].includes(key) || value?.length === 0 || (key === "name" && value.includes("#")))) return undefined;
  return value === null && (isOfAtlas || command.startsWith("load")) && !/^\d*$/.test(key) ? undefined : value;
}

/** Each command with its answer. A long whole number becomes a text, so that all of its digits are compared. */
function answers(asked, lines) {
  const exact = (line) => line.replace(/"(?:[^"\\]|\\.)*"|(?<![\d.])-?\d{16,}(?![\d.eE])/g, (found) => (found[0] === '"' ? found : `"${found}n"`));
  assert.equal(lines.length, asked.length);
  return asked.map((command, at) => [command, JSON.parse(exact(lines[at]), (key, value) => asClassesHaveIt(command, key, value))]);
}

function answersOf(program, args, asked = commands, env = {}) {
  const script = path.join(project("script", { "commands.txt": asked.join("\n") }), "commands.txt");
  return answers(asked, run(packs, program, [...args, script], env).trimEnd().split("\n"));
}

const rust = project("rust", {
  "Cargo.toml": `[package]\nname = "runner"\nedition = "2024"\n[dependencies]
    modpacker-format = { path = ${JSON.stringify(path.join(root, "packer/format"))}, features = ["signatures"] }`,
  "Cargo.lock": fs.readFileSync(path.join(root, "Cargo.lock")),
  "src/main.rs": source("runners/runner.rs"),
  "src/tables.rs": generated(pond, "rs"),
});
const cargo = (...args) => run(rust, "cargo", args, { CARGO_TARGET_DIR: path.join(target, "engines"), CARGO_PROFILE_DEV_DEBUG: "false" });
cargo("build", "--quiet");
const inRust = (asked) => answersOf(path.join(target, "engines/debug/runner"), [], asked);

test("Rust gives each kind of error, and its code is clean", () => {
  const all = inRust(commands);
  assert.deepEqual([...new Set(all.map(([, answer]) => answer?.error))].sort(), [1, 2, 3, 4, 5, 7, 8, undefined]);
  assert.equal(all.filter(([, answer]) => answer?.error === 4).length, 8);
  assert.equal(all.filter(([, answer]) => answer?.message?.includes("does not fit this program")).length, 3);

  cargo("clippy", "--quiet", "--", "-D", "warnings");
  run(rust, "rustfmt", ["--check", "--edition", "2024", "src/tables.rs"]);
});

test("C, with the shared library under valgrind and with the static one", () => {
  const [asked, code] = [commands.filter((command) => !command.startsWith("load")), source("runners/runner.c")];
  const valgrind = ["--quiet", "--error-exitcode=9", "--leak-check=full", "--errors-for-leak-kinds=all", "--show-leak-kinds=all"];
  assert.deepEqual(answersOf("valgrind", [...valgrind, cProgram("c-shared", code)], asked), inRust(asked));
  assert.deepEqual(answersOf(cProgram("c-static", code, { isStatic: true }), [], asked), inRust(asked));
});

const csharp = { "Runner.cs": source("runners/Runner.cs"), "Tables.cs": generated(pond, "cs") };

test("C# on .NET, from the NuGet package", () => {
  assert.deepEqual(answersOf("dotnet", [path.join(dotnetProject("dotnet", csharp), "out/Game.dll")]), inRust(commands));
});

test("C# on Mono, from the Unity package", () => {
  const unity = untar(built("com.modpacker.reader-", ".tgz"), "unity");
  const files = fs.readdirSync(unity, { recursive: true });
  assert.deepEqual(files.filter((file) => !file.endsWith(".meta") && !files.includes(`${file}.meta`)), []);

  const sources = files.filter((file) => file.endsWith(".cs")).map((file) => [file, fs.readFileSync(path.join(unity, file))]);
  const game = dotnetProject("mono", { ...csharp, ...Object.fromEntries(sources) }, { framework: "netstandard2.1", hasSources: true });
  const library = { LD_LIBRARY_PATH: path.join(unity, "Plugins/linux-x64") };
  assert.deepEqual(answersOf("mono", [path.join(game, "out/Game.dll")], commands, library), inRust(commands));
});

const typescript = npmProject("typescript", {
  "runner.ts": source("runners/runner.ts"),
  "tables.ts": generated(pond, "ts"),
  "main.js": `import fs from "node:fs"; import { carryOut } from "./runner.js";
    console.log((await carryOut(fs.readFileSync(process.argv[2], "utf8").split("\\n"), fs.promises.readFile)).join("\\n"));`,
  "index.html": '<script type="importmap">{ "imports": { "modpacker": "./node_modules/modpacker/lib/browser.js" } }</script>',
});

test("TypeScript in Node.js", () => {
  assert.deepEqual(answersOf("node", [path.join(typescript, "main.js")]), inRust(commands));
});

test("TypeScript in Chromium", async () => {
  const asked = commands.filter((command) => !command.startsWith("add_folder"));
  const lines = await inChromium([typescript, packs], (page) =>
    page.evaluate(async (asked) => (await import("./runner.js")).carryOut(asked, async (path) => (await fetch(path)).bytes()), asked),
  );
  assert.deepEqual(answers(asked, lines), inRust(asked));
});

test("TypeScript rounds no number", () => {
  const [, [, record], [, loaded]] = answersOf("node", [path.join(typescript, "main.js")], ["open huge.pack", "record levels 7", "load"]);
  assert.equal(record.points, "9007199254740993n");
  assert.match(loaded.message, /`7` in `levels`: it has 9007199254740993, .* give its field a `max`/);
});

test("the reader is under 250 kB with Brotli", () => {
  const size = zlib.brotliCompressSync(fs.readFileSync(path.join(typescript, "node_modules/modpacker/lib/reader.wasm"))).length;
  assert.ok(size < 250_000, String(size));
});
