// The keys of a manifest entry and of config.toml.
import * as z from "zod/mini";
import { EVENTS, HOOK_EVENT_NAMES, parseEvent } from "../core/events.ts";
import { POLICIES } from "../core/hook.ts";
import { messageOf } from "../core/json.ts";
import { DIALECT_IDS } from "../harnesses/dialects.ts";
import { HARNESS_IDS } from "../harnesses/mod.ts";
import { compileRuns } from "../shell/mod.ts";
import { toRegexSource } from "../core/compile_patterns.ts";
import { closest, didYouMean } from "./validate.ts";

const text = z.string().check(z.minLength(1));
const policy = z.enum(POLICIES);
const moment = z.union([
  z.string().check(
    z.refine(
      (time) => /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d/.test(time) && !Number.isNaN(Date.parse(time)),
      'must be a time such as "2027-01-31T09:00:00Z"',
    ),
  ),
  z.date(),
]);

function checked(complaint: (value: string) => string | undefined): z.ZodMiniString<string> {
  return text.check((context) => {
    const message = context.value ? complaint(context.value) : undefined;
    if (message) context.issues.push({ code: "custom", message, input: context.value });
  });
}

const event = checked((name) => {
  const [harness = "", native] = name.split(":");
  if (parseEvent(name) && (native === undefined || HARNESS_IDS.includes(harness))) return undefined;
  if (native !== undefined) {
    return `names the unknown harness "${harness}". ${didYouMean(harness, HARNESS_IDS)}`;
  }
  const spelling = closest(name, Object.values(HOOK_EVENT_NAMES));
  return `has the unknown event "${name}". ${
    didYouMean(spelling ?? name, spelling ? [spelling] : EVENTS)
  }`;
});

export const regex = checked((pattern) => {
  try {
    new RegExp(toRegexSource(pattern));
    // In "double quotes", TOML reads \b as a backspace, and the guard would never match.
    if (pattern.includes("\b")) {
      return "has a backspace where \\b was meant. Put the pattern in 'single quotes'";
    }
    const foreign = /\[:[a-z]+:\]|\\[AZzQhpP]/.exec(pattern.replaceAll("\\\\", ""))?.[0];
    if (foreign) {
      return `has ${foreign}, which JavaScript reads as plain text. Use ^, $, \\b, \\s, \\d or \\w`;
    }
  } catch (error) {
    return `is not a regular expression: ${messageOf(error).split(": ").pop()} in ${pattern}`;
  }
});

const runsEntry = checked((entry) => {
  try {
    compileRuns(entry);
  } catch (error) {
    return `entry ${messageOf(error)}`;
  }
});

/** A shell command, or any other call as a table. */
const example = z.union([text, z.record(z.string(), z.unknown())]);

const variableValue = z.union([
  z.string().check(z.refine((value) => !value.includes("\0"), "must not hold a NUL character")),
  z.number(),
  z.boolean(),
]);

const variableNames = z.refine<Record<string, unknown>>(
  (variables) => Object.keys(variables).every((name) => /^[A-Za-z_]\w*$/.test(name)),
  'takes names of letters, digits and _, such as { API_URL = "..." }',
);

/** A list, or its one item alone. */
function oneOrMore<T>(item: z.ZodMiniType<T>): z.ZodMiniType<T[] | T> {
  return z.union([z.array(item), item]);
}

function key<T>(
  schema: z.ZodMiniType<T>,
  description: string,
): z.ZodMiniOptional<z.ZodMiniType<T>> {
  return z.optional(schema).register(z.globalRegistry, { description });
}

