// What the build has put into the page: the workers' scripts, the WebAssembly and the examples.
import { byId } from "./dom.ts";

declare const WORKER_SCRIPTS: { compiler: string; unpack: string };

/** A worker from a blob is bound by the page's content security policy. */
const urlOf = (script: string) => URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
export const COMPILER_SCRIPT = urlOf(WORKER_SCRIPTS.compiler);

function fromBase64(text: string) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at += 1) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

export const compiled = new Promise<WebAssembly.Module>((resolve, reject) => {
  const worker = new Worker(urlOf(WORKER_SCRIPTS.unpack));
  worker.onmessage = ({ data }: MessageEvent<WebAssembly.Module>) => {
    resolve(data);
    worker.terminate();
  };
  worker.onerror = ({ message }) => {
    reject(new Error(`This browser cannot run the page. (${message})`));
  };
  worker.postMessage(fromBase64(byId("wasm-data").textContent));
});

/** The files of the example in the folder `example`, by their paths from that folder's name on. */
export async function exampleFiles(example: string): Promise<Map<string, File>> {
  const gzipped = new Blob([fromBase64(byId("examples-data").textContent)]);
  const all = (await new Response(gzipped.stream().pipeThrough(new DecompressionStream("gzip"))).json()) as [string, string][];
  const own = all.filter(([path]) => path.startsWith(`${example}/`));
  return new Map(own.map(([path, data]) => [path.slice(example.lastIndexOf("/") + 1), new File([fromBase64(data)], path)]));
}
