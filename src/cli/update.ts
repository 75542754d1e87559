import { canonicalJson, messageOf } from "../core/json.ts";
import { isSameSource, type Pin } from "../directory/collections/pins.ts";
import { findCopy } from "../directory/collections/store.ts";
import {
  fetchCollection,
  type Fetched,
  fetchPinned,
  type Wanted,
} from "../install/collections/fetch.ts";
import { inspect } from "../install/collections/inspect.ts";
import { findPins, type ListedPin, pinsInForce } from "../install/collections/pin_list.ts";
import { parseSource } from "../install/collections/source.ts";
import type { Machine } from "../system/machine.ts";
import { currentProject } from "../system/project.ts";
import { type CollectionReport, reviewAndPin, unchanged, versionOf } from "./collection_review.ts";
import { examples, exitWith, type Register } from "./command.ts";
import { type ConsentOptions, oneLine } from "./review.ts";
import { print, printError, printJson } from "./terminal.ts";

interface Options extends ConsentOptions {
  readonly project?: boolean;
  readonly ref?: string;
  readonly source?: string;
  readonly force?: boolean;
}

export const register: Register = (program, machine) => {
  program.command("update")
    .description("show what has changed in a collection, and move its pin")
    .argument("[name]", "the collection (default: all of yours and this project's)")
    .option("--project", "only this project's collections")
    .option("--ref <ref>", "follow this branch, tag or commit from now on")
    .option("--source <source>", "fetch it from here from now on, after it has moved")
    .option("--force", "accept a history that was rewritten")
    .option("-y, --yes", "do not ask")
    .option("--dry-run", "only show the difference")
    .option("--json", "print JSON")
    .addHelpText("after", examples("nxthooks update", "nxthooks update guards --ref v2"))
    .action((name: string | undefined, options: Options) => updateAll(name, options, machine));
};

/** A source that fails does not keep the others from being updated. */
async function updateAll(
  name: string | undefined,
  options: Options,
  machine: Machine,
): Promise<void> {
  const scope = { project: currentProject(machine), projectOnly: options.project };
  const chosen = await findPins(name, machine, scope);
  if ((options.ref ?? options.source) !== undefined && chosen.length > 1) {
    throw new Error(
      "--ref and --source are for one collection. Name it, and add --project for the project's",
    );
  }
  const isAskedFor = options.project === true || (name !== undefined && chosen.length === 1);
  const collections: CollectionReport[] = [];
  const errors: { name: string; message: string }[] = [];
  for (const one of chosen) {
    try {
      const outcome = await update(one, { ...options, isAskedFor });
      collections.push(outcome);
      if (!options.json) print(oneLine(outcome.message));
    } catch (error) {
      const { pin } = one;
      errors.push({ name: pin.name, message: messageOf(error) });
      printError(oneLine(`${pin.name} stays at ${versionOf(pin)}: ${messageOf(error)}`));
      exitWith(1);
    }
  }
  if (options.json) printJson({ collections, errors }, { unmasked: true });
  else if (chosen.length === 0) print("There are no collections. Add one with `nxthooks add`.");
}

async function update(
  { pin, list }: ListedPin,
  options: Options & { isAskedFor: boolean },
): Promise<CollectionReport> {
  const { machine, project = machine.home, store } = list;
  const old = (await pinsInForce(list)).find(({ name }) => name === pin.name);
  // An update trusts what it pins, so one that is run in a stranger's clone must not reach its
  // pins.
  if (!options.isAskedFor && !followsTheSame(old, pin)) {
    const message = `This project's ${pin.name} is not trusted. Review it with \`nxthooks trust\`.`;
    return { ...unchanged(pin, message), pinned: false };
  }
  const isHere = await findCopy(pin, store) !== undefined;

  // Pins that came from another machine, as with dotfiles, first get the files that they name.
  const wantsAnother = options.ref || options.source || options.force;
  if (!isHere && !list.project && !wantsAnother && !pin.installed_in) {
    const pinned = await inspect(await fetchPinned(pin, { machine, base: project }), machine);
    return await reviewAndPin(pinned, { list, options });
  }
  const fetched = await fetchNewest({ pin, list }, options);
  if (isHere && isSame(fetched.pin, pin) && isSame(old, pin)) {
    const message = [`${pin.name} is up to date, at ${versionOf(pin)}.`, ...fetched.notes];
    return unchanged(pin, message.join(" "));
  }
  return await reviewAndPin(await inspect(fetched, machine), { list, old, options });
}

/** Asks the source that the user named, which for a listed plugin is its marketplace. */
async function fetchNewest({ pin, list }: ListedPin, options: Options): Promise<Fetched> {
  const { machine, project } = list;
  const from = { machine, base: project ?? machine.home };
  const moved = options.source === undefined
    ? undefined
    : parseSource(options.source, { machine, project, cwd: Deno.cwd() });
  const named = pin.marketplace ? { ...pin.marketplace, name: pin.name, plugin: pin.plugin } : pin;
  const source = moved?.source ?? named.source;
  let wanted: Wanted = { ...named, source, ref: options.ref ?? moved?.ref ?? named.ref };
  if (pin.marketplace) {
    const listed = await fetchCollection(wanted, from);
    const hasAdvanced = isSameSource(listed.pin, pin) && listed.pin.commit !== pin.commit;
    if (!hasAdvanced) return listed;
    // Only now is it known which repository's history must hold the pinned commit.
    wanted = listed.pin;
  }
  const after = options.force || wanted.ref !== pin.ref ? undefined : pin.commit;
  return await fetchCollection(wanted, { ...from, after });
}

/** Whether an update of either pin would fetch the same. */
function followsTheSame(one: Pin | undefined, other: Pin): boolean {
  return isSame(one && { ...one, commit: other.commit, digest: other.digest }, other);
}

function isSame(one: Pin | undefined, other: Pin): boolean {
  return canonicalJson(one) === canonicalJson(other);
}
