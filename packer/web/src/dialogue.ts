// A moment of a script as a visual novel shows it: its words and its choices, and the state beside them.
import { button, byId, make, withCode } from "./dom.ts";
import type { Beat, Choice, Moment, Run } from "./types.ts";

const ENDS = { ended: "The end.", fault: "The game would stop here.", limit: "The preview stops here.", waiting: "" };
const LABELS: Record<string, string> = { fight: "Fight: ", remark: "Note: ", assumed: "Assumed: ", answer: "> " };
const MAX_OPEN_NOTES = 2;
const [choices, back] = [byId("choices"), byId("back", HTMLButtonElement)];

/** A key that is held down must not run through choices that nobody has seen. */
choices.onkeydown = (event) => {
  if (event.repeat && event.key === "Enter" && !choices.querySelector(":scope > .primary")) event.preventDefault();
};

/** `play` goes to another moment. */
export function showDialogue(run: Run, moment: Moment, play: (run: Run) => void) {
  const hadFocus = choices.contains(document.activeElement);
  let end = moment.end ? ENDS[moment.end] : "";
  if (moment.end === "ended" && moment.options?.some(({ isUnlikely }) => !isUnlikely)) end = "The script ends here. Choose what happens next.";
  byId("speech").replaceChildren(...speech(moment.beats), ...(end ? [make("p", "soft", end)] : []));
  choices.replaceChildren(...controls(run, moment, play));

  back.disabled = moment.page === 0 && !run.answers.length;
  back.onclick = () => {
    play(moment.page ? { ...run, page: moment.page - 1 } : { ...run, answers: run.answers.slice(0, -1), page: null });
  };

  const hasLostFocus = back.disabled && [back, document.body].includes(document.activeElement as HTMLElement);
  if (hadFocus || hasLostFocus) (choices.querySelector<HTMLElement>(":enabled, summary") ?? back).focus({ preventScroll: true });
}

function line<Tag extends "p" | "li">(tag: Tag, { kind, speaker, text, place }: Beat) {
  const words = ["text", "answer", "choice", "question"].includes(kind) ? [text] : withCode(text);
  const element = make(tag, `beat-${kind}`, ...(speaker ? [make("b", "", `${speaker}: `)] : []), LABELS[kind] ?? "", ...words);
  element.title = place;
  return element;
}

/** A real world's scene may assume dozens of things before its first word. They must not bury that word. */
function speech(beats: Beat[]): HTMLElement[] {
  const lines = (some: Beat[]) => some.map((beat) => line("p", beat));
  const notes = beats.filter(({ kind }) => kind === "assumed" || kind === "remark");
  if (notes.length <= MAX_OPEN_NOTES) return lines(beats);

  const summary = make("summary", "soft", `${notes.length} notes from the preview`);
  return [make("details", "", summary, ...lines(notes)), ...lines(beats.filter((beat) => !notes.includes(beat)))];
}

function controls(run: Run, { end, page, options }: Moment, play: (run: Run) => void): HTMLElement[] {
  if (!end) return [button("Next", () => { play({ ...run, page: page + 1 }); }, "button primary")];
  if (!options) return [];

  const answer = (text: string, position: number) => {
    play({ ...run, answers: [...run.answers, { text, position, options: options.map((option) => option.text) }], page: 0 });
  };
  if (!options.length) return [questionForm((text) => { answer(text, 0); })];

  const [likely, unlikely]: [HTMLElement[], HTMLElement[]] = [[], []];
  for (const [position, option] of options.entries()) {
    (option.isUnlikely ? unlikely : likely).push(choiceButton(option, () => { answer(option.text, position); }));
  }
  if (!unlikely.length) return likely;
  return [...likely, make("details", "", make("summary", "soft", "Events that the game would not start now"), ...unlikely)];
}

function choiceButton({ text, caption, needs }: Choice, choose: () => void) {
  const element = button(caption ?? text, (event) => {
    // The second half of a double click was aimed at what stood here before.
    if (event.detail <= 1) choose();
  });
  if (caption !== null) element.title = text;
  element.disabled = needs !== null;
  if (needs !== null) element.append(" (needs ", make("code", "", needs), ")");
  return element;
}

function questionForm(answer: (text: string) => void) {
  const input = make("input", "");
  input.ariaLabel = input.placeholder = "Your answer";
  const submit = button("Answer", (event) => {
    if (event.detail > 1) event.preventDefault();
  }, "button primary");

  const form = make("form", "search", input, submit);
  form.onsubmit = (event) => {
    event.preventDefault();
    answer(input.value);
  };
  return form;
}

export function showState({ source, variables, possessions, log }: Moment) {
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
