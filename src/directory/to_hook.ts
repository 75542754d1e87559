import { type EventName, parseEvent } from "../core/events.ts";
import type { Action, Hook, Policy } from "../core/hook.ts";
import { type JsonObject, lookUp } from "../core/json.ts";
import { basename, dirname, resolvePath } from "../core/paths.ts";
import { DIALECTS } from "../harnesses/dialects.ts";
import { compileRuns } from "../shell/mod.ts";
import type { Machine } from "../system/machine.ts";
import type { Declared } from "./hooks_folder.ts";
import { pathGlob, toolGlobs, toRegexSource, wholeName } from "../core/compile_patterns.ts";
import type { HookKeys } from "./schema.ts";

const DEFAULT_TIMEOUT_MS = 5000;

/** Manifests written for the Python NxtHooks name a built-in by the script that stood for it. */
const BUILTIN_SCRIPTS: Readonly<Record<string, string>> = {
  "nxtgrep-hook.py": "secrets",
  "nxtlint-hook.py": "lint",
  "snapshot-save-hook.py": "snapshots",
};

/** `[hooks.NAME]` from one config file. */
export interface Override {
  readonly file: string;
  readonly keys: HookKeys;
}

function listed<T>(value: T | T[] | undefined): T[] {
  if (value === undefined) return [];
  return Array.isArray(value) ? value : [value];
}

function mapValues<From, To>(
  table: Readonly<Record<string, From>>,
  convert: (value: From) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(table).map(([name, value]) => [name, convert(value)]));
}

/** A config file may change one variable or setting, and leave the hook's others. */
function mergedKey(layers: readonly Override[], key: "env" | "settings"): JsonObject {
  return Object.assign({}, ...layers.map(({ keys }) => keys[key]));
}

function actionOf({ file, keys }: Override, machine: Machine): Action | undefined {
  const { source, command, command_windows, block, ask, context } = keys;
  if (command || command_windows) {
    return { kind: "command", posix: command, windows: command_windows };
  }
  if (block || ask || context) return { kind: "rule", block, ask, context };
  if (!source) return undefined;
  const path = resolvePath(source, { ...machine, cwd: dirname(file) });
  const id = lookUp(BUILTIN_SCRIPTS, basename(path));
  return id ? { kind: "builtin", id } : { kind: "source", path, args: [] };
}

export function toHook(
  { entry, tier, origin, action: given, perHarness, collection }: Declared,
  { overrides, defaultPolicy, machine }: {
    overrides: readonly Override[];
    defaultPolicy: Policy;
    machine: Machine;
  },
): Hook {
  const layers = [{ file: origin, keys: entry }, ...overrides];
  const keys: HookKeys = Object.assign({}, ...layers.map((layer) => layer.keys));
  const action = layers.map((layer) => actionOf(layer, machine)).findLast(Boolean) ?? given!;
  const events = listed(keys.events).map((event) => parseEvent(event) as EventName);
  const dialect = keys.dialect && DIALECTS[keys.dialect];
  const defaults = dialect?.defaults(events);
  const overridden = overrides.some(({ keys }) =>
    keys.matcher !== undefined || keys.timeout_ms !== undefined
  );
  const optedOut = Object.entries(keys.harnesses ?? {}).filter(([, on]) =>
    (typeof on === "boolean" ? on : on.enabled) === false
  );
  return {
    name: entry.name,
    tier,
    origin,
    collection,
    description: keys.description ?? "",
    action: action.kind === "source" && keys.args ? { ...action, args: keys.args } : action,
    events,
    matchers: toolGlobs(listed(keys.matchers)),
    matcher: wholeName(keys.matcher, dialect?.matcher) || undefined,
    toolNames: dialect?.toolNames,
    paths: listed(keys.paths).map((glob) => pathGlob(glob, { windows: machine.os === "windows" })),
    actions: listed(keys.actions),
    runs: listed(keys.runs).map(compileRuns),
    commands: listed(keys.commands).map(toRegexSource),
    input: mapValues(keys.input ?? {}, toRegexSource),
    examples: { match: listed(keys.examples?.match), pass: listed(keys.examples?.pass) },
    env: mapValues(mergedKey(layers, "env"), String),
    settings: mergedKey(layers, "settings"),
    offFor: optedOut.map(([id]) => id),
    enabled: keys.enabled ?? true,
    offUntil: keys.off_until ? new Date(keys.off_until).getTime() : undefined,
    preflight: keys.pi_preflight ?? false,
    policy: keys.policy ?? defaultPolicy,
    fail: keys.fail ?? (keys.async ? undefined : defaults?.fail) ?? "open",
    timeoutMs: keys.timeout_ms ?? defaults?.timeoutMs ?? DEFAULT_TIMEOUT_MS,
    order: keys.order ?? 0,
    approve: keys.approve ?? false,
    async: keys.async ?? false,
    dialect: keys.dialect,
    perHarness: overridden ? undefined : perHarness,
    provider: keys.provider,
  };
}
