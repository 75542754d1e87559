// esbuild, as WebAssembly inside this process. It takes a moment to start, so only a changed file
// comes here.
import fs from "node:fs";
import { resolve } from "node:path";
// @ts-types="esbuild-wasm/esm/browser.d.ts"
import * as esbuild from "esbuild-wasm/esm/browser.js";
import { esbuildWasm } from "./wasm.ts";

export type {
  BuildFailure,
  BuildOptions,
  Loader,
  Metafile,
  Plugin,
} from "esbuild-wasm/esm/browser.d.ts";

/** How long the service waits for another build before it gives its memory back. */
const IDLE_MS = 2000;

let service: Promise<void> | undefined;
let working = 0;
let idle: ReturnType<typeof setTimeout> | undefined;

type Read = (descriptor: number, ...rest: unknown[]) => void;

/**
 * esbuild's Node build starts `node`, and its browser build sees no files. The latter uses a global
 * `fs` where there is one, and replaces `read` and `writeSync` on it with its channel to us. This
 * keeps `read` for real files too.
 */
function fileSystem(): object {
  let channel: Read;
  return {
    ...fs,
    get read(): Read {
      return (descriptor, ...rest) =>
        (descriptor === 0 ? channel : fs.read as Read)(descriptor, ...rest);
    },
    set read(replacement: Read) {
      channel = replacement;
    },
    write(this: typeof fs, descriptor: number, bytes: Uint8Array, ...rest: unknown[]): void {
      (rest.at(-1) as (error: null, count: number) => void)(
        null,
        this.writeSync(descriptor, bytes),
      );
    },
  };
}

async function start(): Promise<void> {
  const { default: process } = await import("node:process");
  Object.assign(globalThis, { fs: fileSystem(), path: { resolve }, process });
  await esbuild.initialize({ wasmModule: new WebAssembly.Module(esbuildWasm()), worker: false });
}

export async function build(
  options: esbuild.BuildOptions,
): Promise<{ code: string; metafile: esbuild.Metafile }> {
  clearTimeout(idle);
  working++;
  try {
    service ??= start();
    await service;
    const { outputFiles, metafile } = await esbuild.build({
      ...options,
      write: false,
      metafile: true,
    });
    return { code: outputFiles[0]!.text, metafile };
  } finally {
    working--;
    if (working === 0) {
      idle = setTimeout(stop, IDLE_MS);
      Deno.unrefTimer(idle);
    }
  }
}

export async function stop(): Promise<void> {
  clearTimeout(idle);
  if (!service) return;
  service = undefined;
  for (const name of ["fs", "path"]) Reflect.deleteProperty(globalThis, name);
  await esbuild.stop();
}
