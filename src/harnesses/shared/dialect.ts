import type { Exit } from "../../core/answer.ts";
import type { Envelope } from "../../core/envelope.ts";
import type { EventName } from "../../core/events.ts";
import type { Hook } from "../../core/hook.ts";
import { type JsonObject, lookUp } from "../../core/json.ts";
import type { Answer } from "../../core/verdict.ts";

/**
 * How one harness treats its own hooks, so that a hook written for it behaves the same on every
 * other.
 */
export interface Dialect {
  /** Its names for portable tools, the usual one first. */
  readonly toolNames: Readonly<Record<string, readonly string[]>>;
  /** Its own names for events. A hook in a file or folder of such a name is in this dialect. */
  readonly eventNames?: Readonly<Record<string, EventName>>;
  /** Whether a hook with front matter, under this spelling of its event, is in this dialect. */
  claimsFrontMatter?(spelling: string): boolean;
  /** Whether the harness passes over a key of a hook's front matter on this event. */
  ignoresKey?(key: string, event: EventName): boolean;
  readonly startsIn: "cwd" | "project";
  /** The variable in which it names the project, where that is not the usual one. */
  readonly projectVariable?: string;
  /** On Windows its command lines are written for cmd.exe. */
  readonly usesCmd: boolean;
  /** Its `matcher` as a regular expression over the whole name. */
  matcher(pattern: string): string;
  defaults(events: readonly EventName[]): Partial<Pick<Hook, "timeoutMs" | "fail">>;
  /** How many continuations in a row it lets stop hooks force. Without this, our own limit. */
  maxContinuations?(env: (name: string) => string | undefined): number;
  translate(
    envelope: Envelope,
    hook: Hook,
  ): { payload: JsonObject; variables: Record<string, string> };
  read(exit: Exit, event: EventName, hook: Hook): Answer;
}

const OUR_KEYS = (
  "version harness event project tool_call_id success tool args raw files commands changed " +
  "tool_name tool_input tool_output dry_run can settings"
).split(" ");

/** The envelope without the keys that only we send. */
export function commonFields(envelope: Envelope): JsonObject {
  const kept = Object.entries(envelope).filter(([key, value]) =>
    !OUR_KEYS.includes(key) && (key !== "prompt" || value !== "")
  );
  return Object.fromEntries(kept);
}

/**
 * The tool and its input in a dialect's words. Where the call comes from that very harness, they
 * are its own.
 */
export function toolIn(
  { toolNames }: Pick<Dialect, "toolNames">,
  envelope: Envelope,
  hook: Hook,
): { name: string; input: unknown } {
  if (envelope.harness === hook.dialect) return { name: envelope.tool, input: envelope.args };
  const { tool_name, tool_input } = envelope;
  const names = lookUp(toolNames, tool_name);
  if (!names) return { name: tool_name, input: tool_input };
  const asked = [hook.matcher, ...hook.matchers.map(({ text }) => text)].join("|").split(/\W+/);
  // These harnesses take a file under either key.
  const path = tool_input.file_path === undefined ? {} : { path: tool_input.file_path };
  return {
    name: names.find((name) => asked.includes(name)) ?? names[0]!,
    input: { ...tool_input, ...path },
  };
}

export function blockedBy({ stdout, stderr }: Exit): Answer {
  return { decision: "block", reason: stderr.trim() || stdout.trim() };
}
