// Compresses esbuild's WebAssembly for the bundle. An executable reads all that is embedded in it
// at each start, and only a changed typed hook needs this.
import { pathToFileURL } from "node:url";
import { brotliCompressSync, constants } from "node:zlib";
import config from "../deno.json" with { type: "json" };
import { readBytes, stat, writeAtomic } from "../src/system/files.ts";
import { fingerprint } from "../src/system/hash.ts";
import { ROOT, run } from "./project.ts";

const SOURCE = `${ROOT}/src/system/bundler/wasm.ts`;
const BROTLI = { [constants.BROTLI_PARAM_QUALITY]: 9, [constants.BROTLI_PARAM_LGWIN]: 24 };

async function packedModule(): Promise<string> {
  const { npmPackages } = JSON.parse(await run([Deno.execPath(), "info", "--json", SOURCE]));
  const { localPath } = npmPackages[config.imports["esbuild-wasm"].replace("npm:", "")];
  const packed = brotliCompressSync(readBytes(`${localPath}/esbuild.wasm`)!, { params: BROTLI });
  return `import { Buffer } from "node:buffer";
import { brotliDecompressSync } from "node:zlib";
export const esbuildWasm = () => brotliDecompressSync(Buffer.from("${
    packed.toString("base64")
  }", "base64"));
`;
}

/** Writes an import map that is deno.json's, with the compressed copy in it. Gives its path. */
export async function importMapWithPackedWasm(): Promise<string> {
  const version = fingerprint(`${config.imports["esbuild-wasm"]} ${packedModule}`);
  const packed = `${ROOT}/dist/packed/wasm-${version}.js`;
  if (!stat(packed)) writeAtomic(packed, await packedModule());
  // Unlike deno.json, an import map needs an entry of its own for the files within a package.
  const packages = Object.entries(config.imports).flatMap(([name, target]) => [
    [name, target],
    [`${name}/`, `${target.replace("npm:", "npm:/")}/`],
  ]);
  const swap = [pathToFileURL(SOURCE).href, pathToFileURL(packed).href];
  const map = `${ROOT}/dist/packed/import_map.json`;
  writeAtomic(map, JSON.stringify({ imports: Object.fromEntries([...packages, swap]) }));
  return map;
}
