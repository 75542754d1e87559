// The manifest that each hook becomes.
import { stringify } from "smol-toml";
import { canonicalJson, type JsonObject, textOf } from "../../core/json.ts";
import { basename } from "../../core/paths.ts";
import { PROJECT_HOOKS } from "../../directory/project/gather.ts";
import { userFolder } from "../../directory/places.ts";
import { HARNESS_IDS } from "../../harnesses/mod.ts";
import { lstat, readText } from "../../system/files.ts";
import type { Machine } from "../../system/machine.ts";
import type { Found } from "./found.ts";

export interface Manifest {
  readonly name: string;
  readonly path: string;
  readonly text: string;
}

/** For each hook that moves. `names` are those in use. Claude Code runs equal handlers once, so those share one. */
export function manifestsFor(
  found: readonly Found[],
  machine: Machine,
  names: readonly string[],
): Map<Found, Manifest> {
  const taken = new Set(names);
  const made = new Map<string, Manifest>();
  return new Map(
    found.filter(({ stays }) => !stays).map((one) => {
      const identity = canonicalJson([one.source.harness, one.source.project, one.keys]);
      const manifest = made.get(identity) ??
        manifestFor(one, { harnesses: optOuts(one, found), taken, machine });
      made.set(identity, manifest);
      taken.add(manifest.name);
      return [one, manifest];
    }),
  );
}

/**
 * A hook that the user has set up in several harnesses must run once in each. Each copy keeps to its own, and the
 * first that moves also serves those that had none.
 */
function optOuts(one: Found, found: readonly Found[]): JsonObject | undefined {
  const twins = found.filter(({ event, runs }) => event === one.event && runs === one.runs);
  const { harness } = one.source;
  const leads = twins.find(({ stays }) => !stays)?.source.harness === harness;
  const others = (leads ? twins.map(({ source }) => source.harness) : HARNESS_IDS).filter((id) =>
    id !== harness
  );
  return others.length > 0 ? Object.fromEntries(others.map((id) => [id, false])) : undefined;
}

function manifestFor(
  one: Found,
  { harnesses, taken, machine }: {
    harnesses?: JsonObject;
    taken: ReadonlySet<string>;
    machine: Machine;
  },
): Manifest {
  const { harness, project } = one.source;
  const folder = project ? `${project}/${PROJECT_HOOKS}` : userFolder(machine);
  const stem = [project && "project", harness, wordFor(one)].filter(Boolean).join("-");
  for (let count = 1;; count++) {
    const name = count === 1 ? stem : `${stem}-${count}`;
    const path = `${folder}/${name}.toml`;
    // It was enforced where it came from, whatever the default policy is here.
    const hook = {
      name,
      dialect: harness,
      policy: "enforce",
      ...one.keys,
      ...harnesses && { harnesses },
    };
    const text = `# Moved here by \`nxthooks import\`, which --undo reverses.\n${
      stringify({ hook: [hook] }).trim()
    }\n`;
    // An import that was cut short, or a tool that has wired its hook again, must not make a second copy.
    if (lstat(path) ? readText(path) === text : !taken.has(name)) return { name, path, text };
  }
}

/** The script's name, or else the event's. Never an argument, which may be a credential. */
function wordFor({ aside, file, runs, event }: Found): string {
  const script = /([\w-]+)\.(?:sh|py|[cm]?[jt]s|ps1|rb)\b/.exec(runs)?.[1];
  const word = aside ? basename(file).replace(/\.\w+$/, "") : textOf(script, event);
  return word.replace(/(?<=[a-z])[A-Z]/g, "-$&").toLowerCase().replace(/[^a-z0-9]+/g, "-").slice(
    0,
    40,
  );
}
