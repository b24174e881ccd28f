// What stands above the tabs: that the check is out of date, what the mod lacks, and a guessed game file.
import { byId, download, make, sentence, showMessages, withCode } from "./dom.ts";
import type { OpenMod } from "./open-mod.ts";

const quoted = (names: string[]) => names.map((name) => `\`${name}\``).join(", ");

export function showNotices(mod: OpenMod) {
  const why = mod.whyOutOfDate;
  showMessages(byId("out-of-date"), ...(why ? [why, "What you see is from the last check"] : []));
  showMissing(mod);
  showGuess(mod);
}

function showMissing({ result, missing }: OpenMod) {
  const { game, mods = [], paths = [] } = result.missing ?? {};
  const messages = [];
  if (game) messages.push(`This mod is for \`${game}\`. If that game has a pack, drop the pack here, or drop the mod together with the game’s folder.`);
  if (mods.length) messages.push(`This mod depends on ${quoted(mods)}. Drop the pack of each here, or drop the mod together with their folders.`);
  if (paths.length) messages.push(`This mod needs ${quoted(paths)}, and a page can only read what you give it. Drop them together.`);

  byId("missing").hidden = !missing.length;
  byId("missing-packs").hidden = !game && !mods.length && !paths.some((path) => path.endsWith(".pack"));
  showMessages(byId("missing-text"), ...messages);
}

function showGuess(mod: OpenMod) {
  const { guess } = mod.result;
  byId("guess").hidden = !guess;
  if (!guess) return;

  const remarks = guess.remarks.map((remark) => make("li", "", ...withCode(sentence(remark))));
  byId("guess-remarks").replaceChildren(...remarks);
  byId("guess-remarks").hidden = !remarks.length;

  const { gameFile } = guess;
  byId("guessed").hidden = gameFile === null;
  if (gameFile === null) {
    const message = "This does not look like a mod for any game that modpacker knows, and no table in it could be read.";
    showMessages(byId("guess-text"), message, "Drop the folder that has the mod’s own files.");
    return;
  }

  const heading = make("strong", "", "The game file is a guess, and is not in your folder yet.");
  byId("guess-text").replaceChildren(heading, ` It describes ${guess.found}.`);
  showMessages(byId("guess-advice"), whereToSave(mod), "Until then the guess follows each edit, so it misses most mistakes.");
  byId("guess-file").textContent = gameFile;
  byId("save-guess").onclick = () => {
    download("game.toml", new Blob([gameFile], { type: "application/octet-stream" }));
  };
}

function whereToSave({ folder, mirror, source }: OpenMod) {
  if (mirror.isFromZip || mirror.areLoose) return "Save it as `game.toml` in one folder with the tables, and open that folder.";
  const next = source.isLive ? "It is used as soon as it is there." : "Then press “Check again”.";
  return `Save it as \`game.toml\` in \`${folder}\`, and read it through. ${next}`;
}
