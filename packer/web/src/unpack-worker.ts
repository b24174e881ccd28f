// Unpacks and compiles the WebAssembly, which would hold up the page's thread.
import { decompress } from "brotli/decompress";

addEventListener("message", ({ data }: MessageEvent<Uint8Array>) => {
  WebAssembly.compile(decompress(data) as BufferSource).then((module) => {
    postMessage(module);
  }, reportError);
});
