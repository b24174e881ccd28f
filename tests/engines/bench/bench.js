// Prints how many milliseconds a job takes, each time that it is done.
import fs from "node:fs";
import path from "node:path";
import { Layers } from "modpacker";
import { Tables } from "./tables.js";

const [job, from, table, id] = process.argv.slice(2);
const names = job === "json" ? fs.readdirSync(from).filter((name) => !name.endsWith(".schema.json")) : [];
const texts = names.map((name) => fs.readFileSync(path.join(from, name), "utf8"));
const work = {
  one: async () => (await Layers.open(from)).record(table, id),
  all: async () => Tables.load(await Layers.open(from)),
  json: () => texts.map((text) => JSON.parse(text)),
}[job];

const times = [];
while (times.length < (job === "one" ? 21 : 2)) {
  const started = performance.now();
  await work();
  times.push(performance.now() - started);
}
console.log(times.join(" "));
