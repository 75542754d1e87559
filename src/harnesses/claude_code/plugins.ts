// Claude Code's formats for a plugin's hooks and for a marketplace.
import { isObject, type JsonObject, listOf, messageOf, objectOf, textOf } from "../../core/json.ts";
import { join } from "../../core/paths.ts";
import { type Handler, handlersIn } from "../shared/handlers.ts";
import type { NativeHook } from "../shared/native_hook.ts";
import type { ListedPlugin, Plugin, ReadFile } from "../shared/plugin_format.ts";
import { readClaudeHandler } from "./handlers.ts";

export const MARKETPLACE_FILE = ".claude-plugin/marketplace.json";
export const PLUGIN_MANIFEST = ".claude-plugin/plugin.json";
export const VARIABLES = { root: "CLAUDE_PLUGIN_ROOT", data: "CLAUDE_PLUGIN_DATA" };
const DEFAULT_HOOKS_FILE = "hooks/hooks.json";
/** Our own addition to a plugin's files: the hooks that its marketplace entry declares. */
const ENTRY_FILE = ".claude-plugin/marketplace-entry.json";

/** `Bash(git push *)`, and its older spelling `Bash(git push:*)`. */
const COMMAND_CONDITION = /^Bash\((\w[\w.-]*(?: -{0,2}\w[\w.-]*)*)[ :]\*\)$/;
const TOOL_EVENT = /ToolUse|PermissionRequest/;

interface FiledHandler extends Handler {
  readonly file: string;
}

export function parseObject(text: string, file: string): JsonObject {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new Error(`${file} is not valid JSON: ${messageOf(error)}`);
  }
  if (!isObject(value)) throw new Error(`${file} does not hold a JSON object`);
  return value;
}

export function readPlugin(read: ReadFile): Plugin | undefined {
  const manifest = parseObject(read(PLUGIN_MANIFEST) ?? "{}", PLUGIN_MANIFEST);
  const entry = parseObject(read(ENTRY_FILE) ?? "{}", ENTRY_FILE);
  const defaults = read(DEFAULT_HOOKS_FILE) === undefined ? [] : [DEFAULT_HOOKS_FILE];
  const own = handlersFrom([defaults, manifest.hooks], PLUGIN_MANIFEST, read);
  const listed = handlersFrom([entry.hooks], ENTRY_FILE, read);
  // For each event that the marketplace's entry names, its handlers replace the plugin's own.
  const kept = own.filter(({ event }) => !listed.some((other) => other.event === event));
  const all = [...kept, ...listed];
  if (all.length === 0) return undefined;

  const hooks = all.map((one) => readPluginHandler(one, all));
  const needs = listOf(manifest.dependencies).map((one) => textOf(one, objectOf(one).name));
  return { name: textOf(manifest.name) || undefined, hooks, needs };
}

function readPluginHandler(one: FiledHandler, all: readonly Handler[]): NativeHook {
  const hook = withCommandFilter(one) ?? readClaudeHandler(one.file, one, all);
  if (!hook.runs.includes("${user_config.")) return hook;
  return { ...hook, stays: "its command holds an option that only Claude Code fills in" };
}

/** An `if` on the start of a shell command becomes `runs`, which also knows its other spellings. */
function withCommandFilter(one: FiledHandler): NativeHook | undefined {
  const { if: condition, ...handler } = one.handler;
  const start = COMMAND_CONDITION.exec(textOf(condition))?.[1];
  if (!start || !TOOL_EVENT.test(one.event)) return undefined;
  const hook = readClaudeHandler(one.file, { ...one, handler }, []);
  return { ...hook, keys: { ...hook.keys, runs: [start] } };
}

/** A `hooks` value is the path of a file, the hooks themselves, or a list of either. */
function handlersFrom(values: unknown[], declaredIn: string, read: ReadFile): FiledHandler[] {
  const items = values.flat().filter((item) => item !== undefined)
    .map((item) => typeof item === "string" ? join(item) : item);
  return [...new Set(items)].flatMap((item) => {
    if (typeof item !== "string") {
      return handlersOf(objectOf(item).hooks ?? item, declaredIn);
    }
    const text = read(item);
    if (text === undefined) throw new Error(`${declaredIn} names ${item}, which the plugin lacks`);
    const content = parseObject(text, item);
    if (content.hooks === undefined && Object.values(content).some(Array.isArray)) {
      throw new Error(`${item}: its events must stand under "hooks"`);
    }
    return handlersOf(content.hooks ?? {}, item);
  });
}

/** A handler that is skipped for its shape would be a guard that is silently off. */
function handlersOf(hooks: unknown, file: string): FiledHandler[] {
  if (!isObject(hooks)) throw new Error(`${file}: "hooks" must be an object of events`);
  const isGroup = (group: unknown): boolean =>
    isObject(group) && Array.isArray(group.hooks) && group.hooks.every(isObject);
  for (const [event, groups] of Object.entries(hooks)) {
    if (Array.isArray(groups) && groups.every(isGroup)) continue;
    throw new Error(`${file}: "${event}" must be a list of groups, each with a list of "hooks"`);
  }
  return handlersIn({ value: { hooks } }).map((handler) => ({ ...handler, file }));
}

export function readMarketplace(text: string): ListedPlugin[] {
  const { plugins, metadata } = parseObject(text, MARKETPLACE_FILE);
  const pluginRoot = textOf(objectOf(metadata).pluginRoot);
  return listOf(plugins).map(objectOf).map(({ name, source, hooks }) => ({
    name: textOf(name),
    extraFiles: filesForEntry(hooks),
    ...locationOf(source, pluginRoot),
  }));
}

/** The files that carry a marketplace entry's own `hooks` to `readPlugin`. */
export function filesForEntry(hooks: unknown): Record<string, string> {
  return hooks === undefined ? {} : { [ENTRY_FILE]: `${JSON.stringify({ hooks }, null, 2)}\n` };
}

function locationOf(
  source: unknown,
  pluginRoot: string,
): Pick<ListedPlugin, "path" | "repository" | "unavailable"> {
  if (typeof source === "string") {
    const isBareName = /^[^./][^/]*$/.test(source);
    return { path: isBareName ? join(pluginRoot, source) : source };
  }
  const { source: kind, repo, url, path, sha, ref } = objectOf(source);
  if (kind !== "github" && kind !== "url" && kind !== "git-subdir") {
    return { path: "", unavailable: `its source is ${JSON.stringify(kind)}, and not git` };
  }
  const address = textOf(repo, url);
  const isShorthand = /^\w[\w.-]*\/[\w.-]+$/.test(address);
  return {
    path: textOf(path),
    repository: {
      url: isShorthand ? `https://github.com/${address}` : address,
      ref: textOf(sha, ref) || undefined,
    },
  };
}
