// The files that the reader asks for by name. `packer/c/src/host.rs` is the other side.

export interface HostFile {
  readonly size: number;
  read(buffer: Uint8Array, position: number): number;
  close(): void;
}

/** What differs between Node.js and a browser. Its functions give undefined for what does not exist. */
export interface Platform {
  compile(): Promise<WebAssembly.Module>;
  /** Undefined for a source that must be fetched. */
  pathOf(source: string | URL): string | undefined;
  open(path: string): HostFile | undefined;
  list(folder: string): string[] | undefined;
}

/** What has been fetched under a name: its bytes, nothing, or the reason why that failed. */
export type Fetched = Map<string, Uint8Array | undefined | Error>;

const MISSING = -1;
const FAILED = -2;
const encoder = new TextEncoder();
export const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

function inMemory(bytes: Uint8Array): HostFile {
  return {
    size: bytes.length,
    read(buffer, position) {
      const part = bytes.subarray(position, position + buffer.length);
      buffer.set(part);
      return part.length;
    },
    close: () => undefined,
  };
}

export class Host {
  /** For the call that is being made. */
  fetched: Fetched = new Map();
  memory = new WebAssembly.Memory({ initial: 0, maximum: 0 });
  readonly #platform: Platform;
  readonly #files = new Map<number, HostFile>();
  #opened = 0;
  #cause = "";

  constructor(platform: Platform) {
    this.#platform = platform;
  }

  readonly imports = {
    open: (path: number, size: number): number => this.#keep(() => this.#open(decoder.decode(this.bytes(path, size)))),
    list: (path: number, size: number): number => this.#keep(() => this.#list(decoder.decode(this.bytes(path, size)))),
    size: (file: number): number => this.#files.get(file)?.size ?? 0,
    read: (file: number, buffer: number, size: number, position: number): number =>
      this.#attempt(() => this.#files.get(file)?.read(this.bytes(buffer, size), position) ?? MISSING),
    close: (file: number): void => {
      this.#files.get(file)?.close();
      this.#files.delete(file);
    },
    cause: (buffer: number, size: number): number => encoder.encodeInto(this.#cause, this.bytes(buffer, size)).written,
  };

  /** A view that lasts until the memory grows. WebAssembly gives its unsigned numbers as signed ones. */
  bytes(address: number, size: number): Uint8Array {
    return new Uint8Array(this.memory.buffer, address >>> 0, size >>> 0);
  }

  closeAll(): void {
    this.#files.forEach((_, file) => {
      this.imports.close(file);
    });
  }

  #open(path: string): HostFile | undefined {
    if (!this.fetched.has(path)) return this.#platform.open(path);

    const bytes = this.fetched.get(path);
    if (bytes instanceof Error) throw bytes;
    return bytes && inMemory(bytes);
  }

  #list(folder: string): HostFile | undefined {
    const paths = this.#platform.list(folder);
    return paths && inMemory(encoder.encode(paths.map((path) => `${path}\0`).join("")));
  }

  #keep(open: () => HostFile | undefined): number {
    return this.#attempt(() => {
      const file = open();
      if (!file) return MISSING;

      this.#files.set(++this.#opened, file);
      return this.#opened;
    });
  }

  /** An exception must not pass through the reader, which would be left halfway. */
  #attempt(work: () => number): number {
    try {
      return work();
    } catch (error) {
      this.#cause = error instanceof Error ? error.message : String(error);
      return FAILED;
    }
  }
}
