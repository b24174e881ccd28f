// Keeps a folder in the compiler's memory equal to what a source lists.
import type { Compiler } from "./compiler.ts";
import { MAX_BYTES, MAX_FILES, tooLarge } from "./limits.ts";
import { isReleaseFile } from "./release-files.ts";

const isZip = (path: string) => /^[^/]*\.zip$/i.test(path);
const stamp = (file: File) => `${file.size} ${file.lastModified}`;

export function refuseEmpty(files: Map<string, File>) {
  if (!files.size) throw new Error("That holds no files. Drop a mod’s folder, or its zip.");
}

export class Mirror {
  #stamps = new Map<string, string>();
  isFromZip = false;
  /** Whether files were given without their folder. */
  areLoose = false;

  constructor(readonly compiler: Compiler, readonly root: string) {}

  differsFrom(files: Map<string, File>) {
    return files.size !== this.#stamps.size || [...files].some(([path, file]) => this.#stamps.get(path) !== stamp(file));
  }

  /** Without `readsAll`, it reads only the files whose size or time has changed. */
  async update(files: Map<string, File>, readsAll: boolean) {
    const paths = [...files.keys()];
    const old = this.#stamps;
    this.#stamps = new Map([...files].map(([path, file]) => [path, stamp(file)]));
    refuseEmpty(files);
    if (files.size > MAX_FILES || [...files.values()].reduce((sum, file) => sum + file.size, 0) > MAX_BYTES) throw tooLarge();
    if (paths.every((path) => /^[^/]*\.(7z|rar|gz|tar)$/i.test(path))) throw new Error("This page opens only zip archives. Extract that one, and drop the folder.");

    // Loose files are the contents of a mod, which then needs a folder.
    const areLoose = paths.some((path) => !path.includes("/") && !isZip(path) && !isReleaseFile(path));
    const unpacks = (path: string) => isZip(path) && !areLoose;
    const place = (path: string) => `${this.root}/${areLoose ? "Mod/" : ""}${unpacks(path) ? path.slice(0, -".zip".length) : path}`;
    [this.isFromZip, this.areLoose] = [paths.some(unpacks), areLoose];

    const changed = [...files].filter(([path, file]) => readsAll || old.get(path) !== stamp(file));
    const placed = (zips: boolean) => changed.filter(([path]) => unpacks(path) === zips).map(([path, file]): [string, File] => [place(path), file]);
    const removed = readsAll ? [this.root] : [...old.keys()].filter((path) => !files.has(path)).map(place);
    await this.compiler.call("update", removed, placed(false), placed(true));
  }
}
