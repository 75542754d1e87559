// Keys that are valid and still cannot do what their author meant. An error is one that leaves a guard off.
import { isGate } from "../core/events.ts";
import type { Hook } from "../core/hook.ts";
import { lookUp } from "../core/json.ts";
import type { Harness } from "../harnesses/harness.ts";
import { attempt, stat } from "../system/files.ts";
import type { Problem } from "./directory.ts";
import { hasTool } from "./compatibility.ts";
import { closest, type Complaint, error, warning } from "./validate.ts";

const TOOLS = [
  "Bash",
  "Read",
  "Write",
  "Edit",
  "NotebookEdit",
  "Glob",
  "Grep",
  "WebFetch",
  "WebSearch",
  "Agent",
];
/** What `matcher` is usually tried against. A harness may add values of its own. */
const SUBJECTS: Readonly<Record<string, readonly string[]>> = {
  session_start: ["startup", "resume", "clear", "compact"],
  before_compact: ["manual", "auto"],
  after_compact: ["manual", "auto"],
};
/** No process starts in less. */
const SHORTEST_SENSIBLE_MS = 60;

export function ineffectiveKeys(hook: Hook): Complaint[] {
  return [...onEvents(hook), ...onTools(hook), ...onPaths(hook), ...onAnswers(hook)].filter((it) =>
    it !== false
  );
}

export function aboutHook({ origin, name }: Hook, { severity, message }: Complaint): Problem {
  return { file: origin, severity, message: `hook "${name}": ${message}` };
}

/** Tools that are named in one harness's words, and so are missed on the others. */
export function nativeNames(hook: Hook, harnesses: readonly Harness[]): Complaint[] {
  const names = [...hook.matchers.map(({ text }) => text), ...plainNames(hook)];
  const covers = (tool: string): boolean =>
    [tool, ...hook.toolNames?.[tool] ?? []].some((it) =>
      names.some((name) => name.toLowerCase() === it.toLowerCase())
    );
  return names.flatMap((name) => {
    const [meant] = harnesses.flatMap(({ tools = {} }) => {
      const spec = lookUp(tools, name);
      return typeof spec === "object" ? [spec.as] : [];
    });
    return meant && !covers(meant)
      ? [warning(`only some harnesses have a tool "${name}". "${meant}" matches it on all of them`)]
      : [];
  });
}

type Findings = (Complaint | false)[];

function onEvents(hook: Hook): Findings {
  const { events, matcher } = hook;
  const filter = (["matchers", "paths", "commands"] as const).find((key) => hook[key].length > 0);
  const toolless = events.filter((event) => !hasTool(event));
  const unmatched = events.filter((event) => event === "prompt_submit" || event === "stop");
  const never = toolless.length === events.length ? error : warning;
  return [
    events.length === 0 && error('"events" is empty, so it never runs'),
    filter !== undefined && toolless.length > 0 &&
    never(`"${filter}" needs a tool, so it never runs on ${toolless.join(", ")}`),
    matcher !== undefined && unmatched.length > 0 &&
    warning(`"matcher" is ignored on ${unmatched.join(", ")}`),
    ...events.map((event) =>
      plainNames(hook).length > 0 && SUBJECTS[event]?.every((value) =>
          !new RegExp(matcher!).test(value)
        ) === true &&
      warning(
        `on ${event}, "matcher" is tried against a word such as ${SUBJECTS[event].join(", ")}`,
      )
    ),
  ];
}

/** The `matcher` without the anchors that were put around it. */
export function matcherText({ matcher = "" }: Hook): string {
  return matcher.slice("^(?:".length, -")$".length);
}

/** The alternatives of a `matcher` that is no more than a list. Only such a one is safe to run here. */
function plainNames(hook: Hook): string[] {
  return /^[\w ,|*-]+$/.test(matcherText(hook)) ? matcherText(hook).split("|") : [];
}

