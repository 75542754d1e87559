// What a root holds besides its versions: the shims, and the files that name the current version.
import { listDirectory, lstat, readText } from "../system/files.ts";
import type { Installation } from "./installation.ts";
import { planForwarder } from "./python.ts";
import { isVersionName, planRetirement, type Runtime, versionFolder } from "./runtime.ts";
import { allShims, shimText } from "./shims.ts";
import { type Edit, ensureFile, ensureGone, stagedCopies, type Step, toStep } from "./steps.ts";
import type { Site } from "./wiring/mod.ts";

export interface Current {
  readonly installation: Installation;
  readonly sites: readonly Site[];
  readonly runtime: Runtime;
}

/** The edits that make the shims under `root` start the current runtime. */
export function shimEdits({ installation, sites, runtime }: Current, root = installation.root): Edit[] {
  const { machine } = installation;
  const target = { machine, runtime, bin: `${root}/bin`, folder: versionFolder(installation.root, runtime) };
  return allShims(sites, machine).flatMap((shim) =>
    ensureFile(`${root}/bin/${shim.name}`, shimText(shim, target), 0o755)
  );
}

/** Each shim is replaced by a rename, so a dispatch starts the old version or the new, and both are whole. */
export function planSwap(current: Current): Step[] {
  const { installation: { root }, runtime } = current;
  const edits = [
    ...shimEdits(current),
    ...planForwarder(root),
    ...ensureFile(`${root}/VERSION`, `${runtime.version}\n`),
    ...ensureFile(`${root}/current`, `${runtime.name}\n`),
  ];
  return [...edits.map(toStep), ...planRetirement(root, runtime).steps];
}

/** Sessions that began before the move still call the old root, so for a day its shims start the new runtime. */
export function planMoveFrom(former: string, current: Current): Step[] {
  const { steps, lingering } = planRetirement(former);
  if (lingering || lstat(`${former}/lib/run_nxthooks.py`)) {
    return [...[...shimEdits(current, former), ...planForwarder(former)].map(toStep), ...steps];
  }
  return rootRemovals(former).map(toStep);
}

/** Only what is ours: the root also holds the library tier, and may be any folder of the user's. */
export function rootRemovals(root: string): Edit[] {
  const shims = listDirectory(`${root}/bin`).filter(({ name, isFile }) =>
    name.endsWith(".nxt-tmp") ||
    isFile && /^nxt|-dispatch\./.test(name) &&
      readText(`${root}/bin/${name}`)?.includes("Written by `nxthooks install`")
  );
  const versions = listDirectory(`${root}/versions`).filter(({ name }) => isVersionName(name));
  const labels = versions.length > 0 ? [`${root}/current`, `${root}/VERSION`] : [];
  return ensureGone(
    ...shims.map(({ name }) => `${root}/bin/${name}`),
    ...labels.flatMap((label) => [...stagedCopies(label), label]),
    ...versions.map((version) => versionFolder(root, version)),
  );
}
