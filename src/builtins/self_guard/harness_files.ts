// The files through which a harness runs our hooks, or can be told not to.
import type { PortableEvent } from "../../core/events.ts";
import { escapeGlob, isAbsolute, isInside } from "../../core/paths.ts";
import { type Harness, supportFor } from "../../harnesses/harness.ts";
import { attempt, realPath } from "../../system/files.ts";
import type { Machine } from "../../system/machine.ts";

/** A folder of the home that holds much besides a harness, such as `.config` or `Documents`. */
const SHARED_FOLDER = /^(\.config|[^./][^/]*|AppData\/\w+|Library\/[^/]+)$/;

/**
 * Globs of those files and of what is in them. Each glob costs every write a look at the disk, so
 * all that lie in the home make one, and so do all that lie in the project.
 */
export function harnessGlobs(harnesses: readonly Harness[], machine: Machine): string[] {
  const files = harnesses.flatMap((harness) => attempt(() => filesOf(harness, machine)) ?? []);
  // A settings file is often a link into a repository of dotfiles.
  const absolute = files.filter(isAbsolute).flatMap((file) => [file, realPath(file)]);
  const homes = [machine.home, realPath(machine.home)];
  const homeOf = (file: string): string | undefined => homes.find((home) => isInside(file, home));
  const inHome = absolute.filter(homeOf).map((file) => file.slice(homeOf(file)!.length + 1));
  const folders = inHome.flatMap(foldersOnTheWayTo).filter((folder) => !SHARED_FOLDER.test(folder));
  return [
    `${escapeGlob(machine.home)}/${oneGlobFor(inHome, folders)}`,
    oneGlobFor(files.filter((file) => !isAbsolute(file)), []),
    ...new Set(absolute.filter((file) => !homeOf(file)).map(escapeGlob)),
  ];
}

/** A harness's files, each absolute or relative to the project. */
function filesOf(harness: Harness, machine: Machine): string[] {
  const setup = harness.setup(machine);
  const { wiring, offSwitches = [], policyPaths = [], consentFile, hookFiles = [] } = setup;
  const natives = Object.keys(harness.events).flatMap((event) =>
    supportFor(harness, event as PortableEvent)?.native ?? []
  );
  const others = [
    ...offSwitches.map(({ file }) => file),
    ...policyPaths,
    ...consentFile ? [consentFile] : [],
    ...hookFiles.flatMap(({ file }) => natives.map(file)),
  ];
  if (wiring.kind === "stanzas") {
    return [wiring.file, wiring.overriddenBy?.file ?? wiring.file, ...others];
  }
  if (wiring.kind === "stanza-files") return [...natives.map(wiring.file), ...others];
  // A relative path is under our own root, which is guarded whole.
  return isAbsolute(wiring.path) ? [wiring.path, ...others] : others;
}

/** The folders whose removal takes a file along. */
function foldersOnTheWayTo(file: string): string[] {
  const steps = file.split("/").slice(0, -1);
  return steps.map((_, at) => steps.slice(0, at + 1).join("/"));
}

/** One glob for these files and folders. A file with no extension may be a folder of ours. */
function oneGlobFor(files: readonly string[], folders: readonly string[]): string {
  const escaped = (path: string): string => escapeGlob(path).replaceAll(",", "?");
  const contents = files.filter((file) => !/\.[^/]*$/.test(file)).map((it) => `${escaped(it)}/**`);
  return `{${[...new Set([...[...files, ...folders].map(escaped), ...contents])].join(",")}}`;
}
