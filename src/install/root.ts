// What a root holds besides its versions: the shims, and the files that name the current version.
import { attempt, listDirectory, lstat, readText } from "../system/files.ts";
import { removeIfEmpty } from "./created.ts";
import type { Installation } from "./installation.ts";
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
import { type Edit, ensureFile, ensureGone, stagedCopies } from "../system/settings/edit.ts";
import type { HarnessInstall } from "./wiring/mod.ts";

export interface Current {
  readonly installation: Installation;
  readonly sites: readonly HarnessInstall[];
  readonly runtime: Runtime;
}

/** The edits that make the shims under `root` start the current runtime. */
function shimEdits({ installation, sites, runtime }: Current, root = installation.root): Edit[] {
  const { machine } = installation;
  const target = {
    machine,
    runtime,
    bin: `${root}/bin`,
    folder: versionFolder(installation.root, runtime),
  };
  return allShims(sites, machine).flatMap((shim) =>
    ensureFile(`${root}/bin/${shim.name}`, shimText(shim, target), 0o755)
  );
}

/** A newer version writes its shims in its own way, so all that `program` can ask of those is that they start it. */
export function faultyShims(current: Current, program: Program): Edit[] {
  const { name, version } = current.runtime;
  return shimEdits(current).filter(({ path }) =>
    !isNewer(version, program.version) || !readText(path)?.includes(name)
  );
}

/** Each shim is replaced by a rename, so a dispatch starts the old version or the new, and both are whole. */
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

/** Sessions that began before the move still call the old root, so for a day its shims start the new runtime. */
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

/** The root may be any folder of the user's, so names such as VERSION are ours only once a runtime has been there. */
function isClaimed(root: string): boolean {
  return versionsIn(root).length > 0 ||
    isVersionName(attempt(() => readText(`${root}/current`))?.trim() ?? "");
}

function namedFiles(root: string, { installation, sites }: Omit<Current, "runtime">): string[] {
  const shims = allShims(sites, installation.machine).map(({ name }) => `bin/${name}`);
  return [...shims, "VERSION", "current"].map((name) => `${root}/${name}`);
}

export function refuseOccupied(installation: Installation, sites: readonly HarnessInstall[]): void {
  const { root, ledger } = installation;
  if (isClaimed(root) || ledger.roots.includes(root) || hasPythonRuntime(root)) return;
  const taken = namedFiles(root, { installation, sites }).find((path) => lstat(path));
  if (taken) {
    throw new Error(
      `Cannot install into ${root}: ${taken} is not ours. Move it, or change [install].root.`,
    );
  }
}

/** Only what is ours: the root also holds the library tier. The versions go last, as they show whose the rest is. */
export function rootRemovals(root: string, current: Omit<Current, "runtime">): Edit[] {
  const files = isClaimed(root) ? namedFiles(root, current) : [];
  return ensureGone(...files.flatMap((path) => [...stagedCopies(path), path]), ...versionsIn(root));
}
