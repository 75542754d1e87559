// Keys that are valid and still cannot do what their author meant. An error leaves a guard off.
import { withoutAnchors } from "../core/compile_patterns.ts";
import { isAfterTool, isGate, isStop } from "../core/events.ts";
import { filtersOf } from "../core/filters.ts";
import type { Hook } from "../core/hook.ts";
import { lookUp } from "../core/json.ts";
import type { Harness } from "../harnesses/harness.ts";
import { attempt, stat } from "../system/files.ts";
import type { Problem } from "./directory.ts";
import { hasTool, namesTool } from "./compatibility.ts";
import { closest, type Complaint, error, warning } from "./validate.ts";

/** The portable tools, with the fields of their input that `input` can count on. */
const FIELDS: Readonly<Record<string, readonly string[]>> = {
  Bash: ["command"],
  Read: ["file_path"],
  Write: ["file_path", "content"],
  Edit: ["file_path", "content", "old_string", "new_string"],
  NotebookEdit: ["notebook_path", "content", "new_source"],
  Glob: ["pattern", "path"],
  Grep: ["pattern", "path", "glob"],
  WebFetch: ["url", "prompt"],
  WebSearch: ["query"],
  Agent: ["prompt", "description", "subagent_type"],
};
const TOOLS = Object.keys(FIELDS);
const FILE_TOOLS = ["Bash", "Read", "Write", "Edit", "NotebookEdit", "Grep"];
/** Stands for any MCP tool. */
const MCP = "mcp";
/** What `matcher` is usually tried against. A harness may add values of its own. */
const SUBJECTS: Readonly<Record<string, readonly string[]>> = {
  session_start: ["startup", "resume", "clear", "compact"],
  before_compact: ["manual", "auto"],
  after_compact: ["manual", "auto"],
};
/** No process starts in less. */
const SHORTEST_SENSIBLE_MS = 60;

export function ineffectiveKeys(hook: Hook): Complaint[] {
  const checks = [onEvents, onTools, onFilters, onPaths, onAnswers];
  return checks.flatMap((check) => check(hook)).filter((finding) => finding !== false);
}

