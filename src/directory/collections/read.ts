// Adds the hooks of pinned collections to the directory. Nothing here fetches.
import { basename, isInside } from "../../core/paths.ts";
import { realPath } from "../../system/files.ts";
import type { Declared } from "../hooks_folder.ts";
import type { LoadContext } from "../load_context.ts";
import type { Trust } from "../project/trust.ts";
import { parsePins, type Pin, PROJECT_PINS, userPinsFile } from "./pins.ts";
import { copyFolderOf, findCopy, userStore } from "./store.ts";

interface PinnedCollections extends Surroundings {
  /** The collections.toml that pins them. */
  readonly file: string;
  readonly store: string;
  readonly tier: "user" | "project";
}

/** What a source of hooks may need to know beyond its own files. */
export interface Surroundings {
  readonly project: string;
  /** The project's trusted copy, where it has one. */
  readonly trust?: Trust;
  /** The hooks of the sources that were read before. */
  readonly earlier: readonly Declared[];
}

export function readUserCollections(context: LoadContext, at: Surroundings): Promise<Declared[]> {
  const { machine } = context;
  const file = userPinsFile(machine);
  return readCollections({ ...at, file, store: userStore(machine), tier: "user" }, context);
}

export async function readProjectCollections(
  context: LoadContext,
  at: Surroundings,
): Promise<Declared[]> {
  if (!at.trust?.files[PROJECT_PINS]) return [];
  const file = `${at.trust.copy}/${PROJECT_PINS}`;
  return await readCollections({ ...at, file, store: at.trust.store, tier: "project" }, context);
}

async function readCollections(
  collections: PinnedCollections,
  context: LoadContext,
): Promise<Declared[]> {
  const { file, project } = collections;
  const declared: Declared[] = [];
  for (const pin of (await context.read(file, parsePins)).values()) {
    if (pin.only_in && !(project && isInside(realPath(pin.only_in), project))) continue;
    declared.push(...await readCollection(pin, collections, context));
  }
  return declared;
}

async function readCollection(
  pin: Pin,
  { file, store, tier, earlier }: PinnedCollections,
  { machine, reader, problems }: LoadContext,
): Promise<Declared[]> {
  // A copy never changes, so one stamp stands for all its files.
  const root = await copyFolderOf(pin, store);
  reader.watch(root);
  if (!await findCopy(pin, store)) {
    const command = tier === "user" ? `update ${pin.name}` : "trust";
    const message = `collection "${pin.name}" does not run, because its files are not on this ` +
      `machine. Run \`nxthooks ${command}\``;
    problems.push({ file, severity: "error", message });
    return [];
  }
  // The user may have a collection of this name too. The same files run once, and others beside.
  const namesake = earlier.find(({ collection }) => collection?.name === pin.name)?.collection;
  if (namesake && basename(namesake.folder) === basename(root)) return [];
  const prefix = namesake ? `${tier}/${pin.name}` : pin.name;

  const { readContents } = await import("./contents.ts");
  const contents = await readContents(root, { pin, machine, loadsTyped: true });
  contents.dependsOn.forEach((path) => reader.watch(path));
  problems.push(...contents.problems);
  const { name, source, commit, digest } = pin;
  return contents.hooks.map((hook) => ({
    ...hook,
    tier,
    entry: { ...hook.entry, name: `${prefix}/${hook.entry.name}` },
    collection: { name, source, commit, digest, folder: root },
  }));
}
