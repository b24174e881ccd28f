// What the user has given the page, and the mod in it that is open.
import { Compiler } from "./compiler.ts";
import { Mirror } from "./mirror.ts";
import { holdsOnlyReleases, isReleaseOf } from "./release-files.ts";
import { type Source, fixed } from "./sources.ts";
import { messageOf } from "./status.ts";
import type { CheckResult } from "./types.ts";

const topNames = (paths: string[]) => [...new Set(paths.map((path) => path.split("/")[0]))].sort().join("/");

export class OpenMod {
  readonly compiler = new Compiler();
  readonly mirror = new Mirror(this.compiler, "/dropped");
  source = fixed(new Map());
  /** The folders that can be checked, and the one that is. */
  folders: string[] = [];
  folder = "";
  /** Whether it is checked for conflicts with the other folders. */
  isTogether = false;
  /** The name of the release that it is compared with. */
  older?: string;

  #result?: CheckResult;
  #names = "";
  /** Where the packs that it builds on were put, the latest first. */
  #packFolders: string[] = [];
  #listError?: string;
  #loadError?: string;
  #failedListings = 0;
  #lastTask: Promise<unknown> = Promise.resolve();

  get result() {
    if (!this.#result) throw new Error("The mod has not been checked yet.");
    return this.#result;
  }

  /** The names and the paths of what it builds on, and does not find. */
  get missing() {
    const { game, mods = [], paths = [] } = this.result.missing ?? {};
    return [...(game ? [game] : []), ...mods, ...paths];
  }

  /** Why `result` is not that of the files as they are now. */
  get whyOutOfDate() {
    return this.#listError ?? this.#loadError;
  }

  /** Whether `paths` are a new save of it. */
  isOpenedFrom(paths: string[]) {
    return this.compiler.isAlive && topNames(paths) === this.#names;
  }

  /** Whether the releases at `paths` are of its game or its dependencies, and not its own. */
  buildsOn(paths: string[]) {
    const { name, buildsOnOthers } = this.result;
    return this.missing.length > 0 || (buildsOnOthers && !paths.some((path) => isReleaseOf(name, path)));
  }

  open(source: Source, files: Map<string, File>) {
    return this.#inTurn(async () => {
      [this.source, this.#names, this.#listError] = [source, topNames([...files.keys()]), undefined];
      await this.#load(files, true);
    });
  }

  /** Whether a `refresh` would show something new. */
  async hasChanged() {
    try {
      const files = await this.source.list();
      this.#failedListings = 0;
      return this.#listError !== undefined || this.mirror.differsFrom(files);
    } catch {
      // One failure may be an editor that is replacing a file just now.
      this.#failedListings += 1;
      return this.#failedListings > 1 && this.#listError === undefined;
    }
  }

  /** Checks it again if a file has been saved, and gives whether anything is new. A failure goes to `whyOutOfDate`. */
  refresh() {
    return this.#inTurn(async () => {
      let files;
      try {
        files = await this.source.list();
      } catch (error) {
        this.#listError = messageOf(error);
        return true;
      }

      const isBack = this.#listError !== undefined;
      this.#listError = undefined;
      if (!this.mirror.differsFrom(files)) return isBack;
      await this.#load(files, false);
      return true;
    });
  }

  check(folder: string, isTogether: boolean) {
    return this.#inTurn(async () => {
      this.isTogether = isTogether;
      await this.#check(folder);
    });
  }

  addPacks(source: Source) {
    return this.#inTurn(async () => {
      const packs = new Mirror(this.compiler, `/packs/${this.#packFolders.length}`);
      await packs.update(await source.list(), true);
      this.#packFolders.unshift(packs.root);

      const before = this.missing.join();
      await this.#check(this.folder);
      if (before && this.missing.join() === before) throw new Error("That has nothing that this mod needs.");
    });
  }

  compareWith(source: Source) {
    return this.#inTurn(async () => {
      const older = new Mirror(this.compiler, "/older");
      await older.update(await source.list(), true);
      this.older = await this.compiler.call("setOlder", older.root);
    });
  }

  async forgetOlder() {
    this.older = undefined;
    await this.compiler.call("forgetOlder");
  }

  /** A task takes several calls, and no other may come between them. */
  #inTurn<T>(task: () => Promise<T>) {
    const result = this.#lastTask.then(task);
    this.#lastTask = result.catch(() => undefined);
    return result;
  }

  /** A failure of the first check is thrown. A later one leaves the last result, marked as out of date. */
  async #load(files: Map<string, File>, readsAll: boolean) {
    const { mirror } = this;
    try {
      await mirror.update(files, readsAll || this.#loadError !== undefined);
      const found = await this.compiler.call("mods", mirror.root, mirror.isFromZip);
      this.folders = found.map((folder) => folder.slice(mirror.root.length + 1));

      const folder = this.folders.includes(this.folder) ? this.folder : this.folders[0];
      if (folder === undefined) {
        const hint = "That is a release, not a mod. Open the mod’s folder or zip first, and then drop this.";
        throw new Error(holdsOnlyReleases([...files.keys()]) ? hint : "That zip holds no files.");
      }
      await this.#check(folder);
      this.#loadError = undefined;
    } catch (error) {
      if (!this.#result) throw error;
      this.#loadError = messageOf(error);
    }
  }

  async #check(folder: string) {
    if (folder !== this.folder) await this.forgetOlder();
    this.folder = folder;

    const { root } = this.mirror;
    const mods = this.folders.map((other) => `${root}/${other}`);
    this.#result = await this.compiler.call("check", `${root}/${folder}`, [...this.#packFolders, root], mods, this.isTogether);
  }
}
