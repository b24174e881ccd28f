// The heading of an open mod, and its tabs.
import { byId, make, say } from "./dom.ts";
import { showFindings } from "./findings.ts";
import type { OpenMod } from "./mod.ts";
import { stopMusic } from "./music.ts";
import { showPlay } from "./play.ts";
import { showRelease } from "./release.ts";
import { goToReportPage, showReport } from "./report.ts";
import type { Source } from "./sources.ts";
import { attempt, showProblem, showProgress } from "./status.ts";
import type { Checked } from "./types.ts";

type View = (mod: OpenMod, checked: Checked) => Promise<void> | void;

const VIEWS = {
  findings: (_, checked) => {
    showFindings(checked);
  },
  report: (mod) => {
    showProgress("Drawing the report");
    return showReport(mod.compiler);
  },
  play: showPlay,
  release: (mod, checked) => showRelease(mod, checked, showAllChanges),
} satisfies Record<string, View>;
type Tab = keyof typeof VIEWS;
const TABS = Object.keys(VIEWS) as Tab[];

let open: OpenMod | undefined;
let selected: Tab = "findings";
/** The tabs that show the latest check. Another is drawn when it is selected. */
const fresh = new Set<Tab>();

function showAllChanges() {
  goToReportPage("changes.html");
  fresh.delete("report");
  void attempt("Working", () => selectTab("report"));
}

export async function selectTab(tab: Tab) {
  selected = tab;
  for (const other of TABS) {
    const button = byId(`${other}-tab`);
    [button.ariaSelected, button.tabIndex, byId(other).hidden] = [String(other === tab), other === tab ? 0 : -1, other !== tab];
  }
  if (tab !== "play") stopMusic();
  if (!open?.checked || (fresh.has(tab) && tab !== "play")) return;
  fresh.add(tab);
  await VIEWS[tab](open, open.checked);
}

for (const tab of TABS) {
  const button = byId(`${tab}-tab`);
  button.onclick = () => void attempt("Working", () => selectTab(tab));
  button.onkeydown = ({ key }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const shown = TABS.map((it) => byId(`${it}-tab`)).filter((it) => !it.hidden);
    const next = step ? shown.at((shown.indexOf(button) + step) % shown.length) : undefined;
    next?.focus();
    next?.click();
  };
}

function showScreen(hasMod: boolean) {
  [byId("welcome").hidden, byId("mod").hidden, byId("another").hidden] = [hasMod, !hasMod, !hasMod];
}

export function showWelcome() {
  [open, selected, document.title] = [undefined, "findings", "modpacker"];
  stopMusic();
  goToReportPage("index.html");
  byId("report").replaceChildren();
  showProblem("");
  showScreen(false);
  byId("pick-folder").focus();
}

export async function showMod(mod: OpenMod, source: Source | undefined) {
  const { checked } = mod;
  if (!checked) return;
  const isNew = open !== mod;
  open = mod;
  fresh.clear();
  document.title = `${checked.title} · modpacker`;
  byId("title").textContent = checked.title;
  byId("about").textContent = checked.game ? `For ${checked.game} · ${checked.contents}` : "";
  const badges = checked.tally.flatMap(([severity, words]) => [make("span", `badge ${severity}`, words), " "]);
  byId("tally").replaceChildren(...(badges.length ? badges : [make("span", "badge added", "No findings")]));
  byId("mods").replaceChildren(...mod.folders.map((folder) => new Option(folder, folder, false, folder === mod.folder)));
  byId("chooser").hidden = mod.folders.length < 2;
  byId("watching").hidden = !source?.isLive;
  byId("again").hidden = !source?.isLive && !source?.pickAgain;
  say(byId("outside"), notice(checked));
  byId("play-tab").hidden = !checked.hasScripts;
  byId("report-tab").hidden = byId("release-tab").hidden = !checked.game;
  showScreen(true);
  if (isNew) byId("title").focus();
  await selectTab(byId(`${selected}-tab`).hidden ? "findings" : selected);
}

function notice({ outside, findings }: Checked) {
  if (outside.length) {
    const paths = outside.map((path) => `\`${path}\``).join(", ");
    return `This mod needs ${paths}, and a page can only read what you give it. Drop the folder that holds both the mod and what it needs, or drop them together. The paths in modpacker.toml must be relative, such as \`../art\`.`;
  }
  const isNoMod = findings.some(({ rule }) => rule === "unknown-game");
  return isNoMod ? "This does not look like a mod for any game that modpacker knows. Drop the folder that has the mod’s own files. If this is that folder, add a file modpacker.toml with a line such as `game = \"heartwood\"`." : "";
}
