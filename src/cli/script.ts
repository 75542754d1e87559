// `nxthooks script FILE [ARGS]`, which no help shows: runs a hook's JavaScript or TypeScript as
// Node would.
import { messageOf } from "../core/json.ts";
import { resolvePath } from "../core/paths.ts";
import { stampOf } from "../directory/reader.ts";
import { toUsersEnvironment } from "../system/hook_host.ts";
import type { Machine } from "../system/machine.ts";
import { runsUnbundled } from "../system/script_kind.ts";

export async function runScript([first = "", ...args]: string[], machine: Machine): Promise<void> {
  // A typed hook's host, in a compiled binary.
  if (first === "--bundled") return await import(urlOf(args[0]!));
  const file = resolvePath(first, { ...machine, cwd: Deno.cwd() });
  let module: string | undefined;
  try {
    if (!runsUnbundled(file)) module = await moduleFor(file, machine);
  } catch (error) {
    console.error(`${file}: ${messageOf(error)}`);
    Deno.exit(1);
  }
  for (const [key, value] of Object.entries(toUsersEnvironment())) {
    if (value === null) Deno.env.delete(key);
    else Deno.env.set(key, value);
  }
  const { default: process } = await import("node:process");
  process.argv = [Deno.execPath(), file, ...args];
  Reflect.defineProperty(Deno, "args", { value: args });
  if (module) return await import(urlOf(module));
  const { default: Module } = await import("node:module");
  (Module as unknown as { _load(path: string, parent: null, isMain: true): void })._load(
    file,
    null,
    true,
  );
}

/**
 * Deno alone would find no package, nor `fs` without its prefix, and `import.meta.main` would be
 * false.
 */
async function moduleFor(file: string, machine: Machine): Promise<string> {
  const { bundled } = await import("../system/bundler/cache.ts");
  let fresh = false;
  const examine = (): Promise<null> => {
    fresh = true;
    return Promise.resolve(null);
  };
  const { module } = await bundled(file, { machine, main: true, stamp: stampOf, examine });
  // Its timers would keep the script from ending.
  if (fresh) await (await import("../system/bundler/esbuild.ts")).stop();
  return module;
}

function urlOf(path: string): string {
  const steps = path.replace(/^\/?/, "/").split("/");
  return `file://${steps.map((step) => encodeURIComponent(step).replace(/%3A$/, ":")).join("/")}`;
}
