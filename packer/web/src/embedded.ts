// What the build has put into the page, gzipped and in base64.
import { byId } from "./dom.ts";

function fromBase64(text: string) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at += 1) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

function unpacked(id: string, type: string) {
  const gzipped = new Blob([fromBase64(byId(id).textContent)]);
  return new Response(gzipped.stream().pipeThrough(new DecompressionStream("gzip")), { headers: { "Content-Type": type } });
}

export const compiled = WebAssembly.compileStreaming(unpacked("wasm-data", "application/wasm"));

/** The files of the example in the folder `example`, by their paths from that folder's name on. */
export async function exampleFiles(example: string): Promise<Map<string, File>> {
  const all = (await unpacked("examples-data", "application/json").json()) as [string, string][];
  const own = all.filter(([path]) => path.startsWith(`${example}/`));
  return new Map(own.map(([path, data]) => [path.slice(example.lastIndexOf("/") + 1), new File([fromBase64(data)], path)]));
}
