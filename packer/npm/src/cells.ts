import { PackError } from "./error.js";
import { decoder } from "./host.js";
import type { Reader } from "./reader.js";
import type { RowId, Value } from "./types.js";

/** The kinds of cell in `packer/c/src/cells/writer.rs`. */
const ABSENT = 0;
const NULL = 1;
const INT = 2;
const FLOAT = 3;
const TEXT = 4;
const DATA = 5;
const START = 6;

/** The size of `ModpackerCellArrays`, which has five words. */
const ARRAYS = 20;

/** For generated code alone: a table's values, one after another. */
export class Cells {
  readonly #reader: Reader;
  readonly #table: string;
  readonly #kinds: Uint8Array;
  /** Three views of the same eight bytes for each cell. */
  readonly #halves: Int32Array;
  readonly #floats: Float64Array;
  readonly #wholes: BigInt64Array;
  readonly #text: string;
  #next = 0;
  /** Of the record that is being read. */
  #id: unknown;

  /**
   * Nothing may call the reader while these are read, since that could move its memory.
   * @internal
   */
  constructor(reader: Reader, address: number, table: string) {
    const [kinds = 0, contents = 0, count = 0, text = 0, length = 0] = reader.withRoom(ARRAYS, (arrays) => {
      reader.raw("cells_arrays", address, arrays);
      return [...new Uint32Array(reader.host.memory.buffer, arrays, ARRAYS / 4)];
    });

    const memory = reader.host.memory.buffer;
    this.#reader = reader;
    this.#table = table;
    this.#kinds = new Uint8Array(memory, kinds, count);
    this.#halves = new Int32Array(memory, contents, 2 * count);
    this.#floats = new Float64Array(memory, contents, count);
    this.#wholes = new BigInt64Array(memory, contents, count);
    this.#text = decoder.decode(reader.host.bytes(text, length));
  }

  /** @internal */
  records<Id, Record>(id: (cells: Cells) => Id, record: (cells: Cells) => Record): Map<Id, Record> {
    const records = new Map<Id, Record>();
    for (let left = this.int(); left > 0; left--) {
      this.#id = undefined;
      records.set((this.#id = id(this)), record(this));
    }

    if (this.#next < this.#kinds.length) throw this.#misfit("it has more values than the code reads");
    return records;
  }

  int(): number {
    const at = this.#take(INT);
    const low = this.#halves[2 * at] ?? 0;
    if (this.#halves[2 * at + 1] === low >> 31) return low;

    const number = Number(this.#wholes[at]);
    if (Number.isSafeInteger(number)) return number;
    const advice = `give its field a \`max\` above ${Number.MAX_SAFE_INTEGER}, and \`modpacker codegen\` makes it a bigint`;
    throw this.#misfit(`it has ${String(this.#wholes[at])}, which a JavaScript number would round: ${advice}`);
  }

  bigint(): bigint {
    return this.#wholes[this.#take(INT)] ?? 0n;
  }

  number(): number {
    return this.#floats[this.#take(FLOAT)] ?? 0;
  }

  bool(): boolean {
    return this.int() !== 0;
  }

  text(): string {
    const at = this.#take(TEXT);
    const start = this.#halves[2 * at] ?? 0;
    return this.#text.substring(start, start + (this.#halves[2 * at + 1] ?? 0));
  }

  /** One that is too large for a number is a text. */
  rowId(): RowId {
    if (this.#kinds[this.#next] === TEXT) return this.text();

    const whole = this.bigint();
    return Number.isSafeInteger(Number(whole)) ? Number(whole) : String(whole);
  }

  data(): Value {
    return this.#reader.value(Number(this.#wholes[this.#take(DATA)]));
  }

  /** Of a record, a group or a tuple. */
  start(): void {
    this.#take(START);
  }

  list<T>(item: () => T): T[] {
    const items: T[] = [];
    for (let left = this.int(); left > 0; left--) items.push(item());
    return items;
  }

  map<K, V>(key: () => K, value: () => V): Map<K, V> {
    const entries = new Map<K, V>();
    for (let left = this.int(); left > 0; left--) entries.set(key(), value());
    return entries;
  }

  /** A tuple without the parts that are left off its end. */
  shortened<T extends readonly unknown[]>(parts: T): T {
    const end = parts.indexOf(undefined);
    return end < 0 ? parts : (parts.slice(0, end) as unknown as T);
  }

  /** Passes over the next cell if the record lacks its field. */
  skipAbsent(): boolean {
    return this.#skip(ABSENT);
  }

  skipNull(): boolean {
    return this.#skip(NULL);
  }

  #skip(kind: number): boolean {
    if (this.#kinds[this.#next] !== kind) return false;
    this.#next++;
    return true;
  }

  #take(kind: number): number {
    if (this.#kinds[this.#next] !== kind) throw this.#misfit("a value has another type than its field");
    return this.#next++;
  }

  #misfit(why: string): PackError {
    const record = this.#id === undefined ? "an id" : `\`${this.#id as string}\``;
    const message = `the record does not fit the type: ${record} in \`${this.#table}\`: ${why}`;
    return new PackError("shape", `the game's data cannot be read: ${message}`);
  }
}
