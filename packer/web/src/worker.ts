// Runs the compiler, away from the page's thread.
import init, { Session } from "../generated/modpacker_web.js";
import { MAX_BYTES, MAX_FILES } from "./limits.ts";
import type { Changes, CheckResult, Moment, Run, Starts } from "./types.ts";

/** Each read is a slow exchange with another process, so small files are read as one blob. */
const BATCH_BYTES = 2_000_000;
const READS_AT_ONCE = 4;

/** Its message is for the user. Any other error is a crash. */
class UserError extends Error {}

let session: Session;
let progress = { work: "", share: 0 };

function reportProgress(work: string | undefined, share: number) {
  if (work === undefined && share - progress.share < 0.02) return;
  progress = { work: work ?? progress.work, share };
  postMessage({ progress } satisfies Reply);
}
Object.assign(globalThis, { reportProgress });

type Added = [path: string, file: File];

function batches(added: Added[]) {
  const all: Added[][] = [];
  let bytes = BATCH_BYTES;
  for (const [path, file] of added) {
    if (bytes >= BATCH_BYTES) {
      all.push([]);
      bytes = 0;
    }
    all.at(-1)?.push([path, file]);
    bytes += file.size;
  }
  return all;
}

/** The bytes of the files, one after another. */
async function bytesOf(files: File[]) {
  try {
    return new Uint8Array(await new Blob(files).arrayBuffer());
  } catch {
    const alone = await Promise.allSettled(files.map((file) => file.arrayBuffer()));
    const faulty = files.find((_, position) => alone[position]?.status === "rejected");
    throw new UserError(`Cannot read ${faulty ? `\`${faulty.name}\`` : "a file"}. If it has just been saved or moved, check again.`);
  }
}

const methods = {
  async start(module: WebAssembly.Module) {
    await init({ module_or_path: module });
    session = new Session();
  },
  async update(removed: string[], added: Added[], zips: [folder: string, file: File][]) {
    for (const path of removed) session.remove(path);
    // For the files, and as much again for the work on them.
    session.reserve(2 * [...added, ...zips].reduce((sum, [, file]) => sum + file.size, 0));
    const queue = batches(added).values();
    let done = 0;
    reportProgress("Reading", 0);
    const read = async () => {
      for (const batch of queue) {
        let bytes = await bytesOf(batch.map(([, file]) => file));
        for (const [path, { size }] of batch) {
          session.add(path, bytes.subarray(0, size));
          bytes = bytes.subarray(size);
        }
        done += batch.length;
        reportProgress(undefined, done / added.length);
      }
    };
    await Promise.all(Array.from({ length: READS_AT_ONCE }, read));
    for (const [folder, zip] of zips) {
      session.remove(folder);
      session.unzip(folder, await bytesOf([zip]), MAX_BYTES / zips.length, MAX_FILES);
    }
  },
  mods: (root: string, isFromZip: boolean) => session.mods(root, isFromZip),
  check: (...args: Parameters<Session["check"]>) => JSON.parse(session.check(...args)) as CheckResult,
  report: () => session.report(),
  file: (name: string, type: string) => new Blob([session.file(name) as BlobPart], { type }),
  starts: () => JSON.parse(session.starts()) as Starts,
  play: (run: Run) => JSON.parse(session.play(JSON.stringify(run))) as Moment,
  output: (extension: string) => new Blob([session.output(extension) as BlobPart], { type: "application/octet-stream" }),
  setOlder: (root: string) => session.set_older(root),
  forgetOlder() {
    session.forget_older();
  },
  changes: () => JSON.parse(session.changes()) as Changes,
};

export type Methods = typeof methods;
/** After a crash the compiler's memory cannot be trusted. */
export type Reply = { progress: typeof progress } | { result: unknown } | { error: string } | { crash: string };

async function answer({ data: [name, args] }: MessageEvent<[keyof Methods, unknown[]]>): Promise<Reply> {
  try {
    return { result: await (methods[name] as (...args: unknown[]) => unknown)(...args) };
  } catch (error) {
    if (typeof error === "string") return { error: error };
    return error instanceof UserError ? { error: error.message } : { crash: String(error) };
  }
}

addEventListener("message", (event: MessageEvent<[keyof Methods, unknown[]]>) => {
  void answer(event).then((reply) => {
    postMessage(reply);
  });
});
