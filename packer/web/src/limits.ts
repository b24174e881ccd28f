// A browser gives WebAssembly 4 GB at most, and a release needs the mod, its zip and its pack at once.
export const MAX_BYTES = 500_000_000;
export const MAX_FILES = 50_000;

export function tooLarge(): Error {
  const limit = `${MAX_BYTES / 1e6} MB and ${MAX_FILES.toLocaleString("en")} files`;
  return new Error(`That is too large for this page, which takes up to ${limit}. Give it only the mod’s own folder, or use the \`modpacker\` program.`);
}
