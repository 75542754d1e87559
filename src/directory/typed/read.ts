// Learns what a typed hook declares, by bundling it and asking it in a process of its own.
import hostSource from "../../../shims/typed_host.ts" with { type: "text" };
import { type JsonObject, messageOf, objectOf } from "../../core/json.ts";
import { dirname } from "../../core/paths.ts";
import { type Bundled, bundled, lastBundled, type Recipe } from "../../system/bundler/cache.ts";
import { attempt } from "../../system/files.ts";
import { HookHost } from "../../system/hook_host.ts";
import type { HookFile } from "../hook_files.ts";
import type { Declared } from "../hooks_folder.ts";
import type { LoadContext } from "../load_context.ts";
import type { Reader } from "../reader.ts";
import type { Complaint } from "../validate.ts";
import { parseDeclaration } from "./declaration.ts";

export const HOSTED = `${hostSource}\nhost(() => import("nxthooks:entry"));\n`;

const MAX_LOADING_MS = 5000;
const RELATIVE_PATH = /["'](\.\.?\/[^"'\n]*)["']/g;

/** Gives the keys of the module's default export. Throws if it does not load or is not sound. */
export async function examine(module: string, file: HookFile): Promise<JsonObject> {
  const host = new HookHost(module);
  const folder = dirname(file.path);
  const reply = await host.ask(
    { cwd: folder, env: { NXTHOOKS_HOOK_DIR: folder } },
    MAX_LOADING_MS,
  );
  host.close();
  if ("timedOut" in reply) {
    throw new Error('it did not load within 5 seconds. Move slow work into "run"');
  }
  if ("cause" in reply) throw new Error(`it does not load: ${reply.detail ?? reply.cause}`);
  const keys = objectOf(reply.value);
  const complaints: Complaint[] = [];
  parseDeclaration(keys, file, complaints);
  const errors = complaints.filter(({ severity }) => severity === "error");
  if (errors.length > 0) throw new Error(errors.map(({ message }) => message).join("; "));
  return keys;
}

export async function readTypedHook(
  file: HookFile,
  context: LoadContext,
): Promise<Omit<Declared, "tier" | "origin">[]> {
  const { path } = file;
  const { reader, problems, machine } = context;
  const seen = new Set([path]);
  const recipe: Recipe<JsonObject> = {
    machine,
    wrapper: HOSTED,
    stamp(input) {
      seen.add(input);
      reader.watch(input);
      return reader.stamps[input]!;
    },
    examine: (module) => examine(module, file),
  };
  let good: Bundled<JsonObject> | undefined;
  try {
    good = await bundled(path, recipe);
  } catch (error) {
    good = attempt(() => lastBundled(path, recipe));
    const sequel = good ? " (its last good version stays in force)" : "";
    problems.push({ file: path, severity: "error", message: messageOf(error) + sequel });
    for (const input of seen) watchForImports(input, reader);
  }
  if (!good) return [];
  reader.watch(good.module);
  const complaints: Complaint[] = [];
  const declaration = parseDeclaration(good.facts, file, complaints);
  problems.push(...complaints.map((complaint) => ({ ...complaint, file: path })));
  return declaration
    ? [{ ...declaration, action: { kind: "typed", path, module: good.module } }]
    : [];
}

/** The mend may be a new file or package, which no stamp covers yet. */
function watchForImports(input: string, reader: Reader): void {
  if (input.includes("/node_modules/")) return;
  reader.watch(dirname(input));
  const text = attempt(() => reader.text(input)) ?? "";
  for (const [, relative] of text.matchAll(RELATIVE_PATH)) {
    reader.watch(dirname(`${dirname(input)}/${relative}`));
  }
  for (let path = input; path !== dirname(path); path = dirname(path)) {
    reader.watch(`${dirname(path)}/node_modules`);
  }
}
