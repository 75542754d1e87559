import type { Gap, Support } from "../core/abilities.ts";
import type { Call } from "../core/call.ts";
import { type EventName, isPortable, type PortableEvent } from "../core/events.ts";
import { type JsonObject, wellFormedJson } from "../core/json.ts";
import type { ToolTable } from "../core/tools.ts";
import type { Verdict } from "../core/verdict.ts";
import type { Machine } from "../system/machine.ts";
import type { Setup } from "./setup.ts";
import type { Consent } from "./shared/consent.ts";
import type { Dialect } from "./shared/dialect.ts";
import type { Importer } from "./shared/importer.ts";
import type { PolicyReader } from "./shared/policy.ts";
import type { Transcripts } from "./shared/transcripts.ts";
import type { SettingsValidator } from "./shared/validate_settings.ts";

/** A module's default export, loaded on demand so that a dispatch does not pay for it. */
export type Lazy<T> = () => Promise<{ readonly default: T }>;

/** The harness whose names for tools are the portable ones, and that `try` answers as. */
export const REFERENCE_HARNESS = "claude-code";

/** How the claims about a harness are known. */
export type Evidence = { readonly how: "live"; readonly version: string } | {
  readonly how: "documentation";
};

/** What the harness reads from us. A plugin's shim gets `stdout`, which is then JSON. */
export interface Reply {
  readonly code: number;
  readonly stdout: string;
  readonly stderr: string;
}

export interface Harness {
  readonly id: string;
  readonly title: string;
  readonly known: Evidence;
  /** The one table behind dispatch, `verify`, the matrix in the docs and the tests. */
  readonly events: Readonly<Record<PortableEvent, Support | Gap>>;
  /**
   * Native events with no portable name, which a hook asks for as `<id>:<name>`. Hooks can only
   * watch them.
   */
  readonly ownEvents?: readonly string[];
  /**
   * Further native events that are always wired, as `<id>:<name>`. `decode` makes portable ones of
   * them.
   */
  readonly alsoWired?: readonly string[];
  /** How long the harness waits for us. */
  readonly timeoutSeconds: number;
  /** Whether it calls us at the start of a turn, for the hooks that ask for a preflight. */
  readonly hasPreflight?: boolean;
  /** Its own tools, for a payload that names one but did not come from the harness. */
  readonly tools?: ToolTable;
  /** It has no tool that reads a text file, so a hook for `Read` alone guards nothing there. */
  readonly readsThroughShell?: true;
  /**
   * `event` is the one that was wired; the call may name another. It must accept any JSON object.
   */
  decode(payload: JsonObject, event: EventName, machine: Machine): Call;
  /**
   * False for a rewrite that the harness would get wrong. It then becomes a block that gives the
   * input to use.
   */
  takesRewrite?(verdict: Pick<Verdict, "decision" | "args">, call: Call): boolean;
  encode(verdict: Verdict, call: Call): Reply;
  /** Where the harness lives on a machine, and how it is wired. */
  setup(machine: Machine): Setup;
  /** For a harness that runs a hook only once the user has approved it. */
  readonly consent?: Lazy<Consent>;
  /** For a harness that drops its whole settings file over one mistake in it. */
  readonly validateSettings?: Lazy<SettingsValidator>;
  /** For a harness that obeys an administrator's policy. */
  readonly policy?: Lazy<PolicyReader>;
  /** For a harness whose own hooks `nxthooks import` can take over. */
  readonly importer?: Lazy<Importer>;
  /** For a harness whose own hooks can run unchanged on the others. */
  readonly dialect?: Lazy<Dialect>;
  /** For a harness whose past calls `nxthooks replay` can judge. */
  readonly transcripts?: Lazy<Transcripts>;
}

export function supportFor(harness: Harness, event: EventName): Support | undefined {
  if (isPortable(event)) {
    return "gap" in harness.events[event] ? undefined : harness.events[event] as Support;
  }
  const native = [...harness.ownEvents ?? [], ...harness.alsoWired ?? []].find((name) =>
    event === `${harness.id}:${name}`
  );
  return native === undefined ? undefined : { native, can: [] };
}

export const SILENCE: Reply = { code: 0, stdout: "", stderr: "" };

export function jsonReply(answer: JsonObject): Reply {
  return { ...SILENCE, stdout: `${wellFormedJson(answer)}\n` };
}
