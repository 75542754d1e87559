// esbuild's WebAssembly. In the bundle, build/pack_wasm.ts puts a compressed copy in this file's
// place.
import bytes from "esbuild-wasm/esbuild.wasm" with { type: "bytes" };

export function esbuildWasm(): Uint8Array<ArrayBuffer> {
  return bytes;
}
