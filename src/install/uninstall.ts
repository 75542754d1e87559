import { dirname, isInside } from "../core/paths.ts";
import { userPinsFile } from "../directory/collections/pins.ts";
import { configFile, libraryFolders, userFolder } from "../directory/places.ts";
import { watchListFile } from "../dispatch/unguarded_harnesses.ts";
import { listDirectory, lstat, readText, realPath, remove } from "../system/files.ts";
import type { Machine } from "../system/machine.ts";
import { type Edit, ensureFile, ensureGone, stagedCopies } from "../system/settings/edit.ts";
import { storesFolder } from "../workspace/changes/store.ts";
import { createdPathsFiles, removeIfEmpty } from "./created.ts";
import type { Finding } from "./finding.ts";
import { formerRoots, type Installation } from "./installation.ts";
import { planLedger, removeLedger } from "./ledger.ts";
import { ourLinks } from "./links.ts";
import { findLocalHarnesses, isLibrary, type LocalHarness } from "./local_harness.ts";
import { lockFile } from "./lock.ts";
import { covers, planHarness, stepsOf } from "./plan_harness.ts";
import { pythonRuntimeRemovals, pythonShimRemovals } from "./python.ts";
import { type Current, foldersOf, rootRemovals } from "./root.ts";
import { ROLES } from "./shims.ts";
import { GONE_STAMPS } from "./stanza.ts";
import { type Step, toStep } from "./steps.ts";

export interface UninstallOptions {
  readonly keepRuntime?: boolean;
  readonly purgeConfig?: boolean;
}

export interface UninstallPlan {
  readonly steps: readonly Step[];
  /** Runs last, and removes the folders that the steps have emptied. */
  tidy(): void;
  readonly findings: readonly Finding[];
}

export async function planUninstall(
  installation: Installation,
  options: UninstallOptions,
): Promise<UninstallPlan> {
  const { machine, root, ledger } = installation;
  const locals = await findLocalHarnesses(installation);
  const leaving = locals.filter((local) => !(options.keepRuntime && isLibrary(local)));
  const plans =
    (await Promise.all(leaving.map((local) => planHarness(local, "withdraw", installation))))
      .flat();
  const touched = plans.filter(({ edits }) => edits.length > 0);
  // While a harness still calls us, what it calls stays, and so do the records that a second try
  // needs.
  const clear = !plans.some(({ refused }) => refused);
  const purge = clear && options.purgeConfig === true;
  const roots = clear && !options.keepRuntime ? [...formerRoots(installation), root] : [];
  const removals = [
    ...ensureGone(...touched.map(({ target }) => `${target.path}.nxt.lock`)),
    ...clear ? ensureGone(...stagedCopies(watchListFile(machine)), watchListFile(machine)) : [],
    ...roots.length > 0 ? await runtimeRemovals(roots, { installation, locals }) : [],
    ...purge ? configRemovals(installation) : [],
  ];
  // Windows cannot delete the program that is running.
  const inUse = removals.filter(({ path }) =>
    machine.os === "windows" && isInside(realPath(Deno.execPath()), path)
  );
  const steps = [
    ...stepsOf(plans, installation),
    ...planLedger(machine, { slots: [], superseded: covers(plans) }),
    ...removals.filter((edit) => !inUse.includes(edit)).map(toStep),
    ...clear && [ledger.file, `${ledger.file}.nxt.lock`].some((path) => lstat(path))
      ? [removeLedger(machine)]
      : [],
  ];
  const unwired = locals.filter((local) =>
    !isLibrary(local) && touched.some((plan) => plan.local === local)
  );
  const findings = [
    ...unwired.map(({ harness }): Finding => ({
      level: "ok",
      subject: harness.id,
      message: "unwired",
    })),
    ...plans.flatMap((plan) => plan.findings),
    ...locals.flatMap(managedFindings),
    ...inUse.map(({ path }): Finding => ({
      level: "warn",
      subject: "runtime",
      message: `${path} is in use by this command`,
      fix: "delete that folder afterwards",
    })),
    ...keptFindings(machine, purge),
  ];
  return { steps, findings, tidy: () => tidy(installation, { steps, roots, purge }) };
}

function managedFindings({ harness, managed: [slot] }: LocalHarness): Finding[] {
  if (!slot) return [];
  const message = `the policy in ${slot.record.file} still calls nxthooks`;
  const fix = "have an administrator remove our entries there";
  return [{ level: "warn", subject: harness.id, message, fix }];
}

