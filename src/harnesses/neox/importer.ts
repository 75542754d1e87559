// Neox has handlers in a settings file, and drop-in scripts in a folder.
import { namesIn } from "../../system/files.ts";
import type { Machine } from "../../system/machine.ts";
import { Settings } from "../../system/settings/mod.ts";
import { asidePath, sourceFor } from "../shared/import_files.ts";
import { type HandlerRules, readHandler, usersHandlersIn } from "../shared/import_handlers.ts";
import type { HookPlace, Importer } from "../shared/importer.ts";
import type { NativeHook } from "../shared/native_hook.ts";
import { NEOX_SCRIPTS } from "./dialect.ts";

const PATHS = [".neox/settings.json", ".neox/hooks"];
const RULES: HandlerRules = {
  keys: [],
  approvesOn: ["permission_request"],
  commandsOf: ({ command }) => ({ command }),
};

async function readSettings(file: string): Promise<NativeHook[]> {
  const settings = await Settings.read(file, "json");
  return usersHandlersIn(settings).map((entry) => {
    const hook = readHandler(file, entry, RULES);
    if (settings.get(["disableAllHooks"]) === true) {
      return { ...hook, stays: "disableAllHooks has switched it off" };
    }
    const neverMatches = entry.group.matcher === "*";
    return neverMatches ? { ...hook, stays: 'its matcher "*" matches nothing in Neox' } : hook;
  });
}

function readScripts(place: HookPlace, machine: Machine): NativeHook[] {
  const names = namesIn(place.path);
  return Object.entries(NEOX_SCRIPTS).flatMap(([stem, event]) => {
    const scripts = names.filter((name) => name.replace(/\.(sh|py|js)$/, "") === stem);
    const stays = scripts.length > 1 ? `Neox runs only one of ${scripts.join(", ")}` : undefined;
    return scripts.map((name) => {
      const aside = asidePath(name, place);
      const keys = { events: [event], source: sourceFor(aside, place, machine) };
      return { file: `${place.path}/${name}`, event: stem, runs: name, keys, aside, stays };
    });
  });
}

export default {
  userPaths: ({ machine }) => PATHS.map((path) => `${machine.home}/${path}`),
  projectPaths: PATHS,
  read: (place, { machine }) =>
    place.path.endsWith(".json") ? readSettings(place.path) : readScripts(place, machine),
} satisfies Importer;
