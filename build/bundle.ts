// Writes dist/bundle/main.js and its chunks, unless they are newer than everything they are made from.
import { fileURLToPath } from "node:url";
import { listDirectory, remove, stat } from "../src/system/files.ts";

const INPUTS = ["src", "shims", "build/bundle.ts", "deno.json", "deno.lock"];
const OUTPUT = "dist/bundle";

function lastChange(path: string): number {
  const info = stat(path);
  const children = info?.isDirectory ? listDirectory(path) : [];
  return Math.max(info?.mtime?.getTime() ?? 0, ...children.map(({ name }) => lastChange(`${path}/${name}`)));
}

Deno.chdir(fileURLToPath(new URL("..", import.meta.url)));
if (Math.max(...INPUTS.map(lastChange)) >= lastChange(`${OUTPUT}/main.js`)) {
  remove(OUTPUT);
  const { code } = await new Deno.Command(Deno.execPath(), {
    args: ["bundle", "--quiet", "--minify", "--code-splitting", "--outdir", OUTPUT, "src/main.ts"],
  }).spawn().status;
  Deno.exit(code);
}