async function runtimeRemovals(
  roots: readonly string[],
  current: Omit<Current, "runtime">,
): Promise<Edit[]> {
  const { machine } = current.installation;
  const stamps = childrenOf(`${machine.home}/${GONE_STAMPS}`).filter((path) =>
    /\/gone-[\d-]+$/.test(path)
  );
  const caches = recordsIn("cache", current.installation).filter((path) =>
    path !== lockFile(machine)
  );
  return [
    ...await pythonShimRemovals(machine),
    ...ensureGone(...new Set([...stamps, ...caches]), ...ourLinks(current.installation)),
    ...roots.flatMap((root) => [...pythonRuntimeRemovals(root), ...rootRemovals(root, current)]),
    ...ensureGone(`${machine.folder("config")}/installed-roots`),
  ];
}

function configRemovals(installation: Installation): Edit[] {
  const { machine } = installation;
  const spared = [...createdPathsFiles(machine), ...usersOwn(machine).map(([, path]) => path)];
  const state = recordsIn("state", installation).filter((path) => !spared.includes(path));
  const staged = [configFile(machine), ...createdPathsFiles(machine)].flatMap(stagedCopies);
  return ensureGone(...new Set([...state, ...staged]), configFile(machine), userPinsFile(machine));
}

/**
 * The files in our cache or state folder. None, where variables have sent another role or the root
 * to the same place.
 */
function recordsIn(role: "cache" | "state", { machine, root }: Installation): string[] {
  const others = [
    root,
    ...ROLES.filter((other) => other !== role).map((other) => machine.folder(other)),
  ];
  const shared = others.some((other) => isInside(realPath(other), realPath(machine.folder(role))));
  return shared ? [] : childrenOf(machine.folder(role));
}

function childrenOf(folder: string): string[] {
  return listDirectory(folder).map(({ name }) => `${folder}/${name}`);
}

/** What is never removed. */
function usersOwn(machine: Machine): [what: string, path: string][] {
  const older = machine.pathFrom("NXTOS_SNAPSHOTS_HOME") ??
    `${machine.folder("state", "git")}/snapshots`;
  return [
    ["your hooks", userFolder(machine)],
    ["what your hooks stored", `${machine.folder("state")}/hook-data`],
    ["the record that `nxthooks import --undo` needs", `${machine.folder("state")}/imports.json`],
    ["the library's hooks", libraryFolders(machine)[0]!],
    ["your secret patterns and their settings", machine.folder("config", "grep")],
    ["your snapshots", storesFolder(machine)],
    ["your snapshots from the Python NxtHooks", older],
  ];
}

function keptFindings(machine: Machine, purge: boolean): Finding[] {
  // The Python version kept its script in bin, among its snapshots.
  const counts = (path: string): boolean =>
    !path.endsWith("/snapshots/bin") && (!lstat(path)?.isDirectory || childrenOf(path).length > 0);
  const findings = usersOwn(machine).filter(([, path]) =>
    lstat(path)?.isFile || childrenOf(path).some(counts)
  )
    .map(([what, path]): Finding => ({
      level: "note",
      subject: "kept",
      message: `${what} in ${path}`,
    }));
  if (purge || !lstat(configFile(machine))) return findings;
  const message = `${configFile(machine)} and the records in ${machine.folder("state")}`;
  return [...findings, {
    level: "note",
    subject: "kept",
    message,
    fix: "--purge-config removes them",
  }];
}

function tidy(
  { machine, created }: Installation,
  { steps, roots, purge }: { steps: readonly Step[]; roots: readonly string[]; purge: boolean },
): void {
  // Above these, only a folder that install made is removed.
  const ours = [
    ...ROLES.map((role) => machine.family(role)),
    dirname(`${machine.home}/${GONE_STAMPS}`),
  ];
  const isOurs = (path: string): boolean =>
    ours.some((top) => isInside(path, top)) ||
    roots.flatMap((root) => [root, realPath(root)]).some((root) => isInside(dirname(path), root));
  const chain = (path: string): string[] => isOurs(path) ? [path, ...chain(dirname(path))] : [];
  const lists = createdPathsFiles(machine).filter((list) => lstat(list));
  const emptied = [
    ...steps.map(({ path }) => dirname(path)),
    // A run that was stopped may have emptied these.
    ...roots.flatMap(foldersOf),
    ...ROLES.map((role) => machine.folder(role)),
    ...usersOwn(machine).map(([, path]) => path).filter((path) =>
      isInside(path, machine.family("state"))
    )
      .filter((path) => !lstat(path)?.isFile).flatMap((path) => [path, ...childrenOf(path)]),
  ];
  const folders = [...created, ...emptied.flatMap(chain)].filter((path) => path !== machine.home);
  removeIfEmpty(folders);
  for (const list of lists) {
    // A path that is gone may come back as the user's own.
    const left = readText(list)!.split("\n").filter((path) => path && lstat(path)).map((path) =>
      `${path}\n`
    );
    if (purge) remove(list);
    else ensureFile(list, left.join("")).forEach((edit) => toStep(edit).run());
  }
  removeIfEmpty(folders);
}
