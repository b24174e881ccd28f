// Plays an event or a scene: where it starts, with what, and which moment of it is shown.
import { showDialogue, showState } from "./dialogue.ts";
import { byId, showMessages } from "./dom.ts";
import { stopMusic } from "./music.ts";
import type { OpenMod } from "./open-mod.ts";
import { showStage } from "./stage.ts";
import { showError } from "./status.ts";
import type { Run } from "./types.ts";

const [start, hero] = [byId("start", HTMLSelectElement), byId("hero", HTMLSelectElement)];
const [given, seed] = [byId("given", HTMLInputElement), byId("seed", HTMLInputElement)];
const notice = byId("play-notice");

let playing: { mod: OpenMod; folder: string; run: Run } | undefined;
let latestRequest = 0;

function freshRun(): Run {
  return {
    start: start.value,
    seed: Math.abs(Math.trunc(Number(seed.value))) % 1e9,
    hero: hero.selectedIndex > 0 ? hero.value : null,
    given: given.value.split(",").map((thing) => thing.trim()).filter(Boolean),
    answers: [],
    page: 0,
  };
}

/** After an edit, it plays the same answers again. */
export async function showPlay(mod: OpenMod) {
  const { scripts, best, heroes } = await mod.compiler.call("starts");
  const earlier = playing?.mod === mod && playing.folder === mod.folder ? playing.run : undefined;
  const resumed = scripts.some(({ id }) => id === earlier?.start) ? earlier : undefined;

  scripts.sort((a, b) => a.id.localeCompare(b.id, undefined, { numeric: true }));
  start.replaceChildren(...scripts.map(({ id, name }) => new Option(name ? `${id}: ${name}` : id, id)));
  start.value = resumed?.start ?? best ?? "";
  hero.replaceChildren(new Option("a new hero"), ...heroes.map((name) => new Option(name, name, false, name === earlier?.hero)));
  byId("hero-label").hidden = !heroes.length;
  if (!earlier) given.value = "";

  playing = { mod, folder: mod.folder, run: resumed ? { ...resumed, hero: freshRun().hero } : freshRun() };
  await play(playing.run);
}

start.onchange = hero.onchange = seed.onchange = given.onchange = () => void play(freshRun());
byId("setup").onsubmit = (event) => {
  event.preventDefault();
  void play(freshRun());
};

async function play(run: Run) {
  if (!playing) return;
  const { compiler } = playing.mod;
  const request = (latestRequest += 1);
  playing.run = run;

  try {
    if (!run.start) throw new Error("This mod has nothing to play yet.");
    const moment = await compiler.call("play", run);
    if (request !== latestRequest || byId("play").hidden) return;

    // An answer that no longer fits is kept until the next click, since the next save may make it fit.
    const unfit = run.answers[moment.answered];
    if (!unfit && moment.end) playing.run = { ...run, page: null };
    showMessages(notice, ...moment.warnings, unfit ? `Your answer “${unfit.text}” no longer fits, so the replay stops before it.` : "");

    byId("player").hidden = false;
    showDialogue({ ...run, answers: run.answers.slice(0, moment.answered) }, moment, (next) => void play(next));
    showState(moment);
    await showStage(compiler, moment.stage);
  } catch (error) {
    byId("player").hidden = true;
    stopMusic();
    showError(error, notice);
  }
}
