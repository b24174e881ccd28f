// An event or a scene as a visual novel.
import { button, byId, make, prose, say } from "./dom.ts";
import type { OpenMod } from "./mod.ts";
import { stopMusic } from "./music.ts";
import { showStage } from "./stage.ts";
import { showError } from "./status.ts";
import type { Beat, Moment, Run } from "./types.ts";

const ENDS = { ended: "The end.", fault: "The game would stop here.", limit: "The preview stops here.", waiting: "" };
const LABELS: Record<string, string> = { fight: "Fight: ", remark: "Note: ", assumed: "Assumed: ", answer: "> " };
const MAX_OPEN_NOTES = 2;
const [start, hero] = [byId("start", HTMLSelectElement), byId("hero", HTMLSelectElement)];
const [given, seed] = [byId("given", HTMLInputElement), byId("seed", HTMLInputElement)];
const [notice, choices, back] = [byId("play-notice"), byId("choices"), byId("back", HTMLButtonElement)];

let playing: { mod: OpenMod; folder: string; run: Run } | undefined;
let latest = 0;

function freshRun(): Run {
  const things = given.value.split(",").map((thing) => thing.trim());
  return { start: start.value, seed: Math.abs(Math.trunc(Number(seed.value))) % 1e9, hero: hero.selectedIndex > 0 ? hero.value : null, given: things.filter(Boolean), answers: [], page: 0 };
}

/** After an edit, it plays the same answers again. */
export async function showPlay(mod: OpenMod) {
  const { starts, heroes } = await mod.compiler.call("starts");
  starts.sort((a, b) => a.id.localeCompare(b.id, undefined, { numeric: true }));
  start.replaceChildren(...starts.map(({ id, name }) => new Option(name ? `${id}: ${name}` : id, id)));
  const earlier = playing?.mod === mod && playing.folder === mod.folder ? playing.run : undefined;
  const resumed = starts.some(({ id }) => id === earlier?.start) ? earlier : undefined;
  if (!earlier) given.value = "";
  start.value = resumed?.start ?? (starts.find(({ isOpening }) => isOpening) ?? starts[0])?.id ?? "";
  showHeroes(heroes, earlier?.hero);
  playing = { mod, folder: mod.folder, run: resumed ? { ...resumed, hero: freshRun().hero } : freshRun() };
  await play(playing.run);
}

function showHeroes(names: string[], chosen: string | null | undefined) {
  hero.replaceChildren(new Option("a new hero"), ...names.map((name) => new Option(name, name, false, name === chosen)));
  byId("hero-label").hidden = !names.length;
}

start.onchange = hero.onchange = seed.onchange = given.onchange = () => void play(freshRun());
byId("setup").onsubmit = (event) => {
  event.preventDefault();
  void play(freshRun());
};

async function play(run: Run) {
  if (!playing) return;
  const [{ compiler }, turn] = [playing.mod, (latest += 1)];
  playing.run = run;
  try {
    if (!run.start) throw new Error("This mod has nothing to play yet.");
    const moment = await compiler.call("play", run);
    if (turn !== latest || byId("play").hidden) return;
    const isCut = moment.answered < run.answers.length;
    say(notice, isCut ? `Your answer “${run.answers[moment.answered]?.text ?? ""}” no longer fits, so the replay stops before it.` : "");
    // The answers that were cut are kept until the next click, since the next save may make them fit.
    if (!isCut && moment.end) playing.run = { ...run, page: null };
    byId("theatre").hidden = false;
    showDialogue({ ...run, answers: run.answers.slice(0, moment.answered) }, moment);
    showSide(moment);
    await showStage(compiler, moment.stage);
  } catch (error) {
    byId("theatre").hidden = true;
    stopMusic();
    showError(error, notice);
  }
}

function line<Tag extends "p" | "li">(tag: Tag, { kind, speaker, text, place }: Beat) {
  const words = ["text", "answer", "choice", "question"].includes(kind) ? [text] : prose(text);
  const element = make(tag, `beat-${kind}`, ...(speaker ? [make("b", "", `${speaker}: `)] : []), LABELS[kind] ?? "", ...words);
  element.title = place;
  return element;
}

/** A real world's scene may assume dozens of things before its first word. They must not bury that word. */
function speech(beats: Beat[]): HTMLElement[] {
  const lines = (some: Beat[]) => some.map((beat) => line("p", beat));
  const notes = beats.filter(({ kind }) => kind === "assumed" || kind === "remark");
  if (notes.length <= MAX_OPEN_NOTES) return lines(beats);
  const summary = make("summary", "soft", `${String(notes.length)} notes from the preview`);
  return [make("details", "", summary, ...lines(notes)), ...lines(beats.filter((beat) => !notes.includes(beat)))];
}

function showDialogue(run: Run, moment: Moment) {
  const hadFocus = choices.contains(document.activeElement);
  let end = moment.end ? ENDS[moment.end] : "";
  if (moment.end === "ended" && moment.options) end = "The script ends here. Choose what happens next.";
  byId("speech").replaceChildren(...speech(moment.beats), ...(end ? [make("p", "soft", end)] : []));
  choices.replaceChildren(...controls(run, moment));
  back.disabled = moment.page === 0 && !run.answers.length;
  back.onclick = () => void play(moment.page ? { ...run, page: moment.page - 1 } : { ...run, answers: run.answers.slice(0, -1), page: null });
  if (hadFocus || (back.disabled && [back, document.body].includes(document.activeElement as HTMLElement))) {
    (choices.querySelector<HTMLElement>(":enabled") ?? back).focus({ preventScroll: true });
  }
}

function controls(run: Run, { end, page, options }: Moment): HTMLElement[] {
  if (!end) return [button("Next", () => void play({ ...run, page: page + 1 }), "button primary")];
  if (!options) return [];
  const answer = (text: string, position: number) => void play({ ...run, answers: [...run.answers, { text, position, options: options.length }], page: 0 });
  if (!options.length) {
    const input = make("input", "");
    input.ariaLabel = input.placeholder = "Your answer";
    const form = make("form", "search", input, make("button", "button primary", "Answer"));
    form.onsubmit = (event) => {
      event.preventDefault();
      answer(input.value, 0);
    };
    return [form];
  }
  return options.map(({ text, needs }, position) => {
    const option = button(text, () => { answer(text, position); });
    option.disabled = needs !== null;
    if (needs !== null) option.append(" (needs ", make("code", "", needs), ")");
    return option;
  });
}

function showSide({ source, variables, possessions, log }: Moment) {
  byId("running").textContent = source && `${source.path}:${source.line}`;
  const lines = source?.lines.map((text, at) => {
    const row = make("div", source.first + at === source.line ? "open" : "", make("span", "", text));
    row.dataset.line = String(source.first + at);
    return row;
  });
  byId("source").replaceChildren(...(lines ?? []));
  const state = [...variables, ...possessions].flatMap(([name, value]) => [make("dt", "", name), make("dd", "", String(value))]);
  byId("state").replaceChildren(...(state.length ? state : [make("dt", "", "Nothing is set or carried yet.")]));
  byId("log").replaceChildren(...log.map((beat) => line("li", beat)));
}
