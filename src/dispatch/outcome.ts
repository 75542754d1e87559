import type { Call } from "../core/call.ts";
import type { HookRun } from "../core/chain.ts";
import type { EventName } from "../core/events.ts";
import type { Hook } from "../core/hook.ts";
import type { JsonObject } from "../core/json.ts";
import type { Verdict } from "../core/verdict.ts";
import type { Reply } from "../harnesses/harness.ts";

export interface Request {
  /** The harness whose wiring was called. Any name is accepted. */
  readonly harness: string;
  readonly event: EventName;
  readonly payload: JsonObject;
  /** Why there is no payload. No guard has seen the call, so every enforce hook blocks it. */
  readonly unreadable?: { readonly why: string };
  /** The caller reads the JSON report, and so can block and take context on any event. */
  readonly reports?: boolean;
  /** The payload is in the plain vocabulary, whatever the harness. */
  readonly plain?: boolean;
  /** Runs only `pi_preflight` hooks, before any tool is known. */
  readonly preflight?: boolean;
  /** Shorter than the harness's own timeout. */
  readonly deadlineMs?: number;
  /** Leave no record, snapshot or state behind. */
  readonly dry?: boolean;
  /** Narrows or replaces the hooks that judge the call, as `test` and `replay` do. */
  chooseHooks?(hooks: readonly Hook[]): readonly Hook[];
  /** Called before any hook runs. */
  onSelected?(hooks: readonly Hook[]): void;
}

export interface Outcome {
  readonly call: Call;
  readonly verdict: Verdict;
  readonly reply: Reply;
  /** Every hook of the session and of the other projects that the call touches. */
  readonly hooks: readonly Hook[];
  readonly runs: readonly HookRun[];
  /** Selected, but not run because the call was already refused. */
  readonly skipped: readonly Hook[];
  readonly alerts: readonly string[];
  readonly truncated: boolean;
  /** A fault of ours. */
  readonly fault?: string;
  /** Why a hook was not selected. */
  whyNot(hook: Hook): string | undefined;
}
