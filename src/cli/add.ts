import { canonicalJson } from "../core/json.ts";
import { COLLECTION_NAME, isSameSource, type Pin } from "../directory/collections/pins.ts";
import { findCopy } from "../directory/collections/store.ts";
import { loadPluginHosts } from "../harnesses/importers.ts";
import { fetchCollection } from "../install/collections/fetch.ts";
import { inspect } from "../install/collections/inspect.ts";
import { pinListOf, pinsInForce, readPins } from "../install/collections/pin_list.ts";
import { isLocal, parseSource } from "../install/collections/source.ts";
import { attempt } from "../system/files.ts";
import type { Machine } from "../system/machine.ts";
import { currentProject } from "../system/project.ts";
import { type CollectionReport, reviewAndPin, unchanged, versionOf } from "./collection_review.ts";
import { examples, type Register } from "./command.ts";
import { type ConsentOptions, oneLine } from "./review.ts";
import { report } from "./terminal.ts";

interface Options extends ConsentOptions {
  readonly project?: boolean;
  readonly name?: string;
  readonly plugin?: string;
  readonly path?: string;
}

export const register: Register = (program, machine) => {
  program.command("add")
    .description("add a collection of hooks, or a plugin, pinned to its commit")
    .argument("<source>", "a git URL or a folder, and after # a branch, tag or commit")
    .option("--project", "record it in this project, for the team")
    .option("--plugin <name>", "the plugin to take from a marketplace")
    .option("--path <folder>", "the folder inside the source that holds the hooks")
    .option("--name <name>", "what to call it (default: the source's name)")
    .option("-y, --yes", "do not ask")
    .option("--dry-run", "only show what would run")
    .option("--json", "print JSON")
    .addHelpText(
      "after",
      examples(
        "nxthooks add https://example.com/team/guards.git#v1",
        "nxthooks add --project https://example.com/team/guards.git",
        "nxthooks add https://example.com/team/marketplace.git --plugin protect-files",
      ),
    )
    .action(async (typed: string, options: Options) => {
      const outcome = await add(typed, options, machine);
      report(outcome, { ...options, unmasked: true }, () => [oneLine(outcome.message)]);
    });
};

async function add(typed: string, options: Options, machine: Machine): Promise<CollectionReport> {
  const { name, plugin, path } = options;
  if (name !== undefined && !COLLECTION_NAME.test(name)) {
    throw new Error(`"${name}" cannot be a collection's name. Try letters, digits and "-"`);
  }
  const project = options.project ? currentProject(machine) : undefined;
  const list = await pinListOf(machine, project);
  const pins = readPins(list);
  const wanted = { ...parseSource(typed, { machine, project, cwd: Deno.cwd() }), plugin, path };
  const base = project ?? machine.home;
  let fetched = await fetchCollection({ ...wanted, name }, { machine, base });

  const same = pins.find((pin) => isSameSource(pin, fetched.pin));
  if (same && name !== undefined && name !== same.name) {
    throw new Error(`it is there already as "${same.name}", and its hooks would run twice`);
  }
  if (!same && pins.some((pin) => pin.name === fetched.pin.name)) {
    const taken = fetched.pin.name;
    throw new Error(
      `another collection is called "${taken}". Choose a name with --name, ` +
        `or if it has moved, run \`nxthooks update ${taken} --source SOURCE\``,
    );
  }
  fetched = { ...fetched, pin: { ...fetched.pin, name: same?.name ?? fetched.pin.name } };
  const { pin } = fetched;
  const old = (await pinsInForce(list)).find((other) => other.name === pin.name);
  const isPinned = [same, old].every((other) => canonicalJson(other) === canonicalJson(pin));
  if (isPinned && await findCopy(pin, list.store)) {
    return unchanged(pin, `${pin.name} is there already, at ${versionOf(pin)}.`);
  }
  if (same && !isPinned && same.ref === pin.ref && same.commit !== pin.commit) {
    throw new Error(`${pin.name} is there already. Move it with \`nxthooks update ${pin.name}\``);
  }
  const notes = [
    ...fetched.notes,
    ...notesOnReach(pin, project),
    ...await notesOnTwins(pin, machine),
  ];
  return await reviewAndPin(await inspect({ ...fetched, notes }, machine), { list, old, options });
}

/** A path outside the project is committed as it is, and a teammate may have nothing there. */
function notesOnReach({ source }: Pin, project: string | undefined): string[] {
  if (!project || !isLocal(source) || source.startsWith("./")) return [];
  return [`A teammate needs ${source} too. To share it further, add it by its URL.`];
}

/** A harness that has the same plugin installed will run its hooks too. */
async function notesOnTwins(pin: Pin, machine: Machine): Promise<string[]> {
  return (await loadPluginHosts()).flatMap(({ harness, format }) => {
    const installed = attempt(() => format.installed({ machine, setup: harness.setup(machine) }));
    return (installed ?? []).filter(({ name }) => name === (pin.plugin ?? pin.name)).map(({ id }) =>
      `${harness.title} has ${id} installed, and would run its hooks twice. ` +
      "`nxthooks import` offers them to the other harnesses only."
    );
  });
}
