// Calls the C library, which is built as WebAssembly. `modpacker.h` has its functions and its structs.
import { errorKind, PackError } from "./error.js";
import { decoder, Host, type Platform } from "./host.js";
import type { Value } from "./types.js";

/** A text is passed as its address, and so is a list of texts. */
export type Argument = number | bigint | string | readonly string[];
type Exports = Record<string, (...values: (number | bigint)[]) => number>;

/** `ModpackerValue`: where its members are, and its kinds. */
const VALUE = { integer: 0, number: 8, text: 16, key: 24, items: 32, count: 36, kind: 40, size: 48 };
const [BOOL, INT, FLOAT, TEXT, LIST, MAP] = [1, 2, 3, 4, 5, 6];

const encoder = new TextEncoder();
const forgotten = new FinalizationRegistry<Host>((host) => {
  host.closeAll();
});

/** One instance for each `Layers`, so that its memory goes when that does. */
export class Reader {
  readonly host: Host;
  readonly #exports: Exports;
  /** Why it takes no more calls. */
  #ended: PackError | undefined;

  private constructor(host: Host, instance: WebAssembly.Instance) {
    this.host = host;
    this.#exports = instance.exports as Exports;
    host.memory = instance.exports.memory as WebAssembly.Memory;
    forgotten.register(this, host);
  }

  static async start(platform: Platform, module: WebAssembly.Module): Promise<Reader> {
    const host = new Host(platform);
    return new Reader(host, await WebAssembly.instantiate(module, { host: host.imports }));
  }

  close(): void {
    this.#ended ??= new PackError("argument", "the pack has been closed");
    this.host.closeAll();
  }

  /** Calls `modpacker_NAME` with numbers alone. */
  raw(name: string, ...values: (number | bigint)[]): number {
    if (this.#ended) throw this.#ended;
    try {
      return (this.#exports[`modpacker_${name}`] as Exports[string])(...values) >>> 0;
    } catch (cause) {
      // A panic, or the end of the memory. Neither unwinds in WebAssembly.
      this.#ended = new PackError("internal", "the game's data cannot be read: modpacker has a fault", { cause });
      throw this.#ended;
    }
  }

  /** The same for a function that frees something, which an ended reader need not do. */
  free(name: string, ...values: number[]): void {
    if (!this.#ended) this.raw(name, ...values);
  }

  /** Lends `work` the address of so many bytes. */
  withRoom<T>(size: number, work: (address: number) => T): T {
    const address = this.raw("allocate", size);
    if (address === 0) throw new RangeError("modpacker is out of memory");
    try {
      return work(address);
    } finally {
      this.free("deallocate", address, size);
    }
  }

  /** Calls a function that can fail. */
  call(name: string, ...values: Argument[]): void {
    const texts = values.flat().flatMap((value) => (typeof value === "string" ? [value] : []));
    if (texts.some((text) => text.includes("\0"))) throw new PackError("argument", "a text has a zero character");

    // The address of each text comes first, so that those of a list stand together.
    const room = texts.reduce((size, text) => size + 4 + 3 * text.length + 1, 0);
    const error = this.withRoom(room, (table) => {
      const view = this.#view();
      let end = table + 4 * texts.length;
      texts.forEach((text, position) => {
        view.setUint32(table + 4 * position, end, true);
        end += encoder.encodeInto(`${text}\0`, this.host.bytes(end, table + room - end)).written;
      });

      let next = table;
      const asNumber = (value: Argument): number | bigint => {
        if (typeof value === "number" || typeof value === "bigint") return value;
        const entry = next;
        next += typeof value === "string" ? 4 : 4 * value.length;
        return typeof value === "string" ? view.getUint32(entry, true) : entry;
      };
      return this.raw(name, ...values.map(asNumber));
    });

    if (error !== 0) throw this.#takeError(error);
  }

  /** The same for one whose last argument takes an address or a count, which this gives. */
  get(name: string, ...values: Argument[]): number {
    return this.withRoom(4, (result) => {
      this.call(name, ...values, result);
      return this.word(result);
    });
  }

  /** The same for one that gives a `ModpackerValue`. */
  getValue(name: string, ...values: Argument[]): unknown {
    const address = this.get(name, ...values);
    const value = this.value(address);
    this.free("value_free", address);
    return value;
  }

  word(address: number): number {
    return this.#view().getUint32(address, true);
  }

  value(address: number, view = this.#view()): Value {
    const word = (at: number): number => view.getUint32(at, true);
    const text = (at: number): string => decoder.decode(this.host.bytes(word(at), word(at + 4)));
    const items = (): number[] =>
      Array.from({ length: word(address + VALUE.count) }, (_, position) => word(address + VALUE.items) + position * VALUE.size);

    switch (word(address + VALUE.kind)) {
      case BOOL:
        return word(address + VALUE.integer) !== 0;
      case INT: {
        const number = view.getFloat64(address + VALUE.number, true);
        return Number.isSafeInteger(number) ? number : view.getBigInt64(address + VALUE.integer, true);
      }
      case FLOAT:
        return view.getFloat64(address + VALUE.number, true);
      case TEXT:
        return text(address + VALUE.text);
      case LIST:
        return items().map((item) => this.value(item, view));
      case MAP:
        return Object.fromEntries(items().map((item) => [text(item + VALUE.key), this.value(item, view)]));
      default:
        return null;
    }
  }

  #view(): DataView {
    return new DataView(this.host.memory.buffer);
  }

  #takeError(address: number): PackError {
    const [kind, start] = [this.word(address), this.word(address + 4)];
    const rest = new Uint8Array(this.host.memory.buffer, start);
    const message = decoder.decode(rest.subarray(0, rest.indexOf(0)));

    this.free("error_free", address);
    return new PackError(errorKind(kind), message);
  }
}
