// Writes dist/bundle/main.js and its chunks, unless they are newer than everything they are made
// from.
import { fileURLToPath } from "node:url";
import { listDirectory, remove, stat } from "../src/system/files.ts";
import { denoBundle, flatten } from "./flatten.ts";
import { importMapWithPackedWasm } from "./pack_wasm.ts";

const INPUTS = ["src", "shims", "build", "deno.json", "deno.lock"];
const OUTPUT = "dist/bundle";

function lastChange(path: string): number {
  const info = stat(path);
  const children = info?.isDirectory ? listDirectory(path) : [];
  return Math.max(
    info?.mtime?.getTime() ?? 0,
    ...children.map(({ name }) => lastChange(`${path}/${name}`)),
  );
}

Deno.chdir(fileURLToPath(new URL("..", import.meta.url)));
if (Math.max(...INPUTS.map(lastChange)) >= lastChange(`${OUTPUT}/main.js`)) {
  // Built aside, so that a failed build never looks up to date.
  const draft = `${OUTPUT}.draft`;
  remove(draft);
  const map = await importMapWithPackedWasm();
  await denoBundle("--import-map", map, "--code-splitting", "--outdir", draft, "src/main.ts");
  await flatten(draft);
  remove(OUTPUT);
  Deno.renameSync(draft, OUTPUT);
}
