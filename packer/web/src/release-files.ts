// Tells the files of a release by their names.

// A second download is `X.manifest (1).json` in Chrome, `X.manifest(1).json` in Firefox, and `X.manifest-2.json` in Safari.
const PACK_OR_MANIFEST = /\.(pack|manifest( ?\(\d+\)|[- ]\d+)?\.json)$/i;
/** `pack` leaves this in its folder of outputs. */
const MARKER = ".modpacker-output";

/** Whether it is a pack or a manifest that was given by itself. */
export const isReleaseFile = (path: string) => !path.includes("/") && PACK_OR_MANIFEST.test(path);

/** Whether it is a pack or a manifest that is named after the mod. */
export function isReleaseOf(name: string, path: string) {
  const file = path.slice(path.lastIndexOf("/") + 1);
  return file.startsWith(name) && /^[-. (]/.test(file.slice(name.length)) && PACK_OR_MANIFEST.test(file);
}

/** Whether they are packs and manifests, the zips beside those, and folders of outputs. */
export function holdsOnlyReleases(paths: string[]) {
  const all = new Set(paths);
  const isInOutputFolder = (path: string) => all.has(`${path.split("/")[0] ?? ""}/${MARKER}`);
  const isOutput = (path: string) => PACK_OR_MANIFEST.test(path) || isInOutputFolder(path);
  return paths.some(isOutput) && paths.every((path) => isOutput(path) || /\.zip$/i.test(path));
}
