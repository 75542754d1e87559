// Whether a hook takes part in an event, and which parts of the call it matches.
import type { Call, FileChange, ToolCall, ToolUse } from "./call.ts";
import { type EventName, isStop, MATCHED_FIELD } from "./events.ts";
import {
  type FilterContext,
  filtersOf,
  type Match,
  matchingFiles,
  matchUse,
  textsIn,
} from "./filters.ts";
import type { Hook } from "./hook.ts";
import { lookUp, textOf } from "./json.ts";
import type { GlobPlace } from "./path_globs.ts";

/** What decides, before the call is looked at, whether a hook takes part. */
export interface Situation {
  readonly event: EventName;
  readonly harness: string;
  readonly inScope: boolean;
  readonly now: number;
}

export interface MatchContext extends FilterContext, Pick<GlobPlace, "matchesGlob"> {
  readonly harness?: string;
}

/** The matches that a hook runs for, once each, or why there is none. */
export type Selection = { readonly matches: readonly Match[] } | { readonly why: string };

/** A name that no tool has. Matchers that take it are wildcards, and name no tool in particular. */
const NO_SUCH_TOOL = "nxthooks";

const FIELDS_OF_OWN_EVENTS = ["trigger", "source", "load_reason", "error", "file_path"];

export function whyOff(hook: Hook, now: number): string | undefined {
  if (!hook.enabled) return "it is disabled";
  if ((hook.offUntil ?? 0) > now) {
    return `it is disabled until ${new Date(hook.offUntil!).toISOString().slice(0, 19)}Z`;
  }
  return hook.policy === "off" ? "its policy is off" : undefined;
}

export function whyNotEnabled(
  hook: Hook,
  { event, harness, inScope, now }: Situation,
): string | undefined {
  if (!hook.events.includes(event)) return `it does not listen to ${event}`;
  if (hook.offFor.includes(harness)) return `it is off for ${harness}`;
  if (!inScope && hook.tier !== "library") return "the project is out of scope";
  return whyOff(hook, now);
}

/** A patch or batch as one use, under its native name. */
function wholeUse({ native, args, uses }: ToolCall): ToolUse {
  const input = typeof args === "object" && args ? args as ToolUse["input"] : { command: args };
  return { name: native, input, files: uses.flatMap(({ files }) => files), whole: true };
}

export function onHarness(hook: Hook, harness = ""): Hook {
  return hook.perHarness ? { ...hook, ...lookUp(hook.perHarness, harness) } : hook;
}

export function select(declared: Hook, call: Call, context: MatchContext): Selection {
  const hook = onHarness(declared, context.harness);
  const { tool } = call;
  if (!tool) return selectWithoutTool(hook, call, context);
  const names = (name: string): boolean => matchesName(hook, name, context);
  const namesInDialect = (name: string): boolean =>
    lookUp(hook.toolNames ?? {}, name)?.some(names) ?? false;
  const byNativeName = names(tool.native);
  const parts = tool.uses.filter(({ name }) => byNativeName || names(name) || namesInDialect(name));
  if (parts.length === 0) return { why: `its matchers do not match ${tool.uses[0]?.name}` };

  const match = (use: ToolUse): Match[] => {
    const changed = use === parts[0] || use.whole ? unnamedChanges(call) : [];
    const commandTexts = (): string[] => commandTextsOf(use, names);
    return [matchUse(hook, use, { changed, commandTexts }, context) ?? []].flat();
  };
  const matches = parts.flatMap(match);
  // Neither a wildcard nor another spelling of Write or Edit asks for the whole patch.
  const asksForWhole = tool.split && byNativeName && !/^(write|(multi)?edit)$/i.test(tool.native) &&
    !names(NO_SUCH_TOOL);
  const isNativeDialect = hook.dialect !== undefined && hook.dialect === context.harness;
  const found = tool.split && (asksForWhole || isNativeDialect)
    ? asWhole(wholeUse(tool), matches.length > 0 ? matches : match(wholeUse(tool)))
    : matches;
  if (found.length > 0) return { matches: found };
  return { why: `the call does not match its ${listedWithOr(filtersOf(hook))}` };
}

/** "`paths`, `runs` or `input`". */
function listedWithOr(keys: readonly string[]): string {
  const quoted = keys.map((key) => `\`${key}\``);
  return [quoted.slice(0, -1).join(", "), quoted.at(-1)].filter(Boolean).join(" or ");
}

/** Whether a hook's `matchers` and `matcher` take a tool's name. */
export function matchesName(
  { matchers, matcher }: Hook,
  name: string,
  context: Pick<MatchContext, "test" | "matchesGlob">,
): boolean {
  const byGlob = matchers.some((glob) =>
    name.toLowerCase().startsWith(glob.start) && context.matchesGlob(glob, "is", name)
  );
  return (matchers.length === 0 || byGlob) && (!matcher || context.test(matcher, name));
}

function asWhole(use: ToolUse, matches: readonly Match[]): Match[] {
  const files = matches.flatMap((match) => match.files);
  return matches.slice(0, 1).map((first) => ({ ...first, use, files }));
}

/** The changes on disk that the call did not name. They count as files of its first use. */
function unnamedChanges({ changed = [], tool }: Call): FileChange[] {
  if (changed.length === 0) return [];
  const keyOf = ({ path, action }: FileChange): string => `${action} ${path}`;
  const isPatch = tool !== undefined && tool.uses.length > 1;
  const named = tool?.uses.flatMap(({ files }) => files) ?? [];
  const known = new Set(named.map((file) => isPatch ? file.path : keyOf(file)));
  return changed.filter((file) => !known.has(isPatch ? file.path : keyOf(file)));
}

/** `commands` reads a shell command. A hook for MCP tools alone reads their arguments instead. */
function commandTextsOf({ name, input }: ToolUse, names: (tool: string) => boolean): string[] {
  if (name === "Bash") return [textOf(input.command)];
  return name.startsWith("mcp__") && !names("Bash") ? textsIn(input) : [];
}

function selectWithoutTool(hook: Hook, call: Call, context: MatchContext): Selection {
  const { event, fields, changed } = call;
  // A built-in's matchers are about its tool events only.
  const filters = hook.action.kind === "builtin" ? [] : filtersOf(hook);
  const namesTools = hook.action.kind !== "builtin" && hook.matchers.length > 0;
  const watchesChanges = isStop(event) && filters.includes("paths") && !filters.includes("input");
  if (namesTools || (filters.length > 0 && !watchesChanges)) {
    return { why: "it matches tools, and this event has none" };
  }
  const keys = event.includes(":")
    ? FIELDS_OF_OWN_EVENTS
    : [lookUp(MATCHED_FIELD, event) ?? []].flat();
  const subject = textOf(...keys.map((key) => fields[key]));
  if (hook.matcher && keys.length > 0 && !context.test(hook.matcher, subject)) {
    return { why: `its matcher does not match "${subject}"` };
  }
  if (!watchesChanges) return { matches: [{ files: [] }] };
  if (!changed) return { why: "it has paths, and what the turn changed is not known" };
  const files = matchingFiles(hook, changed, context);
  if (!files[0]) return { why: "its paths match nothing that the turn changed" };
  return { matches: [{ files, summary: files[0].path }] };
}
