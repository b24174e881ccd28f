// What the user has given the page, and the mod in it that is open.
import { Compiler } from "./compiler.ts";
import { Mirror, isRelease } from "./mirror.ts";
import type { Source } from "./sources.ts";
import type { Checked } from "./types.ts";

export class OpenMod {
  readonly compiler = new Compiler();
  #mirror = new Mirror(this.compiler, "/dropped");
  #isWhole = false;
  /** The folders that can be checked, and the one that is. */
  folders: string[] = [];
  folder = "";
  checked?: Checked;
  hasOlder = false;

  hasChanged(files: Map<string, File>) {
    return this.#mirror.differsFrom(files);
  }

  /** Without `readsAll`, a file's size and time tell whether it has changed. */
  async load(files: Map<string, File>, readsAll: boolean) {
    const wasWhole = this.#isWhole;
    this.#isWhole = false;
    await this.#mirror.update(files, readsAll || !wasWhole);
    this.#isWhole = true;
    const { root, isFromZip } = this.#mirror;
    const found = await this.compiler.call("mods", root, isFromZip);
    this.folders = found.map((folder) => folder.slice(root.length + 1));
    const [likeliest] = this.folders;
    if (likeliest === undefined) {
      const hint = "That is a release, not a mod. Open the mod’s folder or zip first, and then drop this to see what has changed.";
      throw new Error([...files.keys()].some(isRelease) ? hint : "That zip holds no files.");
    }
    await this.check(this.folders.includes(this.folder) ? this.folder : likeliest);
  }

  async check(folder: string) {
    if (folder !== this.folder && this.hasOlder) {
      this.hasOlder = false;
      await this.compiler.call("forgetOlder");
    }
    this.folder = folder;
    this.checked = await this.compiler.call("check", `${this.#mirror.root}/${folder}`);
  }

  async compareWith(source: Source) {
    const older = new Mirror(this.compiler, "/older");
    await older.update(await source.list(), true);
    await this.compiler.call("setOlder", older.root);
    this.hasOlder = true;
  }
}
