// Each version has a folder of its own under <root>/versions, and nothing in it changes while it
// may be running.

import { basename, dirname, isInside, type Os } from "../core/paths.ts";
import { VERSION } from "../core/version.ts";
import { isLitter } from "../directory/copies.ts";
import {
  attempt,
  listDirectory,
  makePrivateDirectory,
  readBytes,
  readText,
  realPath,
  remove,
  stat,
  toText,
} from "../system/files.ts";
import { sha256 } from "../system/hash.ts";
import { runProcess } from "../system/process.ts";
import { entryFile, RUN_FLAGS } from "../system/self.ts";
import { ensureFile, ensureGone, stagedCopies } from "../system/settings/edit.ts";
import { readStore } from "../system/store.ts";
import { type Step, toStep } from "./steps.ts";

/** The program to install: a compiled binary, or Deno and the bundle's entry file. */
export interface Program {
  readonly version: string;
  readonly executable: string;
  readonly entry?: string;
}

/** The content of a version's `runtime.json`. Paths are relative to its folder. */
export interface Runtime {
  readonly format: 1;
  readonly name: string;
  readonly version: string;
  readonly executable: string;
  readonly entry?: string;
  readonly files: Readonly<Record<string, { readonly sha256: string; readonly size: number }>>;
}

const GRACE_MS = 24 * 60 * 60 * 1000;
/** Copies get this time, so that an edit to a 90 MB executable shows without reading it. */
const SEALED = new Date("2001-01-01T00:00:00Z");

export function runningProgram(): Program {
  const entry = entryFile();
  if (entry?.endsWith(".ts")) {
    throw new Error("Cannot install from sources: use `deno task nxthooks install`");
  }
  return { version: VERSION, executable: realPath(Deno.execPath()), entry };
}

export function versionFolder(root: string, { name }: { name: string }): string {
  return `${root}/versions/${name}`;
}

function readRuntime(folder: string): Runtime | undefined {
  const manifest = readStore<Runtime>(`${folder}/runtime.json`);
  return manifest.format === 1 ? manifest as Runtime : undefined;
}

export function currentRuntime(root: string): Runtime | undefined {
  const name = readText(`${root}/current`)?.trim();
  return name ? readRuntime(versionFolder(root, { name })) : undefined;
}

export function isNewer(version: string, than: string): boolean {
  const numbers = (text: string): string => /^[\d.]*/.exec(text.trim())![0];
  return numbers(version).localeCompare(numbers(than), "en", { numeric: true }) > 0;
}

/**
 * Whether the runtime is another build than `program`, by a quick look: the bundle's entry names
 * its chunks by their hashes, and an executable goes by its size.
 */
export async function isOtherBuild(
  { version, executable, entry, files }: Runtime,
  program: Program,
): Promise<boolean> {
  if (version !== program.version) return true;
  if (entry && program.entry) {
    return files[entry]?.sha256 !== await sha256(readBytes(program.entry) ?? "");
  }
  return !entry && !program.entry && files[executable]?.size !== stat(program.executable)?.size;
}

async function isIntact(
  path: string,
  expected: Runtime["files"][string],
  thorough = false,
): Promise<boolean> {
  const info = stat(path);
  if (!info?.isFile || info.size !== expected.size) return false;
  // Only a program with no .exe needs the execute bit, which Deno reports as off for every file on
  // Windows.
  if (/\/(deno|nxthooks)$/.test(path) && ((info.mode ?? 0) & 0o100) === 0) return false;
  if (!thorough && info.mtime?.getTime() === SEALED.getTime()) return true;
  return await sha256(readBytes(path)!) === expected.sha256;
}

/** The files of a version that are missing or altered. `thorough` reads them all. */
export async function damagedFiles(
  folder: string,
  { files }: Runtime,
  thorough = false,
): Promise<string[]> {
  const names = Object.keys(files);
  const intact = await Promise.all(
    names.map((name) => isIntact(`${folder}/${name}`, files[name]!, thorough)),
  );
  return names.filter((_, at) => !intact[at]);
}

/** Leaves out what a file manager or Python drops beside the real files. */
export function filesBelow(folder: string): string[] {
  return listDirectory(folder).filter(({ name }) => !isLitter(name)).flatMap((
    { name, isDirectory },
  ) => isDirectory ? filesBelow(`${folder}/${name}`).map((inner) => `${name}/${inner}`) : [name]);
}

async function describe(
  program: Program,
  os: Os,
): Promise<{ runtime: Runtime; sources: Map<string, string> }> {
  const executable = (program.entry ? "deno" : "nxthooks") + (os === "windows" ? ".exe" : "");
  const sources = new Map([[executable, program.executable]]);
  const bundle = program.entry && dirname(program.entry);
  for (const name of bundle ? filesBelow(bundle) : []) {
    sources.set(`bundle/${name}`, `${bundle}/${name}`);
  }
  const files = Object.fromEntries(
    await Promise.all([...sources].map(async ([name, source]) => {
      const bytes = Deno.readFileSync(source);
      return [name, { sha256: await sha256(bytes), size: bytes.length }] as const;
    })),
  );
  const name = `${program.version}-${(await sha256(JSON.stringify(files))).slice(0, 12)}`;
  const entry = program.entry && `bundle/${basename(program.entry)}`;
  return {
    runtime: { format: 1, name, version: program.version, executable, entry, files },
    sources,
  };
}

