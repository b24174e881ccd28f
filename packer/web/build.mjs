// Writes dist/web/index.html, and with `--serve` serves it. The page holds all that it needs, so its
// content security policy can allow no address at all.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { brotliCompressSync, constants, gzipSync } from "node:zlib";
import esbuild from "esbuild";

const examples = "../../examples";
const out = path.resolve("../../dist/web");

/** @param {string} entry @param {Record<string, string>} [define] */
function bundle(entry, define) {
  const { outputFiles } = esbuild.buildSync({ entryPoints: [entry], bundle: true, minify: true, write: false, define, target: "es2023" });
  return outputFiles.map((file) => file.text).join("");
}

/** Each file of an example, by its path from `examples`. @param {string} example */
function filesOf(example) {
  const entries = fs.readdirSync(path.join(examples, example), { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile()).map((entry) => path.join(entry.parentPath, entry.name));
  return files.sort().map((file) => [path.relative(examples, file).replaceAll(path.sep, "/"), fs.readFileSync(file, "base64")]);
}

// The module is most of the download. It repeats itself over longer distances than gzip sees.
const BROTLI = { params: { [constants.BROTLI_PARAM_QUALITY]: 9, [constants.BROTLI_PARAM_LGWIN]: 24 } };

const template = fs.readFileSync("src/index.html", "utf8");
const workers = { compiler: bundle("src/worker.ts"), unpack: bundle("src/unpack-worker.ts") };
const script = bundle("src/main.ts", { WORKER_SCRIPTS: JSON.stringify(workers) });
const exampleFiles = [...template.matchAll(/data-example="(.+?)"/g)].flatMap(([, example = ""]) => filesOf(example));
/** @type {Record<string, string>} */
const parts = {
  script,
  scriptHash: createHash("sha256").update(script).digest("base64"),
  style: bundle("src/style.css"),
  examples: gzipSync(JSON.stringify(exampleFiles), { level: 9 }).toString("base64"),
  wasm: brotliCompressSync(fs.readFileSync("generated/modpacker_web_bg.wasm"), BROTLI).toString("base64"),
};
const page = template.replace(/\{\{(\w+)\}\}/g, (_, /** @type {string} */ name) => parts[name] ?? "");
fs.mkdirSync(out, { recursive: true });
fs.writeFileSync(path.join(out, "index.html"), page);
console.log(`Wrote ${path.join(out, "index.html")}`);

if (process.argv.includes("--serve")) {
  const { port } = await (await esbuild.context({})).serve({ servedir: out, host: "127.0.0.1" });
  console.log(`Serving it at http://127.0.0.1:${port}/ until you press Ctrl+C`);
}
