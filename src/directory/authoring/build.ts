// A typed hook and its npm dependencies as one module that runs anywhere.
import { messageOf } from "../../core/json.ts";
import { basename, dirname } from "../../core/paths.ts";
import { typedHookIn } from "../hook_files.ts";
import { examine, HOSTED } from "../typed/read.ts";
import { bundle } from "../../system/bundler/bundle.ts";
import { listDirectory, remove, stat, writeAtomic } from "../../system/files.ts";
import { licensesText, type Package, packagesOf } from "./licenses.ts";

export interface Built {
  readonly name: string;
  readonly source: string;
  readonly packages: readonly Package[];
  /** By file name. Undefined for one that an earlier build may have left, and that must go. */
  readonly files: Readonly<Record<string, string | undefined>>;
}

/** The hook that a path is or holds, or else those just inside it. */
export function sourcesAt(path: string): string[] {
  const info = stat(path);
  if (!info) throw new Error(`${path} does not exist`);
  if (!info.isDirectory) return [path];
  const own = ownHook(path);
  const found = own ? [own] : listDirectory(path).flatMap(({ name }) => {
    const inner = `${path}/${name}`;
    return stat(inner)?.isDirectory
      ? ownHook(inner) ?? []
      : /\.hook\.m?[jt]s$/.test(name)
      ? inner
      : [];
  });
  if (found.length === 0) throw new Error(`${path} holds no hook.ts, <id>/hook.ts or <id>.hook.ts`);
  return found;
}

function ownHook(folder: string): string | undefined {
  const name = typedHookIn(listDirectory(folder).map(({ name }) => name));
  return name && `${folder}/${name}`;
}

export async function buildHook(source: string): Promise<Built> {
  const stem = basename(source).replace(/(\.hook)?\.\w+$/, "");
  const name = stem === "hook" ? basename(dirname(source)) : stem;
  try {
    const { code, inputs } = await bundle(source, { portable: true });
    await assertLoads(code, name);
    const packages = packagesOf(inputs);
    const licenses = packages.length > 0 ? licensesText(packages) : undefined;
    return {
      name,
      source,
      packages,
      files: { "hook.mjs": code, "THIRD_PARTY_LICENSES.txt": licenses },
    };
  } catch (error) {
    throw new Error(`${source}: ${messageOf(error)}`);
  }
}

/** Loads the module as a dispatch would, in a folder with nothing beside it. */
async function assertLoads(code: string, name: string): Promise<void> {
  const folder = Deno.makeTempDirSync({ prefix: "nxthooks-build-" }).replaceAll("\\", "/");
  try {
    const [path, hosted] = [`${folder}/hook.mjs`, `${folder}/hosted.mjs`];
    writeAtomic(path, code);
    writeAtomic(hosted, (await bundle(path, { wrapper: HOSTED })).code);
    await examine(hosted, { path, name, style: "typed" });
  } finally {
    remove(folder);
  }
}
