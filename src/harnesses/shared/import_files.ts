// For harnesses that run the files of a folder. An imported file stays beside its helpers, under a
// name that the harness does not run.
import { isInside, relative } from "../../core/paths.ts";
import type { Machine } from "../../system/machine.ts";
import type { HookPlace } from "./importer.ts";

export function asidePath(name: string, { path }: HookPlace): string {
  return `${path}/imported-${name}`;
}

/** The `source` of a manifest for this file, spelt so that it holds on every machine. */
export function sourceFor(file: string, { project }: HookPlace, { home }: Machine): string {
  if (project) return relative(`${project}/.nxt/hooks.d`, file);
  return isInside(file, home) ? `~${file.slice(home.length)}` : file;
}
