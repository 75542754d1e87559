// What a root holds besides its versions: the shims, and the files that name the current version.
import { attempt, listDirectory, lstat, readText } from "../system/files.ts";
import { type Edit, ensureFile, ensureGone, stagedCopies } from "../system/settings/edit.ts";
import { removeIfEmpty } from "./created.ts";
import type { Installation } from "./installation.ts";
import type { LocalHarness } from "./local_harness.ts";
import { hasPythonRuntime, planForwarder } from "./python.ts";
import {
  isNewer,
  isVersionName,
  planRetirement,
  type Program,
  type Runtime,
  versionFolder,
} from "./runtime.ts";
import { allShims, shimText } from "./shims.ts";
import { type Step, toStep } from "./steps.ts";

export interface Current {
  readonly installation: Installation;
  readonly locals: readonly LocalHarness[];
  readonly runtime: Runtime;
}

/** The edits that make the shims under `root` start the current runtime. */
function shimEdits({ installation, locals, runtime }: Current, root = installation.root): Edit[] {
  const { machine } = installation;
  const target = {
    machine,
    runtime,
    bin: `${root}/bin`,
    folder: versionFolder(installation.root, runtime),
  };
  return allShims(locals, machine).flatMap((shim) =>
    ensureFile(`${root}/bin/${shim.name}`, shimText(shim, target), 0o755)
  );
}

/**
 * The edits that would mend the shims. A newer runtime writes its shims in its own way, so those
 * need only start it.
 */
export function faultyShims(current: Current, program: Program): Edit[] {
  const { name, version } = current.runtime;
  return shimEdits(current).filter(({ path }) =>
    !isNewer(version, program.version) || !readText(path)?.includes(name)
  );
}

/**
 * Makes a runtime the current one. Each shim is replaced by a rename, so a dispatch starts the old
 * version or the new, and both are whole.
 */
export function planSwap(current: Current): Step[] {
  const { installation: { root }, runtime } = current;
  const edits = [
    ...shimEdits(current),
    ...planForwarder(root, root),
    ...ensureFile(`${root}/VERSION`, `${runtime.version}\n`),
    ...ensureFile(`${root}/current`, `${runtime.name}\n`),
  ];
  return [...edits.map(toStep), ...planRetirement(root, runtime).steps];
}

/**
 * Retires a former root. Sessions that began before the move still call the old root, so for a day
 * its shims start the new runtime.
 */
export function planMoveFrom(former: string, current: Current): Step[] {
  const { steps, lingering } = planRetirement(former);
  if (lingering || hasPythonRuntime(former)) {
    const shims = shimEdits(current, former).filter(({ path }) => lstat(path));
    return [
      ...[...shims, ...planForwarder(former, current.installation.root)].map(toStep),
      ...steps,
    ];
  }

  const run = (): void =>
    removeIfEmpty([
      ...foldersOf(former),
      ...current.installation.created.has(former) ? [former] : [],
    ]);
  const removals = rootRemovals(former, current).map(toStep);
  return removals.length > 0 ? [...removals, { action: "remove", path: `${former}/bin`, run }] : [];
}

export function foldersOf(root: string): string[] {
  return ["bin", "versions", "python"].map((name) => `${root}/${name}`);
}

function versionsIn(root: string): string[] {
  return listDirectory(`${root}/versions`).filter(({ name }) => isVersionName(name))
    .map((version) => versionFolder(root, version));
}

/**
 * Whether a runtime has been in this root. Until then, a name such as VERSION there is the user's.
 */
function isClaimed(root: string): boolean {
  return versionsIn(root).length > 0 ||
    isVersionName(attempt(() => readText(`${root}/current`))?.trim() ?? "");
}

function namedFiles(root: string, { installation, locals }: Omit<Current, "runtime">): string[] {
  const shims = allShims(locals, installation.machine).map(({ name }) => `bin/${name}`);
  return [...shims, "VERSION", "current"].map((name) => `${root}/${name}`);
}

export function refuseOccupied(installation: Installation, locals: readonly LocalHarness[]): void {
  const { root, ledger } = installation;
  if (isClaimed(root) || ledger.roots.includes(root) || hasPythonRuntime(root)) return;
  const taken = namedFiles(root, { installation, locals }).find((path) => lstat(path));
  if (taken) {
    throw new Error(
      `Cannot install into ${root}: ${taken} is not ours. Move it, or change [install].root.`,
    );
  }
}

/**
 * Removes our own files from a root, which also holds the library tier. The versions go last, since
 * they show that the rest is ours.
 */
export function rootRemovals(root: string, current: Omit<Current, "runtime">): Edit[] {
  const files = isClaimed(root) ? namedFiles(root, current) : [];
  return ensureGone(...files.flatMap((path) => [...stagedCopies(path), path]), ...versionsIn(root));
}
