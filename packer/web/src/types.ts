// What the Rust side takes and gives as JSON.

export type Severity = "error" | "warning" | "note";

export interface Place {
  path: string;
  line: number;
  column: number;
  cell: string | null;
  excerpt: [before: string, marked: string, after: string] | null;
}

export interface Finding {
  severity: Severity;
  rule: string;
  explanation: string;
  message: string;
  at: Place;
  help: string[];
  related: [label: string, at: Place][];
}

export interface Checked {
  name: string;
  title: string;
  /** What its outputs are called. */
  stem: string;
  game: string | null;
  contents: string;
  hasScripts: boolean;
  passes: boolean;
  tally: [Severity, words: string][];
  baselined: number;
  /** The paths in its config that lead to something that was not dropped. */
  outside: string[];
  findings: Finding[];
  notListed: number;
}

export interface Start {
  id: string;
  name: string | null;
  /** Whether it is a good one to start with. */
  isOpening: boolean;
}

export interface Run {
  start: string;
  seed: number;
  hero: string | null;
  given: string[];
  answers: { text: string; position: number; options: number }[];
  /** Of those since the last answer. `null` is the last. */
  page: number | null;
}

export interface Beat {
  kind: string;
  text: string;
  speaker: string | null;
  place: string;
}

/** A picture or a song. It has no file if it is the game's own. */
export interface Staged {
  name: string;
  file: string | null;
  frame: [position: number, frames: number] | null;
}

export interface Moment {
  /** How many of the run's answers still fit. */
  answered: number;
  page: number;
  /** `null` if another page follows. */
  end: "ended" | "waiting" | "fault" | "limit" | null;
  /** Those of this page. */
  beats: Beat[];
  log: Beat[];
  /** A question has an empty list. */
  options: { text: string; needs: string | null }[] | null;
  stage: Record<"portrait" | "background" | "music", Staged | null>;
  variables: [name: string, value: string][];
  possessions: [thing: string, amount: number][];
  source: { path: string; line: number; first: number; lines: string[] } | null;
}

export interface Changes {
  title: string;
  verdict: string;
  notes: string[];
  breaking: string[];
  note: string;
  isForSteam: boolean;
  markdown: string;
}
