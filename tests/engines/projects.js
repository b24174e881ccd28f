// Makes projects outside the checkout, which install the packages that `cargo xtask dist` has built.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const here = fileURLToPath(new URL(".", import.meta.url));
export const root = path.join(here, "../..");
export const target = process.env.CARGO_TARGET_DIR ?? path.join(root, "target");
export const modpacker = process.env.MODPACKER ?? path.join(target, "release/modpacker");
export const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "modpacker-"));
process.on("exit", () => process.env.KEEP || fs.rmSync(scratch, { recursive: true }));

const version = /^version = "(.*)"/m.exec(fs.readFileSync(path.join(root, "Cargo.toml"), "utf8"))[1];

/** Gives what the program prints, and throws if it fails. */
export function run(cwd, program, args, env = {}) {
  const done = spawnSync(program, args, { cwd, env: { ...process.env, ...env }, encoding: "utf8", maxBuffer: 1 << 30 });
  if (done.status !== 0) throw new Error(`${program} ${args.join(" ")}: ${done.error ?? done.signal ?? ""}\n${done.stdout}${done.stderr}`);
  return done.stdout;
}

/** One of the programs that npm has installed for these tests. */
export function tool(name) {
  return path.join(here, "node_modules/.bin", name);
}

/** Writes `files` into a folder of the scratch folder, and gives its path. */
export function project(name, files) {
  const folder = path.join(scratch, name);
  fs.mkdirSync(folder, { recursive: true });
  for (const [file, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
    fs.writeFileSync(path.join(folder, file), content);
  }
  return folder;
}

export function source(file) {
  return fs.readFileSync(path.join(here, file), "utf8");
}

/** The path of the file in `dist` whose name starts with `start` and the version. */
export function built(start, extension) {
  const dist = path.join(root, "dist");
  const name = fs.readdirSync(dist).find((name) => name.startsWith(start + version) && name.endsWith(extension));
  if (!name) throw new Error("run `cargo xtask dist c unity nuget npm` first");
  return path.join(dist, name);
}

/** Gives the folder that the archive has. */
export function untar(archive, name) {
  const folder = project(name, {});
  run(folder, "tar", ["-xzf", archive]);
  return path.join(folder, fs.readdirSync(folder)[0]);
}

/** Compiles `code` with the shared or the static library, and gives the program's path. */
export function cProgram(name, code, { isStatic = false, compiler = ["cc", "-std=c99"] } = {}) {
  const [folder, library] = [project(name, { "main.c": code }), untar(built("modpacker-c-", ".tar.gz"), `${name}-library`)];
  const lib = path.join(library, "lib");
  const link = isStatic ? [`${lib}/libmodpacker_reader.a`, "-ldl", "-lm"] : [`-L${lib}`, "-lmodpacker_reader", `-Wl,-rpath,${lib}`];

  const flags = [...compiler.slice(1), "-g", "-Wall", "-Wextra", "-Werror", "-pedantic", `-I${library}/include`];
  run(folder, compiler[0], [...flags, "main.c", "-x", "none", ...link, "-pthread", "-o", "main"]);
  return path.join(folder, "main");
}

export function dotnet(folder, args) {
  return run(folder, "dotnet", args, { NUGET_PACKAGES: path.join(scratch, "nuget"), MSBUILDDISABLENODEREUSE: "1", UseSharedCompilation: "false" });
}

/** Builds a project into its folder `out`. Unless it has the binding's sources, it installs the NuGet package. */
export function dotnetProject(name, files, { framework = "net8.0", hasSources = false } = {}) {
  const packages = project("packages", {});
  fs.copyFileSync(built("Modpacker.", ".nupkg"), path.join(packages, `Modpacker.${version}.nupkg`));

  const folder = project(name, {
    ...files,
    "nuget.config": `<configuration><packageSources><clear/><add key="dist" value="${packages}"/></packageSources></configuration>`,
    "Game.csproj": `<Project Sdk="Microsoft.NET.Sdk">
      <PropertyGroup>
        <TargetFramework>${framework}</TargetFramework><OutputType>Exe</OutputType><UseAppHost>false</UseAppHost>
        <Nullable>enable</Nullable><TreatWarningsAsErrors>true</TreatWarningsAsErrors><NuGetAudit>false</NuGetAudit>
        <GenerateDocumentationFile>true</GenerateDocumentationFile><NoWarn>CS1591</NoWarn>
        <AllowUnsafeBlocks>${hasSources}</AllowUnsafeBlocks>
      </PropertyGroup>
      ${hasSources ? "" : `<ItemGroup><PackageReference Include="Modpacker" Version="${version}"/></ItemGroup>`}
    </Project>`,
  });
  dotnet(folder, ["build", "--configuration", "Release", "--output", "out", "--verbosity", "quiet"]);
  return folder;
}

/** Installs the npm package, and compiles the project's TypeScript beside itself, as strictly as can be. */
export function npmProject(name, files) {
  const strict = ["strict", "noUnusedLocals", "noUnusedParameters", "exactOptionalPropertyTypes", "noUncheckedIndexedAccess"];
  strict.push("noImplicitReturns", "noFallthroughCasesInSwitch", "verbatimModuleSyntax", "erasableSyntaxOnly", "declaration");
  const compilerOptions = {
    ...Object.fromEntries(strict.map((flag) => [flag, true])),
    target: "es2022",
    module: "nodenext",
  };

  const folder = project(name, { ...files, "package.json": '{ "type": "module" }', "tsconfig.json": JSON.stringify({ compilerOptions }) });
  run(folder, "npm", ["install", "--offline", "--no-audit", "--no-fund", built("modpacker-", ".tgz")]);
  run(folder, tool("tsc"), []);
  return folder;
}

/** What `codegen` writes for a folder or a pack. */
export function generated(from, extension) {
  const out = path.join(fs.mkdtempSync(path.join(scratch, "code-")), `tables.${extension}`);
  run(scratch, modpacker, ["codegen", from, "--out", out]);
  return fs.readFileSync(out, "utf8");
}
