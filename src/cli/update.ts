import { canonicalJson, messageOf } from "../core/json.ts";
import type { Pin } from "../directory/collections/pins.ts";
import { findCopy } from "../directory/collections/store.ts";
import { fetchCollection, fetchPinned } from "../install/collections/fetch.ts";
import { inspect } from "../install/collections/inspect.ts";
import { findPins, type ListedPin, pinsInForce } from "../install/collections/pin_list.ts";
import type { Machine } from "../system/machine.ts";
import { currentProject } from "../system/project.ts";
import { type Outcome, reviewAndPin, unchanged, versionOf } from "./collection_review.ts";
import { examples, exitWith, type Register } from "./command.ts";
import { type ConsentOptions, oneLine } from "./review.ts";
import { print, printError, printJson } from "./terminal.ts";

interface Options extends ConsentOptions {
  readonly project?: boolean;
  readonly ref?: string;
  readonly force?: boolean;
}

export const register: Register = (program, machine) => {
  program.command("update")
    .description("show what has changed in a collection, and move its pin")
    .argument("[name]", "the collection (default: all of yours and this project's)")
    .option("--project", "only this project's collections")
    .option("--ref <ref>", "follow this branch, tag or commit from now on")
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
  if (options.ref !== undefined && chosen.length > 1) {
    throw new Error("--ref is for one collection. Name it, and add --project for the project's");
  }
  const collections: Outcome[] = [];
  const errors: { name: string; message: string }[] = [];
  for (const one of chosen) {
    try {
      const outcome = await update(one, options);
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

async function update({ pin, list }: ListedPin, options: Options): Promise<Outcome> {
  const { machine, project = machine.home, store } = list;
  const old = (await pinsInForce(list)).find(({ name }) => name === pin.name);
  const isHere = await findCopy(pin, store) !== undefined;
  const from = { machine, base: project };

  // Pins that came from another machine, as with dotfiles, first get the files that they name.
  if (!isHere && !list.project && !options.ref && !options.force && !pin.installed_in) {
    const pinned = await inspect(await fetchPinned(pin, from), machine);
    return await reviewAndPin(pinned, { list, options });
  }
  const ref = options.ref ?? pin.ref;
  const after = options.force || ref !== pin.ref ? undefined : pin.commit;
  const fetched = await fetchCollection({ ...pin, ref }, { ...from, after });
  if (isHere && isSame(fetched.pin, pin) && isSame(old, pin)) {
    return unchanged(pin, `${pin.name} is up to date, at ${versionOf(pin)}.`);
  }
  return await reviewAndPin(await inspect(fetched, machine), { list, old, options });
}

function isSame(one: Pin | undefined, other: Pin): boolean {
  return canonicalJson(one) === canonicalJson(other);
}
