// Where a value in a tool use ends up.
import type { ToolUse } from "../../core/call.ts";
import { commandText } from "../../core/commands.ts";
import type { Command } from "../../core/facts.ts";
import { memoize } from "../../core/memoize.ts";
import { isLoopback } from "../../secrets/detect/values.ts";

/** "local" is a server on this machine. A value in a "search" is only looked for. */
export type Destination =
  | { readonly kind: "external" | "local" | "search" }
  | { readonly kind: "files"; readonly paths: readonly string[] };

const EXTERNAL: Destination = { kind: "external" };

export function writtenFiles({ files }: ToolUse): string[] {
  const written = files.filter(({ action }) => action === "write" || action === "edit");
  return [...new Set(written.map(({ path }) => path))];
}

/**
 * Gives every destination of a value. A tool that names files writes it, any other tool sends it
 * away, and a shell call does what each command that holds the value does.
 */
export function destinationsIn(use: ToolUse): (value: string) => Destination[] {
  const allFiles = intoFiles(writtenFiles(use));
  const commands = use.facts?.commands;
  if (!commands) return () => [allFiles];
  const texts = commands.map(commandText);
  return memoize((value: string) => {
    const holders = texts.flatMap((text, at) => text.includes(value) ? [at] : []);
    // The shell has changed its spelling, or it stands in a comment.
    if (holders.length === 0) return [allFiles];
    return holders.map((at) => destinationOf(at, commands) ?? allFiles);
  });
}

function intoFiles(paths: readonly string[]): Destination {
  return paths.length > 0 ? { kind: "files", paths } : EXTERNAL;
}

/** Undefined for text that goes into files which the command does not name itself. */
function destinationOf(at: number, commands: readonly Command[]): Destination | undefined {
  const { destination, effects } = commands[at]!;
  switch (destination.kind) {
    case "search":
      return { kind: "search" };
    case "hosts":
      return destination.hosts.every(isLoopback) ? { kind: "local" } : EXTERNAL;
    case "unknown":
      return EXTERNAL;
    case "file": {
      const writes = effects.filter(({ action }) => action === "write" || action === "edit");
      if (writes.some(({ target }) => target === "temporary")) return EXTERNAL;
      const isPipedOn = commands.some(({ inputFrom }) => inputFrom.includes(at));
      if (writes.length === 0 || isPipedOn) return undefined;
      return intoFiles(writes.flatMap(({ path, matches }) => matches ?? [path]));
    }
  }
}
