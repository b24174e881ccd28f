export type { Cells } from "./cells.js";
export { PackError, type ErrorKind } from "./error.js";
export { Layers } from "./layers.js";
export type * from "./types.js";
