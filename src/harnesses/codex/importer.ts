// Codex has handlers in hooks.json and in config.toml, and runs only those that it trusts.
import { type JsonObject, objectOf } from "../../core/json.ts";
import { dirname } from "../../core/paths.ts";
import { attempt } from "../../system/files.ts";
import { readToml, Settings } from "../../system/settings/mod.ts";
import { type HandlerRules, readHandler, usersHandlersIn } from "../shared/import_handlers.ts";
import type { Importer, TrustLocation } from "../shared/importer.ts";
import { type HarnessHome, type NativeHook, settingsFileOf } from "../shared/native_hook.ts";
import { CodexTrust } from "./trust.ts";

const RULES: HandlerRules = {
  keys: ["async", "onFailure", "args", "if", "commandWindows", "additionalContextLimit"],
  approvesOn: ["permission_request"],
  commandsOf({ command, commandWindows }): JsonObject {
    // Codex uses the account's own shell, which on Windows is PowerShell.
    if (Deno.build.os === "windows") return { command_windows: commandWindows ?? command };
    return { command, command_windows: commandWindows };
  },
};

function configFileOf(home: HarnessHome): string {
  return `${dirname(settingsFileOf(home))}/config.toml`;
}

function openTrust(
  file: string,
  home: HarnessHome,
  known: Partial<TrustLocation> = {},
): CodexTrust {
  return CodexTrust.asRecorded(known.config ?? configFileOf(home), file, known);
}

async function readHooksFile(file: string, home: HarnessHome): Promise<NativeHook[]> {
  const trust = openTrust(file, home);
  const entries = usersHandlersIn(await Settings.read(file, "json"));
  return await Promise.all(entries.map(async (entry) => {
    const hook = readHandler(file, entry, RULES);
    return { ...hook, stays: hook.stays ?? await trust.whySkipped(entry) };
  }));
}

function readConfig(file: string): NativeHook[] {
  const stays = "only hooks.json is read. Move it there, and trust it in Codex";
  return Object.keys(objectOf(attempt(() => readToml(file).hooks)))
    .filter((key) => key !== "state")
    .map((event) => ({ file, event, stays, runs: "", keys: {} }));
}

export default {
  userPaths: (home) => [settingsFileOf(home), configFileOf(home)],
  projectPaths: [".codex/hooks.json", ".codex/config.toml"],
  read: ({ path }, home) => path.endsWith(".toml") ? readConfig(path) : readHooksFile(path, home),
  openTrust,
} satisfies Importer;
