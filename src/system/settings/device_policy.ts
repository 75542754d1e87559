// Settings that device management puts on a Mac or on Windows. The system's own tools read them.
import { isObject, type JsonObject, parseJson } from "../../core/json.ts";
import { basename } from "../../core/paths.ts";
import { stat, toText } from "../files.ts";
import { fixedPath, type Machine } from "../machine.ts";
import { runProcess } from "../process.ts";
import { which } from "../which.ts";

const MAX_WAIT_MS = 20_000;

/** The property lists that may hold an application's managed preferences, the user's first. */
export function managedPreferenceFiles(domain: string, machine: Machine): string[] {
  if (machine.os !== "darwin") return [];
  const folder = fixedPath("/Library/Managed Preferences", machine);
  const user = machine.env("USER") || basename(machine.home);
  return [`${folder}/${user}/${domain}.plist`, `${folder}/${domain}.plist`];
}

/** A missing file reads as an empty one. */
export async function readPropertyList(file: string, machine: Machine): Promise<JsonObject> {
  if (!stat(file)) return {};
  const plutil = which("plutil", machine) ?? "/usr/bin/plutil";
  const command = [plutil, "-convert", "json", "-o", "-", file];
  const { code, stdout } = await runProcess(command, { timeoutMs: MAX_WAIT_MS });
  const value = parseJson(toText(stdout));
  if (code !== 0 || !isObject(value)) throw new Error("plutil cannot convert it to JSON");
  return value;
}

/** The JSON object in a text value of the registry. A missing value reads as an empty object. */
export async function readRegistryJson(
  { key, name }: { key: string; name: string },
  machine: Machine,
): Promise<JsonObject> {
  const reg = which("reg", machine) ?? `${machine.pathFrom("SystemRoot")}/System32/reg.exe`;
  const { code, stdout, timedOut } = await runProcess([reg, "query", key, "/v", name], {
    timeoutMs: MAX_WAIT_MS,
  });
  if (timedOut) throw new Error("reg did not answer");
  if (code !== 0) return {};
  const [, data] = /\sREG_(?:EXPAND_)?SZ\s+([^]*)/.exec(toText(stdout)) ?? [];
  const value = parseJson(data);
  if (!isObject(value)) throw new Error(`its value ${name} is not a JSON object`);
  return value;
}
