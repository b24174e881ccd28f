// Which mod is open, and what the user can do to it.
import { download } from "./dom.ts";
import { showHeading, showWelcome } from "./heading.ts";
import { refuseEmpty } from "./mirror.ts";
import { showNotices } from "./notices.ts";
import { OpenMod } from "./open-mod.ts";
import { holdsOnlyReleases, isReleaseFile, isReleaseOf } from "./release-files.ts";
import { whyNoRelease } from "./release.ts";
import { type Source, fixed } from "./sources.ts";
import { attempt } from "./status.ts";
import { resetTabs, selectTab, showTabs } from "./tabs.ts";

/** The least pause between two looks at an open folder, in milliseconds. */
const PAUSE = 500;

let current: OpenMod | undefined;
/** The one that is being opened. It replaces `current` only once it has been checked. */
let opening: OpenMod | undefined;
/** Its worker starts while the user is still choosing. */
let spare: OpenMod | undefined = new OpenMod();

export const currentMod = () => current;

async function show(mod: OpenMod) {
  if (mod !== current) return;
  showHeading(mod);
  showNotices(mod);
  await showTabs(mod);
}

/** Shows the mod as `change` leaves it, even if that fails. */
async function update(change: (mod: OpenMod) => Promise<unknown>) {
  const mod = current;
  if (!mod) return;
  try {
    await change(mod);
  } finally {
    await show(mod);
  }
}

export function closeMod() {
  current?.compiler.close();
  opening?.compiler.close();
  current = undefined;
  spare ??= new OpenMod();
  resetTabs();
  showWelcome();
}

/** Opens a mod. Releases go to the open one, as what it builds on or to be compared with. */
export async function open(source: Source) {
  const files = await source.list();
  const paths = [...files.keys()];
  refuseEmpty(files);
  if (current && holdsOnlyReleases(paths)) return current.buildsOn(paths) ? addPacks(source) : compare(source);

  if (current?.isOpenedFrom(paths)) await update((mod) => mod.open(source, files));
  else await replaceMod(source, files);

  const mod = current;
  if (!mod) return;
  if (source.isLive) void watch(mod, source);
  const older = [...files].filter(([path]) => isReleaseFile(path) && isReleaseOf(mod.result.name, path));
  if (older.length && mod.result.game) await compare(fixed(new Map(older)));
}

async function replaceMod(source: Source, files: Map<string, File>) {
  opening?.compiler.close();
  const mod = spare ?? new OpenMod();
  [opening, spare] = [mod, undefined];
  try {
    await mod.open(source, files);
  } catch (error) {
    mod.compiler.close();
    throw error;
  }

  current?.compiler.close();
  [current, opening] = [mod, undefined];
  resetTabs();
  await show(mod);
}

export async function openAgain() {
  const source = current?.source;
  if (source?.pickAgain) source.pickAgain();
  // A copy, so that the old one is no longer watched.
  else if (source) await open({ ...source });
}

export const check = (folder: string, together: boolean) => update((mod) => mod.check(folder, together));
export const addPacks = (source: Source) => update((mod) => mod.addPacks(source));
export const forgetOlder = () => update((mod) => mod.forgetOlder());

export async function compare(older: Source) {
  await update((mod) => mod.compareWith(older));
  await selectTab("release");
}

export async function downloadOutput(extension: string) {
  const mod = current;
  if (!mod) return;
  // A file may have been saved since the folder was last looked at.
  if (await mod.refresh()) await show(mod);

  const refusal = whyNoRelease(mod);
  if (refusal) throw new Error(refusal);
  download(`${mod.result.stem}.${extension}`, await mod.compiler.call("output", extension));
}

/** A browser tells nobody of a save in a dropped folder, so this looks. A large folder gets longer pauses. */
async function watch(mod: OpenMod, source: Source) {
  let pause = PAUSE;
  for (;;) {
    await new Promise((wake) => setTimeout(wake, pause));
    if (mod !== current || mod.source !== source) return;
    if (!mod.compiler.isAlive) break;

    const started = performance.now();
    const hasChanged = await mod.hasChanged();
    pause = Math.max(PAUSE, 2 * (performance.now() - started));
    if (hasChanged && mod === current) await attempt("Checking", () => update(() => mod.refresh()));
  }
  showHeading(mod);
}
