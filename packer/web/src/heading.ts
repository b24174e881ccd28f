// The welcome screen, or the heading of an open mod.
import { byId, make } from "./dom.ts";
import type { OpenMod } from "./open-mod.ts";
import { showProblem } from "./status.ts";

let shown: OpenMod | undefined;

function showScreen(hasMod: boolean) {
  [byId("welcome").hidden, byId("mod").hidden, byId("another").hidden] = [hasMod, !hasMod, !hasMod];
}

export function showWelcome() {
  [shown, document.title] = [undefined, "modpacker"];
  showProblem("");
  showScreen(false);
  byId("pick-folder").focus();
}

export function showHeading(mod: OpenMod) {
  const { result, source } = mod;
  document.title = `${result.title} · modpacker`;
  byId("title").textContent = result.title;
  byId("about").textContent = result.game ? `For ${result.game} · ${result.contents}` : "";

  const badges = result.tally.map(([severity, words]) => make("span", `badge ${severity}`, words));
  if (!badges.length) badges.push(make("span", "badge added", "No findings"));
  if (result.guess?.gameFile) badges.push(make("span", "badge warning", "Guessed game file"));
  byId("tally").replaceChildren(...badges.flatMap((badge) => [badge, " "]));

  byId("mods").replaceChildren(...mod.folders.map((folder) => new Option(folder, folder, false, folder === mod.folder)));
  byId("together", HTMLInputElement).checked = mod.isTogether;
  byId("chooser").hidden = mod.folders.length < 2;
  byId("watching").hidden = !source.isLive || !mod.compiler.isAlive || mod.whyOutOfDate !== undefined;
  byId("again").hidden = !source.isLive && !source.pickAgain;

  showScreen(true);
  if (shown !== mod) byId("title").focus();
  shown = mod;
}
