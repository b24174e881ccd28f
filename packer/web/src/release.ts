// The downloads, and the changes since an older release.
import { button, byId, make, sentence, showMessages, withCode } from "./dom.ts";
import type { OpenMod } from "./open-mod.ts";
import { attempt } from "./status.ts";

export async function showRelease(mod: OpenMod, showAllChanges: () => void) {
  showDownloads(mod);
  byId("older").hidden = mod.older === undefined;
  byId("older-name").textContent = mod.older ?? "";
  await showChanges(mod, showAllChanges);
}

/** Empty if it can be released. */
export function whyNoRelease({ whyOutOfDate, result }: OpenMod) {
  if (whyOutOfDate) return "There is no release until the files can be read again.";
  return result.passes ? "" : "A mod with errors cannot be released. Fix them, and the downloads appear here.";
}

function showDownloads(mod: OpenMod) {
  const { result, source, mirror } = mod;
  const refusal = whyNoRelease(mod);
  showMessages(byId("refused"), refusal);
  byId("downloads").hidden = Boolean(refusal);
  byId("loads-pack").hidden = !result.hasGameFile;
  byId("links").hidden = mirror.isFromZip || (!source.isLive && !source.pickAgain);

  for (const output of document.querySelectorAll<HTMLElement>("[data-output]")) {
    output.classList.toggle("primary", output.dataset.output === (result.hasGameFile ? "pack" : "zip"));
  }
}

async function showChanges(mod: OpenMod, showAllChanges: () => void) {
  const shown = byId("changes");
  shown.replaceChildren();
  if (mod.older === undefined || mod.whyOutOfDate) return;

  const link = make("p", "", button("See each change in the report", showAllChanges));
  if (!mod.result.passes) {
    shown.replaceChildren(make("p", "", "The change note is written once the errors are fixed."), link);
    return;
  }

  const changes = await mod.compiler.call("changes");
  const remark = (style: string, label: string, message: string) => make("p", "", make("span", `badge ${style}`, label), " ", ...withCode(sentence(message)));
  shown.replaceChildren(
    make("h3", "", changes.title),
    make("p", "", ...withCode(changes.verdict)),
    ...changes.breaking.map((message) => remark("error", "breaking", message)),
    ...changes.notes.map((message) => remark("note", "note", message)),
    link,
    ...changeNote(changes.isForSteam ? "Change note for Steam" : "Change note", changes.note),
    ...changeNote("Change note in Markdown", changes.markdown),
  );
}

function changeNote(title: string, text: string) {
  const area = make("textarea", "card", text);
  [area.readOnly, area.ariaLabel] = [true, title];

  const copy = button("Copy", () => {
    area.select();
    void attempt("Copying", async () => {
      // Only a secure page has `navigator.clipboard`.
      if (!isSecureContext) throw new Error("The note is selected: copy it with Ctrl+C.");
      await navigator.clipboard.writeText(text);
      copy.textContent = "Copied";
    });
  });
  return [make("h3", "row", title, copy), area];
}
