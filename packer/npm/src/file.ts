import type { Reader } from "./reader.js";

const PIECE = 256 << 10;

/** A file of a pack that is being read. */
export class PackFile {
  readonly #reader: Reader;
  #address: number;

  constructor(reader: Reader, address: number) {
    this.#reader = reader;
    this.#address = address;
  }

  /** The next bytes, or undefined at the end. It closes the file then, and after an error. */
  next(): Uint8Array<ArrayBuffer> | undefined {
    const reader = this.#reader;
    let piece;
    try {
      piece = reader.withRoom(PIECE, (buffer) => {
        const count = reader.get("file_read", this.#address, buffer, PIECE);
        return count > 0 ? reader.host.bytes(buffer, count).slice() : undefined;
      });
    } finally {
      if (!piece) this.close();
    }
    return piece;
  }

  whole(): Uint8Array<ArrayBuffer> {
    const pieces = [];
    for (let piece = this.next(); piece; piece = this.next()) pieces.push(piece);

    const bytes = new Uint8Array(pieces.reduce((size, piece) => size + piece.length, 0));
    pieces.forEach((piece, position) => {
      bytes.set(piece, position * PIECE);
    });
    return bytes;
  }

  stream(): ReadableStream<Uint8Array<ArrayBuffer>> {
    return new ReadableStream({
      pull: (controller) => {
        const piece = this.next();
        if (piece) controller.enqueue(piece);
        else controller.close();
      },
      cancel: () => {
        this.close();
      },
    });
  }

  close(): void {
    this.#reader.free("file_close", this.#address);
    this.#address = 0;
  }
}
