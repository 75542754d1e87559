import { isInside, relative } from "../core/paths.ts";
import { contentKeyOf, type Pin, PROJECT_PINS } from "../directory/collections/pins.ts";
import { findCopy, removeCopiesBut } from "../directory/collections/store.ts";
import type { Files } from "../directory/copies.ts";
import type { Problem } from "../directory/directory.ts";
import { loadDirectory } from "../directory/load.ts";
import { gatherProjectFiles, PROJECT_HOOKS } from "../directory/project/gather.ts";
import { describeUnpinned } from "../directory/project/pinning.ts";
import { type HookPinning, previewFiles } from "../directory/project/preview.ts";
import { grantTrust, readTrust, revokeTrust } from "../directory/project/trust.ts";
import { Reader } from "../directory/reader.ts";
import { trustedRoots } from "../directory/trusted_roots.ts";
import { fetchPinned } from "../install/collections/fetch.ts";
import { inspect, type Inspected } from "../install/collections/inspect.ts";
import {
  installFiles,
  type PinList,
  pinListOf,
  pinsIn,
  pinsInForce,
} from "../install/collections/pin_list.ts";
import { toText } from "../system/files.ts";
import type { Machine } from "../system/machine.ts";
import { currentProject, findProject, repositoryOf } from "../system/project.ts";
import { packagesIn } from "../workspace/repositories.ts";
import { describeCollection } from "./collection_review.ts";
import { examples, exitWith, type Register } from "./command.ts";
import { describeProblem } from "./directory_notes.ts";
import {
  changeLines,
  changesBetween,
  type ConsentOptions,
  consents,
  oneLine,
  refusal,
  type ReviewedFile,
} from "./review.ts";
import { color, print, printable, report } from "./terminal.ts";

interface Options extends ConsentOptions {
  readonly revoke?: boolean;
}

/** What is up for trust in one folder that has hooks. What is shown and stored is read once. */
interface Review {
  readonly root: string;
  readonly files: Files;
  readonly list: PinList;
  readonly changes: readonly ReviewedFile[];
  readonly pinning: readonly HookPinning[];
  /** The pins whose copies stay: the new ones, and those that a running hook may still read. */
  readonly keptPins: readonly Pin[];
  /** The pinned collections that do not run already. */
  readonly collections: readonly { fetched: Inspected; changes: ReviewedFile[]; lines: string[] }[];
}

const QUESTION =
  "These will run on your machine, with your rights, on your agents' events. Trust them?";

export const register: Register = (program, machine) => {
  program.command("trust")
    .description("review this project's hooks (.nxt), and let a copy of them run")
    .option("-y, --yes", "do not ask")
    .option("--revoke", "stop running them")
    .option("--dry-run", "only show what would be trusted")
    .option("--json", "print JSON")
    .addHelpText("after", examples("nxthooks trust", "nxthooks trust --revoke"))
    .action((options: Options) =>
      (options.revoke ? revoke : trust)(currentProject(machine), machine, options)
    );
};

/** The project, and each package in it that has hooks or had them when it was trusted. */
function rootsIn(project: string, machine: Machine): string[] {
  const main = repositoryOf(project, machine);
  const trusted = trustedRoots(machine, new Reader()).filter((root) => isInside(root, main))
    .map((root) => project + root.slice(main.length))
    .filter((root) => findProject(root, machine) === project);
  return [...new Set([project, ...packagesIn(project), ...trusted])];
}

async function revoke(project: string, machine: Machine, options: Options): Promise<void> {
  let trusted = false;
  for (const root of rootsIn(project, machine)) {
    if (await readTrust(root, machine)) trusted = true;
    if (!options.dryRun) await revokeTrust(root, machine);
  }
  const done = options.dryRun ? "Would revoke trust in" : "Revoked trust in";
  report(
    { project, trusted: trusted && !!options.dryRun },
    options,
    () => [printable(trusted ? `${done} ${project}.` : `${project} was not trusted.`)],
  );
}

