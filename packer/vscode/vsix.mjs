// Builds the extension around a modpacker program: npm run vsix -- PROGRAM OUT.vsix [PLATFORM]
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

const here = import.meta.dirname;
const root = path.join(here, "../..");

/**
 * The extension takes the version of its program, so that Cargo.toml alone gives it.
 * @param {string} program
 */
function manifest(program) {
  const source = JSON.parse(fs.readFileSync(path.join(here, "package.json"), "utf8"));
  const version = execFileSync(program, ["--version"], { encoding: "utf8" }).trim().split(" ")[1];
  const files = ["extension.js", "bin", "json", "schemas", "README.md", "LICENSE", "NOTICES.txt"];
  return { ...source, version, files, scripts: undefined, devDependencies: undefined };
}

/**
 * Writes the code as one file, and gives the files that went into it.
 * @param {string} outfile
 */
async function bundle(outfile) {
  const { metafile } = await build({
    absWorkingDir: here,
    entryPoints: ["src/extension.ts"],
    outfile,
    bundle: true,
    metafile: true,
    platform: "node",
    target: "node20",
    external: ["vscode"],
  });
  return Object.keys(metafile.inputs);
}

/**
 * The licences of the bundled packages, which ask to travel with their code.
 * @param {string[]} bundledFiles
 */
function notices(bundledFiles) {
  const packages = new Set(bundledFiles.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
  const texts = [...packages].sort().map((folder) => {
    const licence = fs.readdirSync(path.join(here, folder)).find((file) => /^licen[cs]e/i.test(file));
    if (!licence) throw new Error(`${folder} has no licence file`);
    return `== ${path.basename(folder)} ==\n\n${fs.readFileSync(path.join(here, folder, licence), "utf8")}`;
  });
  return texts.join("\n\n");
}

const [programArgument, outArgument, platform = `${process.platform}-${process.arch}`] = process.argv.slice(2);
if (!programArgument || !outArgument) {
  console.error("usage: npm run vsix -- PROGRAM OUT.vsix [PLATFORM]");
  process.exit(2);
}
// npm runs a script in the package's folder, and keeps the caller's in INIT_CWD.
const callerFolder = process.env.INIT_CWD ?? ".";
const program = path.resolve(callerFolder, programArgument);
const out = path.resolve(callerFolder, outArgument);

const stage = fs.mkdtempSync(path.join(os.tmpdir(), "modpacker-vsix-"));
try {
  fs.writeFileSync(path.join(stage, "package.json"), JSON.stringify(manifest(program), null, 2));
  const bundledFiles = await bundle(path.join(stage, "extension.js"));
  fs.writeFileSync(path.join(stage, "NOTICES.txt"), notices(bundledFiles));
  fs.copyFileSync(path.join(here, "README.md"), path.join(stage, "README.md"));
  fs.cpSync(path.join(here, "json"), path.join(stage, "json"), { recursive: true });
  fs.copyFileSync(path.join(root, "LICENSE"), path.join(stage, "LICENSE"));
  const programName = platform.startsWith("win32") ? "modpacker.exe" : "modpacker";
  fs.mkdirSync(path.join(stage, "bin"));
  fs.copyFileSync(program, path.join(stage, "bin", programName));
  for (const schema of ["modpacker.schema.json", "game.schema.json", "manifest.schema.json"]) {
    fs.cpSync(path.join(root, "docs/reference", schema), path.join(stage, "schemas", schema));
  }
  await createVSIX({ cwd: stage, packagePath: out, target: platform, dependencies: false, allowMissingRepository: true });
} finally {
  fs.rmSync(stage, { recursive: true });
}