/** What `[hooks.NAME]` in config.toml may set, and every way of writing a hook. */
export const HOOK_KEYS = z.object({
  description: key(z.string(), "What the hook is for"),
  events: key(oneOrMore(event), "The events that it runs on, in either spelling"),
  source: key(text, "A script or program. A relative path starts at the manifest"),
  args: key(z.array(z.string()), "Arguments for the source"),
  command: key(text, "A line for sh, started in the call's work tree"),
  command_windows: key(text, "The command line on Windows, for PowerShell"),
  block: key(text, "Refuse, with this reason"),
  ask: key(text, "Ask the user, with this reason"),
  context: key(text, "Give the model this text"),
  matchers: key(oneOrMore(text), "Globs over the tool's portable or native name, in any case"),
  matcher: key(
    z.union([regex, z.literal(["", "*"])]),
    "A regular expression over the whole tool name",
  ),
  paths: key(oneOrMore(text), "Only for files that match these globs, where ! excludes"),
  actions: key(
    oneOrMore(z.enum(["read", "write", "edit", "delete"])),
    "Only when this happens to those files",
  ),
  runs: key(
    oneOrMore(runsEntry),
    'Only for shell calls that run one of these, in any spelling, such as "git push --force"',
  ),
  commands: key(
    oneOrMore(regex),
    "Only for shell commands whose text matches one of these regular expressions",
  ),
  input: key(
    z.record(text, regex),
    "Only when each of these fields of the tool's input matches its regular expression",
  ),
  examples: key(
    z.strictObject({ match: z.optional(oneOrMore(example)), pass: z.optional(oneOrMore(example)) }),
    "Calls that the hook must stop (match) and must leave (pass), for `nxthooks test`",
  ),
  env: key(
    z.record(z.string(), variableValue).check(variableNames),
    "Variables for its process, not expanded",
  ),
  settings: key(z.record(z.string(), z.unknown()), "Values of its own, which the envelope carries"),
  policy: key(
    policy,
    "Whether its answer is obeyed (the default), passed on as a note, or only recorded",
  ),
  fail: key(
    z.enum(["open", "closed"]),
    "Whether a failure lets the call through (the default) or blocks",
  ),
  timeout_ms: key(
    z.int().check(z.minimum(0)),
    "How long it may run: 5000 by default, and 0 leaves only the harness's limit",
  ),
  order: key(z.number(), "Lower runs first, and equal (0 by default) side by side"),
  approve: key(z.boolean(), "Let the hook's allow skip the harness's own prompt"),
  async: key(z.boolean(), "Run detached, with no verdict and no timeout"),
  dialect: key(
    z.enum(DIALECT_IDS),
    "The harness whose tool names, payload and exit codes the hook was written for",
  ),
  enabled: key(z.boolean(), "With false, the hook never runs"),
  off_until: key(moment, "The hook does not run before this time"),
  harnesses: key(
    z.record(z.string(), z.union([z.boolean(), z.object({ enabled: z.optional(z.boolean()) })])),
    "Harnesses to opt out of, as { codex = false }",
  ),
  pi_preflight: key(z.boolean(), "On pi, run at the start of a turn and not before each tool"),
  provider: key(
    z.string(),
    "Another installer that supplies the source, so that its absence is no gap",
  ),
  provision: key(z.string(), "Ignored"),
});

export const MANIFEST_ENTRY = z.extend(HOOK_KEYS, {
  name: text.check(z.describe("Its identity across tiers, and in reports")),
});

export type HookKeys = z.infer<typeof HOOK_KEYS>;
export type Entry = z.infer<typeof MANIFEST_ENTRY>;

/** Each built-in adds a table of its own, and `[hooks.NAME]` takes `HOOK_KEYS`. */
export const CONFIG_TABLES = {
  meta: z.record(z.string(), z.unknown()),
  install: z.object({ root: key(text, "Where the runtime is installed") }),
  policy: z.object({
    default: key(policy, "For hooks with no policy of their own; enforce unless set"),
    enabled: key(z.boolean(), "With false, only library hooks run"),
    off_until: key(moment, "Only library hooks run before this time"),
  }),
  scope: z.object({
    include: key(z.array(text), "Hooks run only in projects that match one of these globs"),
    exclude: key(z.array(text), "Hooks do not run in projects that match one of these globs"),
  }),
  harnesses: z.record(z.string(), z.boolean()),
  /** What `disable` writes for a project's hook, under the project's path. */
  projects: z.record(
    z.string(),
    z.strictObject({
      hooks: z.record(z.string(), z.pick(HOOK_KEYS, { enabled: true, off_until: true })),
    }),
  ),
};