/** At a stop, `paths` is matched against what the snapshots say that the turn changed. */
export function withoutSnapshots({ paths, events }: Hook): Complaint[] {
  const stops = paths.length > 0 ? events.filter(isStop) : [];
  return stops.map((event) =>
    error(`it never runs on ${event}, because "paths" needs snapshots there, and they are off`)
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

/** A rule on files whose matchers leave the shell out, which is then a way around it. */
export function openToShell(hook: Hook): Complaint[] {
  const { action, paths, events } = hook;
  const stops = action.kind === "rule" && Boolean(action.block ?? action.ask);
  if (!stops || paths.length === 0 || !events.some(isGate) || namesTool(hook, "Bash")) return [];
  return [warning('the shell gets past it. Drop its matchers, and narrow "paths" with "actions"')];
}

type Findings = (Complaint | false)[];

function onEvents(hook: Hook): Findings {
  const { events, matcher } = hook;
  const filters = [...hook.matchers.length > 0 ? ["matchers"] : [], ...filtersOf(hook)];
  // At a stop, `paths` is matched against what the turn changed.
  const watchesChanges = filters.includes("paths") && !filters.includes("matchers") &&
    !filters.includes("input") && !(hook.actions.length > 0 && hook.actions.every(isRead));
  const blind = events.filter((event) => !hasTool(event) && !(watchesChanges && isStop(event)));
  const filter = filters.find((key) => key !== "paths") ?? filters[0];
  const unmatched = events.filter((event) => event === "prompt_submit" || event === "stop");
  const never = blind.length === events.length ? error : warning;
  return [
    events.length === 0 && error('"events" is empty, so it never runs'),
    filter !== undefined && blind.length > 0 &&
    never(`"${filter}" needs a tool, so it never runs on ${blind.join(", ")}`),
    matcher !== undefined && unmatched.length > 0 &&
    warning(`"matcher" is ignored on ${unmatched.join(", ")}`),
    ...events.map((event) => onSubject(hook, event)),
  ];
}

function isRead(action: string): boolean {
  return action === "read";
}

function onSubject(hook: Hook, event: string): Complaint | false {
  const subjects = lookUp(SUBJECTS, event);
  if (!subjects || plainNames(hook).length === 0) return false;
  return !subjects.some((subject) => new RegExp(hook.matcher!).test(subject)) &&
    warning(`on ${event}, "matcher" is tried against a word such as ${subjects.join(", ")}`);
}

/** The `matcher` without the anchors that were put around it. */
export function matcherText({ matcher }: Hook): string {
  return withoutAnchors(matcher);
}

/** The names in a `matcher` that is only a list. No other pattern is safe to run here. */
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
  return [
    ...globs.map((glob) => never("matchers", glob, fixForGlob(glob) ?? fixForName(glob, byGlob))),
    ...names.map((name) => never("matcher", name, fixForRegex(name) ?? fixForName(name, byName))),
    never("matcher", matcherText(hook), fixForPermissionRule(matcherText(hook))),
  ];
}

/** The tools that a hook names, or undefined when it may match others than those that we know. */
function toolsOf(hook: Hook): string[] | undefined {
  const written = hook.matchers.length > 0
    ? hook.matchers.map(({ text }) => text)
    : matcherText(hook).split("|");
  const tools = written.map((name) =>
    name.startsWith("mcp__") ? MCP : Object.keys(FIELDS).find((tool) => sameName(tool, name))
  );
  return tools.every((tool) => tool !== undefined) ? tools : undefined;
}

function sameName(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}

/** Filters that none of the hook's tools can satisfy. */
function onFilters(hook: Hook): Findings {
  const tools = hook.events.some(hasTool) ? toolsOf(hook) : undefined;
  if (!tools) return [];
  const hasShell = tools.includes("Bash");
  const seesFiles = tools.some((tool) => FILE_TOOLS.includes(tool)) ||
    hook.events.some(isAfterTool);
  const noShell = '"Bash" is not among its tools';
  const obstacles = {
    paths: seesFiles ? undefined : 'its tools name no files. Use "input"',
    runs: hasShell ? undefined : `${noShell}. For other tools, use "input"`,
    commands: hasShell || tools.includes(MCP) ? undefined : noShell,
  };
  const given = (["paths", "runs", "commands"] as const).filter((key) => hook[key].length > 0);
  const never = given.every((key) => obstacles[key]) ? error : warning;
  return [
    ...given.map((key) =>
      obstacles[key] !== undefined && never(`"${key}" never matches, because ${obstacles[key]}`)
    ),
    hasShell && tools.includes(MCP) && hook.commands.length > 0 &&
    warning('"commands" reads only its shell calls. Give the MCP tools a hook with "input"'),
    ...Object.keys(hook.input).map((field) => onField(field, tools)),
  ];
}

/** A harness may add fields of its own, so only a near miss is sure to be a mistake. */
function onField(field: string, tools: readonly string[]): Complaint | false {
  if (tools.includes(MCP)) return false;
  const known = [...new Set(tools.flatMap((tool) => FIELDS[tool] ?? []))];
  if (known.includes(field)) return false;
  const guess = closest(field, known) ?? known.find((name) => name.endsWith(`_${field}`));
  return guess
    ? error(`"input": its tools have no field "${field}". Did you mean "${guess}"?`)
    : warning(`"input": not every harness sends "${field}". All send ${known.join(", ")}`);
}

function fixForPermissionRule(text: string): string | undefined {
  if (!/\w\((?!\?)[^()|]*[ :/][^()|]*\)/.test(text)) return undefined;
  return 'Name the tool alone, and narrow it with "runs" or "paths"';
}

function fixForGlob(glob: string): string | undefined {
  if (/^\w+\(/.test(glob)) return 'Name the tool alone, and narrow it with "runs" or "paths"';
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
          `"paths": "${text}" never matches. A glob takes no variable: ` +
            "start it at the project, or with ~/",
        );
      }
      if (/^\^|\$$|\||^\.\*\\\./.test(text)) {
        return error(
          `"paths": "${text}" never matches. ` +
            'Write a list of globs, such as ["**/.env", "**/*.pem"]',
        );
      }
      const top = /^\/[^/]+/.exec(base)?.[0];
      if (top && !attempt(() => stat(top))) {
        return warning(
          `"paths": "${text}" starts at the root, which has no ${top}. ` +
            "In the project, drop the first /",
        );
      }
      return !excludes && base === "" && !/\/|\*\*/.test(text) &&
        warning(
          `"paths": "${text}" matches only at the top of the project. ` +
            `Write "**/${text}", or "./${text}"`,
        );
    }),
    actions.length > 0 && paths.length === 0 && warning('"actions" is ignored without "paths"'),
  ];
}

function onAnswers({ fail, events, approve, policy, timeoutMs, action, env }: Hook): Findings {
  return [
    action.kind === "rule" && Object.keys(env).length > 0 &&
    warning('"env" is ignored, because a rule starts no process'),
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
