// The manifest that each imported hook becomes.
import { stringify } from "smol-toml";
import { canonicalJson, type JsonObject } from "../../core/json.ts";
import { userFolder } from "../../directory/places.ts";
import { PROJECT_HOOKS } from "../../directory/project/gather.ts";
import { HARNESS_IDS } from "../../harnesses/mod.ts";
import type { FoundHook } from "../../harnesses/shared/importer.ts";
import { nameFor } from "../../harnesses/shared/native_hook.ts";
import { lstat, readText } from "../../system/files.ts";
import type { Machine } from "../../system/machine.ts";

export interface Manifest {
  readonly name: string;
  readonly path: string;
  readonly text: string;
}

const HEADER = "# Moved here by `nxthooks import`, which --undo reverses.\n";

/** A manifest for each hook that moves. Equal hooks of one harness share one, and so run once. */
export function manifestsFor(
  found: readonly FoundHook[],
  machine: Machine,
  namesInUse: readonly string[],
): Map<FoundHook, Manifest> {
  const taken = new Set(namesInUse);
  const byIdentity = new Map<string, Manifest>();
  const manifests = new Map<FoundHook, Manifest>();
  for (const hook of found.filter(({ stays }) => !stays)) {
    const identity = canonicalJson([hook.place.harness, hook.place.project, hook.keys]);
    const manifest = byIdentity.get(identity) ??
      manifestFor(hook, { harnesses: optOutsFor(hook, found), taken, machine });
    byIdentity.set(identity, manifest);
    taken.add(manifest.name);
    manifests.set(hook, manifest);
  }
  return manifests;
}

/**
 * The `harnesses` key for a hook that the user has set up in several harnesses, so that it runs
 * once in each. Each copy keeps to its own, and the first also serves those that had none.
 */
function optOutsFor(hook: FoundHook, found: readonly FoundHook[]): JsonObject | undefined {
  const twins = found.filter(({ event, runs }) => event === hook.event && runs === hook.runs);
  const { harness } = hook.place;
  const isFirst = twins.find(({ stays }) => !stays)?.place.harness === harness;
  const others = (isFirst ? twins.map(({ place }) => place.harness) : HARNESS_IDS)
    .filter((id) => id !== harness);
  return others.length > 0 ? Object.fromEntries(others.map((id) => [id, false])) : undefined;
}

function manifestFor(
  hook: FoundHook,
  { harnesses, taken, machine }: {
    harnesses?: JsonObject;
    taken: ReadonlySet<string>;
    machine: Machine;
  },
): Manifest {
  const { harness, project } = hook.place;
  const folder = project ? `${project}/${PROJECT_HOOKS}` : userFolder(machine);
  const stem = `${project ? "project-" : ""}${harness}-${nameFor(hook)}`;
  for (let count = 1;; count++) {
    const name = count === 1 ? stem : `${stem}-${count}`;
    const path = `${folder}/${name}.toml`;
    // The hook was enforced where it came from, whatever the default policy is here.
    const entry = { name, dialect: harness, policy: "enforce", ...hook.keys, harnesses };
    const text = `${HEADER}${stringify({ hook: [entry] }).trim()}\n`;
    // An import that was cut short, or a tool that has wired its hook again, makes no second copy.
    if (lstat(path) ? readText(path) === text : !taken.has(name)) return { name, path, text };
  }
}