/**
 * Steps that put a whole, working copy of the program beside the other versions. Nothing points at
 * it yet.
 */
export async function planVersion(
  program: Program,
  { root, os }: { root: string; os: Os },
): Promise<{ runtime: Runtime; steps: Step[] }> {
  const { runtime, sources } = await describe(program, os);
  const folder = versionFolder(root, runtime);
  const source = isInside(program.executable, realPath(`${root}/versions`)) &&
    readRuntime(dirname(program.executable));
  if (source && source.name !== runtime.name) {
    throw new Error(
      `Cannot install from ${dirname(program.executable)}: it has been altered. Use a fresh copy.`,
    );
  }
  const damaged = await damagedFiles(folder, runtime, true);
  const twin = damaged.includes(runtime.executable)
    ? await sameExecutable(root, runtime)
    : undefined;
  async function run(): Promise<void> {
    for (const name of damaged) {
      place(`${folder}/${name}`, {
        source: sources.get(name)!,
        twin: name === runtime.executable ? twin : undefined,
      });
    }
    await proveStarts(folder, runtime);
  }
  const manifest = ensureFile(`${folder}/runtime.json`, `${JSON.stringify(runtime, null, 2)}\n`);
  const copy: Step[] = damaged.length + manifest.length > 0
    ? [{ action: "copy", path: folder, run }]
    : [];
  return {
    runtime,
    steps: [...copy, ...[...manifest, ...ensureGone(`${folder}/retired`)].map(toStep)],
  };
}

async function sameExecutable(
  root: string,
  { executable, files }: Runtime,
): Promise<string | undefined> {
  for (const version of listDirectory(`${root}/versions`)) {
    const path = `${versionFolder(root, version)}/${executable}`;
    const recorded = readRuntime(dirname(path))?.files[executable];
    if (recorded?.sha256 === files[executable]!.sha256 && await isIntact(path, recorded, true)) {
      return path;
    }
  }
}

function place(path: string, { source, twin }: { source: string; twin?: string }): void {
  const staged = `${path}.${Deno.pid}.nxt-tmp`;
  makePrivateDirectory(dirname(path));
  stagedCopies(path).forEach(remove);
  try {
    // An equal executable is linked and not touched: Windows forbids that while it runs.
    if (twin) attempt(() => Deno.linkSync(twin, staged));
    if (!stat(staged)) copySealed(source, staged);
    Deno.renameSync(staged, path);
  } finally {
    remove(staged);
  }
}

function copySealed(source: string, path: string): void {
  Deno.copyFileSync(source, path);
  if (Deno.build.os !== "windows") Deno.chmodSync(path, 0o755);
  Deno.utimeSync(path, SEALED, SEALED);
  using file = Deno.openSync(path, { read: true, write: Deno.build.os === "windows" });
  attempt(() => file.syncSync());
}

/**
 * Starts the copy once. One that cannot run (a noexec mount, say) must never become the current
 * one.
 */
async function proveStarts(folder: string, { executable, entry }: Runtime): Promise<void> {
  const script = entry ? ["run", ...RUN_FLAGS, `${folder}/${entry}`] : [];
  const { code, stderr } = await runProcess([`${folder}/${executable}`, ...script, "--version"], {
    env: { DENO_DIR: `${folder}/cache`, DENO_NO_UPDATE_CHECK: "1", DENO_DISABLE_NODE_SHIM: "1" },
    timeoutMs: 60_000,
  });
  if (code !== 0) {
    throw new Error(`the copy does not start (exit ${code}) ${toText(stderr).trim()}`.trim());
  }
}

/** Marks every version but `keep` as replaced, and removes those that were replaced a day ago. */
export function planRetirement(
  root: string,
  keep?: Runtime,
): { steps: Step[]; lingering: boolean } {
  const folders = listDirectory(`${root}/versions`)
    .filter(({ name }) => name !== keep?.name && isVersionName(name))
    .map((version) => versionFolder(root, version));
  const age = (folder: string): number =>
    Date.now() - (stat(`${folder}/retired`)?.mtime?.getTime() ?? Infinity);
  const steps = folders.flatMap((folder): Step[] => {
    if (age(folder) < GRACE_MS) return ensureFile(`${folder}/retired`, "").map(toStep);
    // Windows keeps a program that is still running. The next install tries again.
    return [{ action: "remove", path: folder, run: () => attempt(() => remove(folder)) }];
  });
  return { steps, lingering: folders.some((folder) => age(folder) < GRACE_MS) };
}

/**
 * Whether a name is one that we give a version's folder. The root may hold the user's files too.
 */
export function isVersionName(name: string): boolean {
  return /^\d[\w.+-]*-[0-9a-f]{12}$/.test(name);
}
