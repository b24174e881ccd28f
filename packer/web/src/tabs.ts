// The tabs of an open mod. Each is drawn when it is selected.
import { byId } from "./dom.ts";
import { resetFindings, showFindings } from "./findings.ts";
import { stopMusic } from "./music.ts";
import type { OpenMod } from "./open-mod.ts";
import { showPlay } from "./play.ts";
import { showRelease } from "./release.ts";
import { goToReportPage, showReport } from "./report.ts";
import { attempt, showProgress } from "./status.ts";

const VIEWS = {
  findings: (mod) => {
    showFindings(mod.result);
  },
  report: (mod) => {
    showProgress("Drawing the report");
    return showReport(mod.compiler);
  },
  play: showPlay,
  release: (mod) => showRelease(mod, showAllChanges),
} satisfies Record<string, (mod: OpenMod) => Promise<void> | void>;
type Tab = keyof typeof VIEWS;
const TABS = Object.keys(VIEWS) as Tab[];

let shown: OpenMod | undefined;
let selected: Tab = "findings";
/** The tabs that show the latest check. */
const upToDate = new Set<Tab>();

export const selectedTab = () => selected;

/** For another mod, or none. */
export function resetTabs() {
  [shown, selected] = [undefined, "findings"];
  stopMusic();
  resetFindings();
  goToReportPage("index.html");
  byId("report").replaceChildren();
}

export async function showTabs(mod: OpenMod) {
  shown = mod;
  upToDate.clear();
  byId("play-tab").hidden = !mod.result.hasScripts;
  byId("report-tab").hidden = byId("release-tab").hidden = !mod.result.game;
  await selectTab(byId(`${selected}-tab`).hidden ? "findings" : selected);
}

export async function selectTab(tab: Tab) {
  selected = tab;
  for (const other of TABS) {
    const button = byId(`${other}-tab`);
    [button.ariaSelected, button.tabIndex, byId(other).hidden] = [String(other === tab), other === tab ? 0 : -1, other !== tab];
  }
  if (tab !== "play") stopMusic();

  // Playing starts its music again.
  if (!shown || (upToDate.has(tab) && tab !== "play")) return;
  upToDate.add(tab);
  try {
    await VIEWS[tab](shown);
  } catch (error) {
    upToDate.delete(tab);
    throw error;
  }
}

function showAllChanges() {
  goToReportPage("changes.html");
  upToDate.delete("report");
  void attempt("Working", () => selectTab("report"));
}

for (const tab of TABS) {
  const button = byId(`${tab}-tab`);
  button.onclick = () => void attempt("Working", () => selectTab(tab));
  button.onkeydown = ({ key }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!step) return;

    const buttons = TABS.map((it) => byId(`${it}-tab`)).filter((it) => !it.hidden);
    const next = buttons.at((buttons.indexOf(button) + step) % buttons.length);
    next?.focus();
    next?.click();
  };
}
