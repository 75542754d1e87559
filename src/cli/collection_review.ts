// Shows what a collection will run, and pins it once the user agrees.
import { basename } from "../core/paths.ts";
import { readContents } from "../directory/collections/contents.ts";
import { type Pin, shortVersionOf } from "../directory/collections/pins.ts";
import { findCopy } from "../directory/collections/store.ts";
import type { Inspected } from "../install/collections/inspect.ts";
import { installFiles, type PinList, setPin } from "../install/collections/pin_list.ts";
import { readInstallation } from "../install/installation.ts";
import { exclusively } from "../install/lock.ts";
import { currentRuntime } from "../install/runtime.ts";
import { toText } from "../system/files.ts";
import {
  changeLines,
  changesBetween,
  type ConsentOptions,
  consents,
  oneLine,
  refusal,
  type ReviewedFile,
} from "./review.ts";
import { color, counted, print, shortened, table } from "./terminal.ts";

/** What became of one collection, for `--json`. */
export interface CollectionReport extends Pin {
  readonly pinned: boolean;
  readonly previous?: string;
  readonly hooks: Inspected["hooks"];
  readonly notes: readonly string[];
  readonly changes: readonly ReviewedFile[];
  readonly message: string;
}

const PROSE = /\.(md|rst|png|jpe?g|gif|svg)$|(^|\/)(licen[cs]e|notice)[^/]*$/i;
const MAX_ACTION_LENGTH = 100;

export function versionOf(pin: Pin): string {
  return `${pin.commit ? "commit" : "copy"} ${shortVersionOf(pin)}`;
}

/** The changes from `old` to a fetched collection, and the lines that show them. */
export async function describeCollection(
  collection: Inspected,
  old: Pin | undefined,
  { store, machine }: PinList,
): Promise<{ changes: ReviewedFile[]; lines: string[] }> {
  const { pin, files, hooks, notes } = collection;
  const oldCopy = old && await findCopy(old, store);
  const changes = await changesBetween(oldCopy, files);
  const before = oldCopy &&
    await readContents(oldCopy.copy, { pin: old, machine, loadsTyped: false });
  const names = new Set(hooks.map(({ name }) => name));
  const gone = (before?.hooks ?? []).map(({ entry }) => `${pin.name}/${entry.name}`)
    .filter((name) => !names.has(name));
  const warnings = [...gone.length > 0 ? [`No longer in it: ${gone.join(", ")}`] : [], ...notes];
  const unused = old ? undefined : unusedProse(collection);
  const shown = changes.filter(({ path }) => !unused?.has(path));
  const hidden = changes.length - shown.length;
  const rows = hooks.map(({ name, events, does, muted, approves }) => [
    name,
    events.join(",") || "(typed)",
    (muted ? `(${muted}) ` : "") + shortened(does, MAX_ACTION_LENGTH) +
    (approves ? " (may approve calls)" : ""),
  ]);
  const lines = [
    ...changeLines(shown),
    color.bold(oneLine(`${pin.name}: ${pin.source}, ${versionOf(pin)}`)),
    ...table([["HOOK", "EVENTS", "DOES"], ...rows]),
    ...hidden > 0
      ? [`Not shown: ${counted(hidden, "document")} that no hook or script names.`]
      : [],
    ...warnings.map((note) => color.yellow(oneLine(note))),
    "",
  ];
  return { changes, lines };
}

/** The documents that would only bury the code in a first review. */
function unusedProse({ files, hooks }: Inspected): Set<string> {
  const isProse = (path: string): boolean =>
    PROSE.test(path) && !path.includes("hooks") && !hooks.some(({ file }) => file === path);
  const code = [...files].filter(([path]) => !isProse(path))
    .map(([, { bytes }]) => toText(bytes)).join("\n");
  const words = new Set(code.split(/[^\w.-]+/));
  return new Set([...files.keys()].filter((path) => isProse(path) && !words.has(basename(path))));
}

export async function reviewAndPin(
  collection: Inspected,
  { list, old, options }: { list: PinList; old?: Pin; options: ConsentOptions },
): Promise<CollectionReport> {
  const { pin, hooks, notes } = collection;
  const { changes, lines } = await describeCollection(collection, old, list);
  if (!options.json) print(lines.join("\n"));
  const question = "These will run on your machine, with your rights, on your agents' events. " +
    (old ? "Update?" : "Add them?");
  const pinned = consents(question, options);
  if (pinned) {
    await exclusively(list.machine, async () => {
      await installFiles(collection, list);
      await setPin(list, pin.name, pin);
    });
  }
  const message = pinned
    ? `${old ? "Updated" : "Added"} ${pin.name}, at ${versionOf(pin)}. ${await nextStep(list)}`
    : refusal(`${pin.name} was not ${old ? "updated" : "added"}.`, options);
  const previous = old?.commit ?? old?.digest;
  return { ...pin, env: undefined, pinned, previous, hooks, notes, changes, message };
}

async function nextStep({ machine, project }: PinList): Promise<string> {
  const isInstalled = currentRuntime((await readInstallation(machine)).root) !== undefined;
  const start = isInstalled
    ? "It runs from the next event."
    : "No agent runs it until you run `nxthooks install`.";
  const share = " Commit .nxt/collections.toml, and your team needs only `nxthooks trust`.";
  return project ? start + share : start;
}

export function unchanged(pin: Pin, message: string): CollectionReport {
  return { ...pin, env: undefined, pinned: true, hooks: [], notes: [], changes: [], message };
}
