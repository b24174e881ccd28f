/** In the order of `ModpackerErrorKind`, from 1. */
const KINDS = [
  "io",
  "wrong_kind",
  "newer_format",
  "damaged",
  "not_found",
  "shape",
  "refused",
  "signature",
  "argument",
  "internal",
] as const;

export type ErrorKind = (typeof KINDS)[number];

/** @internal */
export function errorKind(number: number): ErrorKind {
  return KINDS[number - 1] ?? "internal";
}

/** Why a pack cannot be read, or a mod not loaded. Its message is for a player. */
export class PackError extends Error {
  override readonly name = "PackError";
  readonly kind: ErrorKind;

  constructor(kind: ErrorKind, message: string, options?: { cause: unknown }) {
    super(message, options);
    this.kind = kind;
  }
}
