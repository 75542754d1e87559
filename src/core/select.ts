import type { Call, ToolCall, ToolUse } from "./call.ts";
import type { EventName } from "./events.ts";
import type { Hook, ToolGlob } from "./hook.ts";
import { lookUp, textOf } from "./json.ts";
import { type GlobPlace, matchesPaths } from "./path_globs.ts";

/** What decides, before the call is looked at, whether a hook takes part. */
export interface Situation {
  readonly event: EventName;
  readonly harness: string;
  readonly inScope: boolean;
  readonly now: number;
}

export interface MatchContext extends GlobPlace {
  readonly harness?: string;
  /** Runs a user's regular expression, and throws when that takes too long. */
  test(pattern: string, text: string): boolean;
}

/** The uses that a hook runs for, once each, or why there is none. An event with no tool has the one use `undefined`. */
export type Selection = { readonly uses: readonly (ToolUse | undefined)[] } | {
  readonly why: string;
};

/** What `matcher` is tried against on an event that has no tool. */
const MATCHED_FIELD: Readonly<Record<string, string>> = {
  session_start: "source",
  session_end: "reason",
  before_compact: "trigger",
  after_compact: "trigger",
  subagent_start: "agent_type",
  subagent_stop: "agent_type",
  notification: "notification_type",
};
const FIELDS_OF_OWN_EVENTS = ["trigger", "source", "load_reason", "error", "file_path"];

export function whyOff(hook: Hook, now: number): string | undefined {
  if (!hook.enabled) return "it is disabled";
  if ((hook.offUntil ?? 0) > now) {
    return `it is disabled until ${new Date(hook.offUntil!).toISOString()}`;
  }
  return hook.policy === "off" ? "its policy is off" : undefined;
}

export function whyNotInPlay(
  hook: Hook,
  { event, harness, inScope, now }: Situation,
): string | undefined {
  if (!hook.events.includes(event)) return `it does not listen to ${event}`;
  if (hook.offFor.includes(harness)) return `it is off for ${harness}`;
  if (!inScope && hook.tier !== "library") return "the project is out of scope";
  return whyOff(hook, now);
}

/** A patch or batch as one use, under its native name. */
export function wholeUse({ native, args, uses }: ToolCall): ToolUse {
  const input = typeof args === "object" && args ? args as ToolUse["input"] : { command: args };
  return { name: native, input, files: uses.flatMap(({ files }) => files), whole: true };
}

export function onHarness(hook: Hook, harness = ""): Hook {
  return hook.perHarness ? { ...hook, ...lookUp(hook.perHarness, harness) } : hook;
}

export function select(declared: Hook, call: Call, matching: MatchContext): Selection {
  const hook = onHarness(declared, matching.harness);
  const { tool } = call;
  if (!tool) return selectWithoutTool(hook, call, matching);
  const named = (name: string): boolean =>
    (hook.matchers.length === 0 ||
      hook.matchers.some((glob) => matchesTool(glob, name, matching))) &&
    (!hook.matcher || matching.test(hook.matcher, name));
  const namedInDialect = (name: string): boolean =>
    lookUp(hook.toolNames ?? {}, name)?.some(named) ?? false;
  const byNativeName = named(tool.native);
  // Neither a wildcard nor another spelling of Write or Edit asks for the whole patch.
  const asksForWhole = byNativeName && !/^(write|(multi)?edit)$/i.test(tool.native) &&
    !named("nxthooks");
  const isNativeDialect = hook.dialect !== undefined && hook.dialect === matching.harness;
  const parts = tool.uses.filter(({ name }) => byNativeName || named(name) || namedInDialect(name));
  const uses = tool.split && parts.length > 0 && (asksForWhole || isNativeDialect)
    ? [wholeUse(tool)]
    : parts;
  if (uses.length === 0) return { why: `its matchers do not match ${tool.uses[0]?.name}` };
  const narrowed = uses.filter((use) => passesFilters(hook, use, matching));
  if (narrowed.length > 0) return { uses: narrowed };
  return {
    why: `its ${
      [hook.paths[0] && "paths", hook.commands[0] && "commands"].filter(Boolean).join(" and ")
    } do not match`,
  };
}

function matchesTool(glob: ToolGlob, name: string, matching: MatchContext): boolean {
  return name.toLowerCase().startsWith(glob.start) && matching.matchesGlob(glob, "is", name);
}

function passesFilters(
  { paths, actions, commands }: Hook,
  { name, input, files }: ToolUse,
  matching: MatchContext,
): boolean {
  if (paths.length === 0 && commands.length === 0) return true;
  const counted = paths.length === 0
    ? []
    : files.filter(({ action }) => actions.length === 0 || actions.includes(action));
  return counted.some((file) => matchesPaths(paths, file, matching)) ||
    (name === "Bash" && commands.some((pattern) => matching.test(pattern, textOf(input.command))));
}

function selectWithoutTool(hook: Hook, { event, fields }: Call, matching: MatchContext): Selection {
  // A built-in's matchers are about its tool events only.
  const needsTool = hook.action.kind !== "builtin" &&
    hook.matchers.length + hook.paths.length + hook.commands.length > 0;
  if (needsTool) return { why: "it matches tools, and this event has none" };
  const keys = event.includes(":")
    ? FIELDS_OF_OWN_EVENTS
    : [lookUp(MATCHED_FIELD, event) ?? []].flat();
  if (!hook.matcher || keys.length === 0) return { uses: [undefined] };
  const subject = textOf(...keys.map((key) => fields[key]));
  return matching.test(hook.matcher, subject)
    ? { uses: [undefined] }
    : { why: `its matcher does not match "${subject}"` };
}
