// A real validator holds each table's JSON against its schema.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import Ajv from "ajv/dist/2020.js";
import { packs } from "./packs.js";
import { modpacker, project, run } from "./projects.js";

const unpacked = path.join(project("plain-json", {}), "Pond");
run(packs, modpacker, ["unpack", "Pond.pack", "--out", unpacked]);
const read = (name) => JSON.parse(fs.readFileSync(path.join(unpacked, "json", name), "utf8"));
const validator = (table) => new Ajv({ strictTuples: false }).compile(read(`${table}.schema.json`));

test("each table fits its JSON Schema", () => {
  for (const table of ["frogs", "levels", "lines", "routes", "frames", "animations"]) {
    const fits = validator(table);
    assert.ok(fits(read(`${table}.json`)), JSON.stringify(fits.errors));
  }
});

test("a wrong value of any type does not", () => {
  const [fits, { bull }] = [validator("frogs"), read("frogs.json")];
  const wrong = { name: undefined, hp: 1.5, home: "sea", bite: { min: 1 }, tint: [1], by_home: { sea: 1 }, grid: [null], wings: 2 };
  Object.assign(wrong, { effects: [{ kind: "heal" }], moves: ["hop"], tree: [[1]], by_word: { a: true }, mate: 3, tame: null });
  for (const [field, value] of Object.entries(wrong)) assert.ok(!fits({ bull: { ...bull, [field]: value } }), field);
});
