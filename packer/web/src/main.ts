// Opens what the user gives, and keeps it checked.
import { byId } from "./dom.ts";
import { exampleFiles } from "./embedded.ts";
import { isRelease, refuseEmpty } from "./mirror.ts";
import { OpenMod } from "./mod.ts";
import { type Source, dropped, fixed, onPick, pickLiveFolder } from "./sources.ts";
import { attempt, showError } from "./status.ts";
import { selectTab, showMod, showWelcome } from "./views.ts";

/** The least pause between two looks at an open folder, in milliseconds. */
const PAUSE = 500;

/** Its worker starts while the user is still choosing. */
let mod = new OpenMod();
let source: Source | undefined;
/** The names of what was given. The same again is a new save of the same mod. */
let given = "";

function startAfresh() {
  mod.compiler.close();
  [mod, source, given] = [new OpenMod(), undefined, ""];
  showWelcome();
}

async function load(files: Map<string, File>, readsAll: boolean) {
  const loading = mod;
  await loading.load(files, readsAll);
  await showMod(loading, source);
}

async function open(next: Source) {
  const files = await next.list();
  refuseEmpty(files);
  const paths = [...files.keys()];
  if (mod.checked && paths.every(isRelease)) return compare(next);
  const names = [...new Set(paths.map((path) => path.split("/")[0]))].sort().join("/");
  if (given && (names !== given || !mod.compiler.isAlive)) startAfresh();
  [source, given] = [next, names];
  await load(files, true);
  if (next.isLive) void watch(next);
  const name = mod.checked?.name ?? "";
  const older = [...files].filter(([path]) => isRelease(path) && path.startsWith(name));
  if (older.length) await compare(fixed(new Map(older)));
}

async function compare(older: Source) {
  await mod.compareWith(older);
  await showMod(mod, source);
  await selectTab("release");
}

/** A browser tells nobody of a save in a dropped folder, so this looks. A large folder gets longer pauses. */
async function watch(watched: Source) {
  let [pause, failures] = [PAUSE, 0];
  while (source === watched && mod.compiler.isAlive) {
    await new Promise((wake) => setTimeout(wake, pause));
    const started = performance.now();
    try {
      const files = await watched.list();
      pause = Math.max(PAUSE, 2 * (performance.now() - started));
      if (source === watched && (mod.hasChanged(files) || failures > 1)) await attempt("Checking", () => load(files, false));
      failures = 0;
    } catch (error) {
      // An editor may be replacing a file just now.
      failures += 1;
      if (failures === 2 && source === watched) showError(error);
    }
  }
}

const openSource = (next: Source) => void attempt("Opening", () => open(next));
const openOlder = (older: Source) => void attempt("Comparing", () => compare(older));

for (const [name, use] of [["folder", openSource], ["zip", openSource], ["older", openOlder]] as const) {
  const input = byId(`${name}-input`, HTMLInputElement);
  onPick(input, use);
  byId(`pick-${name}`).onclick = () => {
    const picked = name === "folder" ? pickLiveFolder() : undefined;
    if (picked) picked.then(use, showError);
    else input.click();
  };
}
for (const button of document.querySelectorAll<HTMLElement>("[data-example]")) {
  button.onclick = () => void attempt("Opening", async () => open(fixed(await exampleFiles(button.dataset.example ?? ""))));
}
byId("another").onclick = startAfresh;
byId("again").onclick = () => {
  if (source?.pickAgain) source.pickAgain();
  else if (source) openSource({ ...source });
};
const chooser = byId("mods", HTMLSelectElement);
chooser.onchange = () => void attempt("Checking", () => mod.check(chooser.value).then(() => showMod(mod, source)));

addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  // Anything else could have the system move the folder.
  event.dataTransfer.dropEffect = "copy";
  document.body.classList.add("dragging");
});
addEventListener("dragleave", () => {
  document.body.classList.remove("dragging");
});
addEventListener("drop", (event) => {
  document.body.classList.remove("dragging");
  if (!event.dataTransfer || event.target instanceof HTMLInputElement) return;
  event.preventDefault();
  const isOlder = event.target instanceof Node && byId("older-zone").contains(event.target);
  (isOlder ? openOlder : openSource)(dropped(event.dataTransfer));
});
