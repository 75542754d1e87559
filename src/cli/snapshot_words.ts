// How `snapshots` and `undo` name things to the user.
import { factsOf, SHORT_ID } from "../builtins/snapshots/catalog.ts";
import type { Snapshot } from "../builtins/snapshots/plan.ts";
import { printable } from "./terminal.ts";

export function oneLine(text: string): string {
  return printable(text).replaceAll("\n", "\\n");
}

export function files(count: number): string {
  return `${count} ${count === 1 ? "file" : "files"}`;
}

export function ago(time: number): string {
  const seconds = Math.max(0, (Date.now() - time) / 1000);
  const units = [[86400, "d"], [3600, "h"], [60, "min"]] as const;
  const [size, unit] = units.find(([size]) => seconds >= size) ?? [1, "s"];
  return `${Math.floor(seconds / size)} ${unit} ago`;
}

export function describeSnapshot(snapshot: Snapshot): string {
  const { id, time, harness, session, call } = factsOf(snapshot);
  const details = [id.slice(0, SHORT_ID), ago(time), harness, session && `session ${session}`]
    .filter(Boolean);
  return oneLine(`${call} (${details.join(", ")})`);
}

export function jsonOf(snapshot: Snapshot) {
  const facts = factsOf(snapshot);
  return { ...facts, time: new Date(facts.time).toISOString() };
}
