import { isInside } from "../../core/paths.ts";
import { Settings } from "../../system/settings/mod.ts";
import { usersHandlersIn } from "../shared/import_handlers.ts";
import type { FoundHook, HookPlace, Importer } from "../shared/importer.ts";
import { type NativeHook, settingsFileOf } from "../shared/native_hook.ts";
import { readClaudeHandler } from "./handlers.ts";
import { installedPlugins } from "./installed_plugins.ts";
import { MARKETPLACE_FILE, readMarketplace, readPlugin, VARIABLES } from "./plugins.ts";

async function read({ path }: HookPlace): Promise<NativeHook[]> {
  const settings = await Settings.read(path, "json");
  const entries = usersHandlersIn(settings);
  const hooks = entries.map((entry) => readClaudeHandler(path, entry, entries));
  if (settings.get(["disableAllHooks"]) !== true) return hooks;
  return hooks.map((hook) => ({ ...hook, stays: "disableAllHooks has switched it off" }));
}

function whyStays(hook: FoundHook, all: readonly FoundHook[]): string | undefined {
  const { event, runs, file, place } = hook;
  if (file.endsWith(".local.json")) {
    return "it is yours alone, and a project's .nxt is shared with the team";
  }
  // The hooks of two packages that lie side by side never meet.
  const meets = ({ project }: HookPlace): boolean =>
    !project || !place.project || isInside(project, place.project) ||
    isInside(place.project, project);
  const twin = all.find((other) =>
    other.file !== file && meets(other.place) && other.event === event && other.runs === runs
  );
  return twin &&
    `it is also in ${twin.file}. Claude Code runs the two as one, and moved it would run twice`;
}

export default {
  userPaths: (home) => [settingsFileOf(home)],
  projectPaths: [".claude/settings.json", ".claude/settings.local.json"],
  read,
  whyStays,
  lostAnswerKeys: [
    "updatedPermissions",
    "watchPaths",
    "sessionTitle",
    "initialUserMessage",
    "terminalSequence",
  ],
  plugins: {
    marketplaceFile: MARKETPLACE_FILE,
    variables: VARIABLES,
    readMarketplace,
    readPlugin,
    installed: installedPlugins,
  },
} satisfies Importer;
