// The files through which a harness runs our hooks, or can be told not to.
import { escapeGlob, isInside } from "../../core/paths.ts";
import { type Harness, supportFor } from "../../harnesses/harness.ts";
import type { PortableEvent } from "../../core/events.ts";
import { attempt, realPath } from "../../system/files.ts";
import type { Machine } from "../../system/machine.ts";

/** Absolute, or relative to the project. */
function filesOf(harness: Harness, machine: Machine): string[] {
  const { wiring, offSwitches = [], policyPaths = [], consentFile, hookFiles } = harness.setup(
    machine,
  );
  const switches = [...offSwitches.map(({ file }) => file), ...policyPaths];
  if (wiring.kind === "stanzas") {
    return [wiring.file, wiring.overriddenBy?.file ?? wiring.file, ...switches];
  }
  const natives = Object.keys(harness.events).flatMap((event) =>
    supportFor(harness, event as PortableEvent)?.native ?? []
  );
  if (wiring.kind === "stanza-files") return [...natives.map(wiring.file), ...switches];
  // A relative path is under our own root, which is guarded whole.
  if (!isAbsolute(wiring.path)) return switches;
  const list = consentFile ? [consentFile] : [];
  return [wiring.path, ...list, ...hookFiles ? natives.map(hookFiles.file) : [], ...switches];
}

function isAbsolute(path: string): boolean {
  return /^(?:[A-Za-z]:)?\//.test(path);
}

/**
 * Globs of those files, of what is in them, and of the folders whose removal takes them along. Each glob costs every
 * write a look at the disk, so all that lie in the home folder make one, and so do all that lie in the project.
 */
export function harnessGlobs(harnesses: readonly Harness[], machine: Machine): string[] {
  const files = harnesses.flatMap((harness) => attempt(() => filesOf(harness, machine)) ?? []);
  // A settings file is often a link into a repository of dotfiles.
  const absolute = new Set(files.filter(isAbsolute).flatMap((file) => [file, realPath(file)]));
  const homes = [machine.home, realPath(machine.home)];
  const homeOf = (file: string): string | undefined => homes.find((home) => isInside(file, home));
  const inHome = [...absolute].filter(homeOf).map((file) => file.slice(homeOf(file)!.length + 1));
  return [
    `${escapeGlob(machine.home)}/${anyOf(inHome)}`,
    anyOf(files.filter((file) => !isAbsolute(file))),
    ...[...absolute].filter((file) => !homeOf(file)).map(escapeGlob),
  ];
}

function anyOf(files: readonly string[]): string {
  const globs = files.map((file) => escapeGlob(file).replaceAll(",", "?")).flatMap((file) => {
    const steps = file.split("/");
    return [
      ...steps.map((_, at) => steps.slice(0, at + 1).join("/")),
      ...steps.at(-1)!.includes(".") ? [] : [`${file}/**`],
    ];
  });
  // Copying into ~/.config is ordinary, and deleting it is asked about as deleting our own config.
  return `{${[...new Set(globs)].filter((glob) => glob !== ".config").join(",")}}`;
}
