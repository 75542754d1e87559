import { type JsonObject, textOf } from "../../core/json.ts";
import { basename } from "../../core/paths.ts";
import type { Machine } from "../../system/machine.ts";
import type { Setup } from "../setup.ts";
import type { Handler } from "./handlers.ts";

/** Where a harness lives on this machine. */
export interface HarnessHome {
  readonly machine: Machine;
  readonly setup: Setup;
}

/** One hook, as its harness runs it. */
export interface NativeHook {
  readonly file: string;
  /** The harness's own name for the event. */
  readonly event: string;
  /** What it runs, for people to read. */
  readonly runs: string;
  /** The keys of a manifest entry that does the same. */
  readonly keys: JsonObject;
  /** Why it cannot run through nxthooks. */
  readonly stays?: string;
  /** In a settings file: the entry to take out. */
  readonly handler?: Handler;
  /** In a folder: the path to move the file to, so that the harness no longer runs it. */
  readonly aside?: string;
}

const SCRIPT_NAME = /([\w-]+)\.(?:sh|py|[cm]?[jt]s|ps1|rb)\b/;
const MAX_NAME_LENGTH = 40;

/** A name for the hook: its script's, or else its event's. An argument could be a credential. */
export function nameFor({ aside, file, runs, event }: NativeHook): string {
  const word = aside
    ? basename(file).replace(/\.\w+$/, "")
    : textOf(SCRIPT_NAME.exec(runs)?.[1], event);
  return word.replace(/(?<=[a-z])[A-Z]/g, "-$&").toLowerCase().replace(/[^a-z0-9]+/g, "-")
    .slice(0, MAX_NAME_LENGTH);
}

export function unusedName(stem: string, taken: readonly string[]): string {
  let name = stem;
  for (let count = 2; taken.includes(name); count++) name = `${stem}-${count}`;
  return name;
}

/** The settings file that holds our own entries, which is also where the user's hooks are. */
export function settingsFileOf({ setup: { wiring } }: HarnessHome): string {
  return "file" in wiring ? textOf(wiring.file) : "";
}
