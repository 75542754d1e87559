// The calls that were refused for want of a way to ask, which `nxthooks allow` can let through.
import type { JsonObject } from "../core/json.ts";
import type { Machine } from "../system/machine.ts";

/** How long the user has to allow a refused call, and then the agent to repeat it. */
export const REFUSAL_MINUTES = 30;
export const PERMIT_MINUTES = 10;

const MAX_REFUSALS = 50;
const MINUTE_MS = 60_000;

export interface Refusal {
  /** A hash of the call, its folder and its project. */
  readonly key: string;
  readonly project: string;
  readonly cwd: string;
  readonly harness: string;
  /** The call and the hooks' question, both masked. */
  readonly call: string;
  readonly reason: string;
  /** When it was refused or, with `allowed`, when the user allowed it. */
  readonly at: number;
  readonly allowed?: true;
}

export function refusalsFile(machine: Machine): string {
  return `${machine.folder("state")}/refusals.json`;
}

/** The refusals in the store that have not expired, oldest first. */
export function currentRefusals(store: JsonObject): Refusal[] {
  const stored = Array.isArray(store.refusals) ? store.refusals as Refusal[] : [];
  return stored.filter((refusal) => {
    const age = Date.now() - refusal?.at;
    // A clock that is set back must not keep a permit alive.
    return age >= 0 && age < (refusal.allowed ? PERMIT_MINUTES : REFUSAL_MINUTES) * MINUTE_MS;
  });
}

export function dropExpired(store: JsonObject): void {
  store.refusals = currentRefusals(store);
}

/** Stores a refusal in place of any earlier one of the same call. */
export function putRefusal(store: JsonObject, refusal: Refusal): void {
  const others = currentRefusals(store).filter(({ key }) => key !== refusal.key);
  store.refusals = [...others, refusal].slice(-MAX_REFUSALS);
}

/** Whether the user has allowed this call. The permit is used up. */
export function takePermit(store: JsonObject, key: string): boolean {
  const refusals = currentRefusals(store);
  const permit = refusals.find((refusal) => refusal.key === key && refusal.allowed);
  store.refusals = refusals.filter((refusal) => refusal !== permit);
  return permit !== undefined;
}
