// The part of `verify` that notices a harness changing under us: the journal marks each call to a
// tool that is in no table, and each payload that does not look like its harness's.
import { lookUp, objectOf, parseJson, textOf } from "../core/json.ts";
import { type JournalEntry, journalFolder } from "../dispatch/journal.ts";
import type { Harness } from "../harnesses/harness.ts";
import { attempt, readText } from "../system/files.ts";
import type { Machine } from "../system/machine.ts";
import type { Finding } from "./finding.ts";

const MAX_AGE_MS = 30 * 24 * 3600 * 1000;
const MAX_LISTED = 10;

/** What has called through one harness's entries in the past month, and is not known. */
export interface Drift {
  /** Each with the portable tool that guards took it for, if any. */
  readonly tools: readonly { readonly name: string; readonly readAs?: string }[];
  readonly callers: readonly string[];
}

export function findDrift({ id, tools: known = {} }: Harness, machine: Machine): Drift {
  const entries: Partial<JournalEntry>[] = [`${id}.old.jsonl`, `${id}.jsonl`]
    .flatMap((name) =>
      attempt(() => readText(`${journalFolder(machine)}/${name}`))?.split("\n") ?? []
    )
    .filter((line) => line.includes('"unknown_'))
    .map((line) => objectOf(parseJson(line)))
    .filter(({ at }) => Date.now() - Number(at) < MAX_AGE_MS);
  const readings = new Map(
    entries.map((entry) => [textOf(entry.unknown_tool), textOf(entry.tool)]),
  );
  const tools = [...readings]
    // An upgrade may have learnt the tool since.
    .filter(([name]) => name !== "" && !lookUp(known, name))
    .map(([name, readAs]) => ({ name, readAs: readAs === name ? undefined : readAs }));
  const callers = new Set(entries.map((entry) => textOf(entry.unknown_caller)).filter(Boolean));
  return { tools, callers: [...callers] };
}

export function driftFindings({ tools, callers }: Drift, { id, title }: Harness): Finding[] {
  const names = tools.map(({ name, readAs }) => readAs ? `${name} (judged as ${readAs})` : name);
  const messages = [
    ...names.length > 0 ? [`it called tools that nxthooks does not know: ${listed(names)}`] : [],
    ...callers.slice(-MAX_LISTED).map((hint) =>
      `an unknown caller runs ${title}'s hooks, and may ignore a block: it ${hint}`
    ),
  ];
  const fix = "upgrade nxthooks. If this stays, please report it";
  return messages.map((message) => ({ level: "warn", subject: id, message, fix }));
}

function listed(names: readonly string[]): string {
  const more = names.length > MAX_LISTED ? ` and ${names.length - MAX_LISTED} more` : "";
  return names.slice(0, MAX_LISTED).join(", ") + more;
}