async function trust(project: string, machine: Machine, options: Options): Promise<void> {
  const reviews: Review[] = [];
  for (const root of rootsIn(project, machine)) {
    const review = await prepare(root, machine);
    if (review) reviews.push(review);
  }
  if (reviews.length === 0) {
    throw new Error(
      `${project} has no hooks in ${PROJECT_HOOKS}. ` +
        "To start one: nxthooks new --project NAME",
    );
  }
  const changes = reviews.flatMap(({ root, changes }) =>
    changes.map((change) => ({ ...change, path: relative(project, `${root}/${change.path}`) }))
  );
  const collections = reviews.flatMap((review) => review.collections);
  const unpinned = reviews.flatMap(({ pinning }) => pinning);
  if (!options.json) {
    print(...changeLines(changes), ...collections.map(({ lines }) => lines.join("\n")));
    print(...unpinned.flatMap(warningsFor).map((line) => color.yellow(oneLine(line))));
  }

  const agreed = changes.length === 0 || consents(QUESTION, options);
  const problems: Problem[] = [];
  for (const review of agreed ? reviews : []) {
    if (!options.dryRun) await grant(review, machine);
    // Only now may a typed hook be loaded, so only now are all mistakes known.
    const directory = await loadDirectory(machine, review.root);
    problems.push(...directory.problems.filter(({ file }) => isInside(file, review.root)));
  }
  if (problems.some(({ severity }) => severity === "error")) exitWith(1);
  const pinned = collections.map(({ fetched: { pin, hooks }, changes }) => (
    { ...pin, hooks, changes }
  ));
  const data = { project, trusted: agreed, changes, collections: pinned, unpinned, problems };
  report(data, { ...options, unmasked: true }, () => [
    verdictOf(agreed, changes.length > 0, options),
    ...problems.map((problem) => describeProblem(problem, machine.home)),
  ]);
}

async function prepare(root: string, machine: Machine): Promise<Review | undefined> {
  const trusted = await readTrust(root, machine);
  const files = await gatherProjectFiles(root, machine, new Reader());
  if (!trusted && files.size === 0) return undefined;
  const list = await pinListOf(machine, root);
  const pinsFile = files.get(PROJECT_PINS);
  const pins = pinsIn(pinsFile && toText(pinsFile.bytes), list.file);
  const running = await pinsInForce(list);

  const collections = [];
  for (const pin of pins) {
    const runs = running.some((other) => contentKeyOf(other) === contentKeyOf(pin));
    if (runs && await findCopy(pin, list.store)) continue;
    const fetched = await inspect(await fetchPinned(pin, { machine, base: root }), machine);
    const old = running.find(({ name }) => name === pin.name);
    collections.push({ fetched, ...await describeCollection(fetched, old, list) });
  }
  const changes = await changesBetween(trusted, files);
  const pinning = await previewFiles(files, { project: root, machine });
  return { root, files, list, changes, pinning, collections, keptPins: [...pins, ...running] };
}

async function grant(review: Review, machine: Machine): Promise<void> {
  const { root, files, list, collections, keptPins } = review;
  for (const { fetched } of collections) await installFiles(fetched, list);
  await grantTrust(root, machine, files);
  await removeCopiesBut(keptPins, list.store);
}

function warningsFor({ name, unpinned, surprises }: HookPinning): string[] {
  const warnings = surprises.map((surprise) => `${name} may not work from a copy: ${surprise}.`);
  if (unpinned.length === 0) return warnings;
  return [`${name} cannot approve: ${describeUnpinned(unpinned)}.`, ...warnings];
}

function verdictOf(agreed: boolean, changed: boolean, options: Options): string {
  if (!changed) return "Nothing has changed since you trusted these hooks.";
  if (!agreed) return refusal("Nothing was trusted.", options);
  return "Trusted. This copy runs until you trust a change or run `nxthooks trust --revoke`.";
}
