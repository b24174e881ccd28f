// The downloads, and the changes since an older release.
import { button, byId, make, prose } from "./dom.ts";
import type { OpenMod } from "./mod.ts";
import { attempt } from "./status.ts";
import type { Checked } from "./types.ts";

/** How long a download may take to start, in milliseconds. */
const DOWNLOAD_TIME = 60_000;

async function download(mod: OpenMod, stem: string, extension: string) {
  const link = make("a", "");
  link.href = URL.createObjectURL(await mod.compiler.call("output", extension));
  link.download = `${stem}.${extension}`;
  link.click();
  setTimeout(URL.revokeObjectURL.bind(URL), DOWNLOAD_TIME, link.href);
}

function note(title: string, text: string) {
  const area = make("textarea", "card", text);
  [area.readOnly, area.ariaLabel] = [true, title];
  const copy = button("Copy", () => {
    area.select();
    void attempt("Copying", () => navigator.clipboard.writeText(text).then(() => { copy.textContent = "Copied"; }));
  });
  return [make("h3", "row", title, copy), area];
}

export async function showRelease(mod: OpenMod, checked: Checked, showAllChanges: () => void) {
  [byId("refused").hidden, byId("downloads").hidden] = [checked.passes, !checked.passes];
  for (const output of document.querySelectorAll<HTMLElement>("[data-output]")) {
    output.onclick = () => void attempt("Packing", () => download(mod, checked.stem, output.dataset.output ?? ""));
  }
  const shown = byId("changes");
  shown.replaceChildren();
  if (!mod.hasOlder) return;
  const all = make("p", "", button("See each change in the report", showAllChanges));
  if (!checked.passes) {
    shown.replaceChildren(make("p", "", "The change note is written once the errors are fixed."), all);
    return;
  }
  const changes = await mod.compiler.call("changes");
  shown.replaceChildren(
    make("h3", "", changes.title),
    make("p", "", ...prose(changes.verdict)),
    ...changes.breaking.map((message) => make("p", "", make("span", "badge error", "breaking"), " ", ...prose(message))),
    ...changes.notes.map((message) => make("p", "", make("span", "badge note", "note"), " ", ...prose(message))),
    all,
    ...note(changes.isForSteam ? "Change note for Steam" : "Change note", changes.note),
    ...note("Change note in Markdown", changes.markdown),
  );
}