function onTools(hook: Hook): Findings {
  if (!hook.events.some(hasTool)) return [];
  const globs = hook.matchers.map(({ text }) => text);
  const names = hook.events.every(hasTool) ? plainNames(hook) : [];
  const never = (key: string, name: string, fix: string | undefined): Complaint | false =>
    fix !== undefined && error(`"${key}": "${name}" never matches. ${fix}`);
  const byGlob = (tool: string): boolean =>
    hook.matchers.some(({ regex }) => new RegExp(regex, "i").test(tool));
  const byName = (tool: string): boolean =>
    [tool, ...hook.toolNames?.[tool] ?? []].some((it) => names.includes(it));
  const tools = [...globs, ...names];
  const noShell = tools.length > 0 &&
    tools.every((name) => name !== "Bash" && TOOLS.includes(name));
  return [
    ...globs.map((glob) => never("matchers", glob, fixForGlob(glob) ?? fixForName(glob, byGlob))),
    ...names.map((name) => never("matcher", name, fixForRegex(name) ?? fixForName(name, byName))),
    never("matcher", matcherText(hook), fixForPermissionRule(matcherText(hook))),
    noShell && hook.commands.length > 0 &&
    (hook.paths.length > 0 ? warning : error)(
      `"commands" never matches, because "Bash" is not among its tools`,
    ),
  ];
}

function fixForPermissionRule(text: string): string | undefined {
  if (!/\w\((?!\?)[^()|]*[ :/][^()|]*\)/.test(text)) return undefined;
  return 'Name the tool alone, and narrow it with "commands" or "paths"';
}

function fixForGlob(glob: string): string | undefined {
  if (/^\w+\(/.test(glob)) return 'Name the tool alone, and narrow it with "commands" or "paths"';
  if (/[()^$+]/.test(glob)) return 'It is a glob. A regular expression goes into "matcher"';
  if (/^\w+ +\w+$/.test(glob)) return 'Write a list, such as ["Write", "Edit"]';
}

function fixForRegex(name: string): string | undefined {
  if (/[ ,]/.test(name)) return "Join names with | and no spaces";
  if (name.endsWith("_*")) return `In a regular expression, write "${name.slice(0, -1)}.*"`;
}

function fixForName(name: string, covers: (tool: string) => boolean): string | undefined {
  if (/^mcp__(?!.*__)[\w-]+$/.test(name)) {
    return `That is a server. For its tools, write matchers = "${name}__*"`;
  }
  // A name such as web_fetch is some harness's own.
  const guess = /^[a-z]+$/i.test(name) ? closest(name, TOOLS) : undefined;
  return guess && !covers(guess) ? `Did you mean "${guess}"?` : undefined;
}

function onPaths({ paths, actions }: Hook): Findings {
  return [
    ...paths.map(({ text, base, excludes }) => {
      if (/^!?(\$\{?[A-Z_]+\}?|%\w+%)[/\\]/.test(text)) {
        return error(
          `"paths": "${text}" never matches. A glob takes no variable: start it at the project, or with ~/`,
        );
      }
      if (/^\^|\$$|\||^\.\*\\\./.test(text)) {
        return error(
          `"paths": "${text}" never matches. Write a list of globs, such as ["**/.env", "**/*.pem"]`,
        );
      }
      const top = /^\/[^/]+/.exec(base)?.[0];
      if (top && !attempt(() => stat(top))) {
        return warning(
          `"paths": "${text}" starts at the root, which has no ${top}. In the project, drop the first /`,
        );
      }
      return !excludes && base === "" && !/\/|\*\*/.test(text) &&
        warning(
          `"paths": "${text}" matches only at the top of the project. Write "**/${text}", or "./${text}"`,
        );
    }),
    actions.length > 0 && paths.length === 0 && warning('"actions" is ignored without "paths"'),
  ];
}

function onAnswers({ fail, events, approve, policy, timeoutMs, action }: Hook): Findings {
  return [
    fail === "closed" && !events.some(isGate) &&
    warning(
      'fail = "closed" is ignored: a failure blocks only before a tool, a permission or a prompt',
    ),
    approve && policy !== "enforce" &&
    warning('"approve" is ignored for a hook that does not enforce'),
    timeoutMs > 0 && timeoutMs <= SHORTEST_SENSIBLE_MS && action.kind !== "rule" &&
    action.kind !== "typed" &&
    warning(`its timeout is in milliseconds. For ${timeoutMs} seconds, write ${timeoutMs * 1000}`),
  ];
}
