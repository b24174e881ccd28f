// Ties the page's buttons, and what is dropped on it, to what they do.
import { addPacks, check, closeMod, compare, currentMod, downloadOutput, forgetOlder, open, openAgain } from "./actions.ts";
import { byId } from "./dom.ts";
import { exampleFiles } from "./embedded.ts";
import { type Source, dropped, fixed, onPick, pickLiveFolder } from "./sources.ts";
import { attempt, showError } from "./status.ts";
import { selectedTab } from "./tabs.ts";

const openSource = (source: Source) => void attempt("Opening", () => open(source));
const openOlder = (source: Source) => void attempt("Comparing", () => compare(source));
const openPacks = (source: Source) => void attempt("Checking", () => addPacks(source));

for (const [name, use] of [["folder", openSource], ["zip", openSource], ["older", openOlder], ["packs", openPacks]] as const) {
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
for (const button of document.querySelectorAll<HTMLElement>("[data-output]")) {
  button.onclick = () => void attempt("Packing", () => downloadOutput(button.dataset.output ?? ""));
}

const [chooser, together] = [byId("mods", HTMLSelectElement), byId("together", HTMLInputElement)];
chooser.onchange = together.onchange = () => void attempt("Checking", () => check(chooser.value, together.checked));
byId("another").onclick = closeMod;
byId("again").onclick = () => void attempt("Checking", openAgain);
byId("forget-older").onclick = () => void attempt("Working", forgetOlder);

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
  if (!event.dataTransfer) return;
  // Text may be dropped into a box.
  if (event.target instanceof HTMLInputElement && !event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();

  // On the release tab, a drop that misses the box must not replace the mod.
  const use = currentMod() && selectedTab() === "release" ? openOlder : openSource;
  use(dropped(event.dataTransfer));
});
