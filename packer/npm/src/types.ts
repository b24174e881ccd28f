import type { ErrorKind } from "./error.js";

/** Anything in a record. A whole number that a `number` cannot hold exactly is a `bigint`. */
export type Value = null | boolean | number | bigint | string | readonly Value[] | Fields;

/** A record, or a map in one. */
export interface Fields {
  readonly [key: string]: Value | undefined;
}

declare const brand: unique symbol;

/** An id that the compiler tells from those of other tables. */
export type Id<T, Name extends string> = T & { readonly [brand]: Name };

/** The number of a row, or the key that a record stands under. */
export type RowId = number | string;

/** A field of the type `range`. Both ends belong to it. */
export interface Range<T = number> {
  readonly min: T;
  readonly max: T;
}

/** A pack. A text is a path in Node.js, and a URL in a browser. Bytes are not copied, so leave them as they are. */
export type Source = string | URL | Uint8Array | ArrayBuffer | Blob;

export interface SignedBy {
  /** The text of a public key's file, or its second line. The pack's signed manifest must stand beside it. */
  readonly key: string;
}

/** The game's pack, or a mod's. */
export interface PackInfo {
  readonly name: string;
  readonly version: string | null;
  /** For a log: a sentence for each change that had nothing to act on. */
  readonly skipped: readonly string[];
}

/** A mod that is not loaded. */
export interface LeftOut {
  readonly path: string;
  readonly kind: ErrorKind;
  /** For a player. */
  readonly message: string;
}

/** A field, a record or a file that mods disagree about. */
export interface Collision {
  /** Null for a file. */
  readonly table: string | null;
  /** The record's id, or the file's path. */
  readonly id: string;
  /** A path with dots. Null for a file, and for a record as a whole. */
  readonly field: string | null;
  /** In load order. The last one counts. */
  readonly mods: readonly string[];
  /** For a log. */
  readonly message: string;
}

export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Rectangle extends Point {
  readonly width: number;
  readonly height: number;
}

/** How many pixels at each edge of a nine-patch picture are not stretched. */
export interface Border {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
}

/** A slice of an Aseprite file, on its frame before that was trimmed. */
export interface Slice extends Rectangle {
  readonly name: string;
  readonly pivot?: Point;
  readonly border?: Border;
}

/** Where a picture stands on a page of an atlas. */
export interface Frame extends Rectangle {
  /** The path of the PNG file. */
  readonly page: string;
  /** How many transparent columns and rows were cut from its left and its top. */
  readonly left: number;
  readonly top: number;
  /** Its size before it was trimmed. */
  readonly full_width: number;
  readonly full_height: number;
  readonly pivot?: Point;
  readonly border?: Border;
  readonly slices?: readonly Slice[];
}

/** A whole animated file, or one of its tags. */
export interface Animation {
  /** Ids for `Layers.frame`, in the order of the file. */
  readonly frames: readonly string[];
  /** How many milliseconds each of those is shown. */
  readonly durations: readonly number[];
  readonly direction: "forward" | "reverse" | "pingpong" | "pingpong_reverse";
  /** How often it is played. 0 is for ever. */
  readonly repeat: number;
  /** The position among `frames` of the one that shows so long after the start. */
  positionAt(milliseconds: number): number;
}
