// The page's end of the worker.
import { COMPILER_SCRIPT, compiled } from "./embedded.ts";
import { showProgress } from "./status.ts";
import type { Methods, Reply } from "./worker.ts";

/** A browser learns the type of a picture or a song from its bytes, and never takes one for a page. */
const TYPES: Record<string, string> = { html: "text/html", js: "text/javascript", css: "text/css", ogg: "audio/ogg", wav: "audio/wav", mp3: "audio/mpeg" };

export class Compiler {
  #worker = new Worker(COMPILER_SCRIPT);
  #last: Promise<unknown> = compiled.then((module) => this.#send("start", [module]));
  #stop: (reason: Error) => void = () => undefined;
  #stopped = new Promise<never>((_, reject) => (this.#stop = reject));
  #urls = new Map<string, Promise<string>>();
  isAlive = true;

  /** Calls run one after another. */
  call<Name extends keyof Methods>(name: Name, ...args: Parameters<Methods[Name]>) {
    const result = this.#last.then(() => this.#send(name, args));
    this.#last = result.catch(() => undefined);
    return result as Promise<Awaited<ReturnType<Methods[Name]>>>;
  }

  file(name: string) {
    return this.call("file", name, TYPES[name.slice(name.lastIndexOf(".") + 1)] ?? "image/png");
  }

  /** The address of a file that no edit changes: a picture or a song, which is named by its hash, or a script of ours. */
  url(name: string) {
    const url = this.#urls.get(name) ?? this.file(name).then((blob) => URL.createObjectURL(blob));
    this.#urls.set(name, url);
    url.catch(() => this.#urls.delete(name));
    return url;
  }

  /** Gives back all its memory. Each call, waiting or later, fails with `reason`. */
  close(reason: Error = new DOMException("Another mod was opened.", "AbortError")) {
    this.isAlive = false;
    this.#worker.terminate();
    // Nobody may be waiting for these.
    for (const promise of [this.#stopped, this.#last]) promise.catch(() => undefined);
    this.#stop(reason);
    for (const url of this.#urls.values()) url.then(URL.revokeObjectURL.bind(URL), () => undefined);
  }

  #send(name: string, args: unknown[]) {
    const reply = new Promise((resolve, reject) => {
      const crash = (cause: string) => {
        this.close(new Error(`The browser had to stop the work, most likely because this mod needs more memory than it allows. The \`modpacker\` program has no such limit. (${cause})`));
      };
      this.#worker.onerror = ({ message }) => {
        crash(message);
      };
      this.#worker.onmessage = ({ data }: MessageEvent<Reply>) => {
        if ("progress" in data) showProgress(data.progress.work, data.progress.share);
        else if ("result" in data) resolve(data.result);
        else if ("error" in data) reject(new Error(data.error));
        else crash(data.crash);
      };
      this.#worker.postMessage([name, args]);
    });
    return Promise.race([this.#stopped, reply]);
  }
}
