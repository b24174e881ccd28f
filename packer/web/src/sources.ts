// The ways in which a browser hands over files. None of them asks for the right to write.
import { MAX_FILES, tooLarge } from "./limits.ts";

export interface Source {
  /** Each file as it is now, by its path with `/`. */
  list(): Promise<Map<string, File>>;
  /** Whether `list` sees later saves. */
  isLive: boolean;
  /** Asks for the same thing anew, where it is not live. */
  pickAgain?: () => void;
}

/** A file, or a folder. */
type Entry = { name: string } & ({ file(): Promise<File> } | { children(): Promise<Entry[]> });

/** These never ship, and may be far larger than the mod. */
const VERSION_CONTROL = new Set([".git", ".hg", ".svn"]);

function live(entries: Entry[]): Source {
  async function list() {
    const files = new Map<string, File>();
    let count = 0;
    async function walk(entry: Entry, path: string): Promise<void> {
      count += 1;
      if (count > MAX_FILES) throw tooLarge();
      if (VERSION_CONTROL.has(entry.name)) return;
      const failed = (): never => {
        throw new Error(`Cannot read \`${path}\`. Has it been moved, or is it still in the cloud?`);
      };
      if ("file" in entry) files.set(path, await entry.file().catch(failed));
      else await Promise.all((await entry.children().catch(failed)).map((child) => walk(child, `${path}/${child.name}`)));
    }
    await Promise.all(entries.map((entry) => walk(entry, entry.name)));
    return files;
  }
  return { list, isLive: true };
}

function ofDropped(entry: FileSystemEntry): Entry {
  const { name } = entry;
  if (entry.isFile) return { name, file: () => new Promise((resolve, reject) => { (entry as FileSystemFileEntry).file(resolve, reject); }) };
  async function children() {
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const all: Entry[] = [];
    for (;;) {
      const some = await new Promise<FileSystemEntry[]>((resolve, reject) => { reader.readEntries(resolve, reject); });
      if (!some.length) return all;
      all.push(...some.map(ofDropped));
    }
  }
  return { name, children };
}

function ofHandle(handle: FileSystemHandle): Entry {
  const { name } = handle;
  if (handle.kind === "file") return { name, file: () => (handle as FileSystemFileHandle).getFile() };
  async function children() {
    const all: Entry[] = [];
    for await (const child of (handle as FileSystemDirectoryHandle).values()) all.push(ofHandle(child));
    return all;
  }
  return { name, children };
}

export function fixed(files: Map<string, File>): Source {
  return { list: () => Promise.resolve(files), isLive: false };
}

function ofFiles(files: Iterable<File>) {
  const named = [...files].map((file) => [file.webkitRelativePath || file.name, file] as const);
  return fixed(new Map(named.filter(([path]) => !path.split("/").some((name) => VERSION_CONTROL.has(name)))));
}

/** It must be called while the drop is being handled. */
export function dropped(data: DataTransfer): Source {
  const items = [...data.items] as (DataTransferItem & { getAsFileSystemHandle?: () => Promise<FileSystemHandle | null> })[];
  // In a page that was opened from the disk, Chromium's entries cannot be read.
  if (location.protocol === "file:" && items[0]?.getAsFileSystemHandle) {
    const handles = Promise.all(items.map(async (item) => item.getAsFileSystemHandle?.()));
    const source = handles.then((all) => ofHandles(all.filter((handle) => handle != null), "Press “Choose a folder” instead."));
    return { list: async () => (await source).list(), isLive: true };
  }

  const entries = items.map((item) => item.webkitGetAsEntry()).filter((entry) => entry !== null);
  return entries.length ? live(entries.map(ofDropped)) : ofFiles(data.files);
}

/** Calls `use` each time that something is picked in `input`. */
export function onPick(input: HTMLInputElement, use: (source: Source) => void) {
  input.onchange = () => {
    const source = ofFiles(input.files ?? []);
    input.value = "";
    use({ ...source, pickAgain: input.click.bind(input) });
  };
}

/** Whether handles have turned out to hide files. */
let handlesHideFiles = false;

/** Chromium may bar a page from kinds of file that it takes for dangerous, and mods have some of them. */
async function hidesFiles(folder: FileSystemDirectoryHandle) {
  const answers = await Promise.allSettled(["a.ini", "a.cfg", "a.dll"].map((name) => folder.getFileHandle(name)));
  return answers.some((answer) => answer.status === "rejected" && answer.reason instanceof TypeError);
}

/** `advice` is for a browser that hides files. */
async function ofHandles(handles: FileSystemHandle[], advice: string) {
  const folder = handles.find((handle) => handle.kind !== "file");
  if (folder && (await hidesFiles(folder as FileSystemDirectoryHandle))) {
    handlesHideFiles = true;
    throw new Error(`Your browser hides some files, such as \`.ini\` files, in a folder that is given this way. ${advice}`);
  }
  return live(handles.map(ofHandle));
}

/** `undefined` in a browser that cannot keep a picked folder open. */
export function pickLiveFolder(): Promise<Source> | undefined {
  const browser = window as { showDirectoryPicker?: (options: { mode: "read" }) => Promise<FileSystemDirectoryHandle> };
  if (handlesHideFiles) return undefined;
  return browser.showDirectoryPicker?.({ mode: "read" }).then((folder) => ofHandles([folder], "Choose it once more, which is then done another way."));
}
