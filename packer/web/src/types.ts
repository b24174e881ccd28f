// What the Rust side takes and gives as JSON.

type Severity = "error" | "warning" | "note";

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

/** What a mod builds on, and what was not given to the page. */
export interface Missing {
  /** The title of its game. */
  game: string | null;
  /** The names of its dependencies. */
  mods: string[];
  /** As its config writes them. */
  paths: string[];
}

/** What was made of a folder that names no game. */
export interface Guess {
  /** `null` if it has no table that could be read. */
  gameFile: string | null;
  found: string;
  remarks: string[];
}

export interface CheckResult {
  name: string;
  title: string;
  /** What its outputs are called. */
  stem: string;
  game: string | null;
  contents: string;
  hasScripts: boolean;
  hasGameFile: boolean;
  buildsOnOthers: boolean;
  passes: boolean;
  tally: [Severity, words: string][];
  baselined: number;
  missing?: Missing;
  guess?: Guess | null;
  findings: Finding[];
  notListed: number;
}

export interface Starts {
  scripts: { id: string; name: string | null }[];
  /** The id of a good one to start with. */
  best: string | null;
  heroes: string[];
}

export interface Run {
  start: string;
  seed: number;
  hero: string | null;
  given: string[];
  /** Each with the texts of all the options, and its position among them. */
  answers: { text: string; options: string[]; position: number }[];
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
export interface StageAsset {
  name: string;
  file: string | null;
  frame: [position: number, frames: number] | null;
}

export interface Choice {
  text: string;
  /** For an event label, what the player does to reach it. */
  caption: string | null;
  /** The game has no cause to go there now. */
  isUnlikely: boolean;
  /** The condition that keeps it closed. */
  needs: string | null;
}

export interface Moment {
  /** How many of the run's answers still fit. */
  answered: number;
  page: number;
  /** `null` if another page follows. */
  end: "ended" | "waiting" | "fault" | "limit" | null;
  /** About what the run was given. */
  warnings: string[];
  /** Those of this page. */
  beats: Beat[];
  log: Beat[];
  /** A question has an empty list. */
  options: Choice[] | null;
  stage: Record<"portrait" | "background" | "music", StageAsset | null>;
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
