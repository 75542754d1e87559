// What PowerShell and cmd.exe share: their variables, and wildcards that programs expand.
import { folderValue } from "../paths.ts";
import type { Context } from "../reading.ts";
import { isKnown, temporary, unknown, type Value } from "../value.ts";

/** Stands between the items of a list, which travels as one value. */
export const BETWEEN_ITEMS = "\uE002";

/** The question mark in `\\?\C:\` is no wildcard. */
const LONG_PATH = /^[\\/]{2}\?[\\/](UNC[\\/])?/i;

/** Names ignore case, and are stored in lower case. `written` stands for one that is not known. */
export function variable(
  name: string,
  written: string,
  { scope, reading }: Context,
): readonly Value[] {
  const key = name.toLowerCase();
  const own = scope.get(key) ?? scope.get(name.replace(/^env:/i, ""));
  if (own) return own;
  const { home } = reading.place;
  if (/^(home|env:home|env:userprofile)$/.test(key)) return [{ text: home }];
  if (/^(pwd|env:pwd|env:cd)$/.test(key)) return [folderValue(scope.folder)];
  if (/^env:(temp|tmp|tmpdir)$/.test(key)) return [temporary(written)];
  if (key === "null") return [{ text: "nul" }];
  // These are where Windows puts them, unless someone has moved them.
  const usual = new Map([
    ["env:appdata", `${home}/AppData/Roaming`],
    ["env:localappdata", `${home}/AppData/Local`],
    ["env:systemroot", "C:/Windows"],
    ["env:windir", "C:/Windows"],
    ["env:systemdrive", "C:"],
  ]).get(key);
  return [usual ? { text: usual, others: [] } : unknown(written)];
}

/** The program expands wildcards here, so quotes do not turn them off. */
export function asArgument(value: Value): Value {
  if (!isKnown(value) || !/[*?]/.test(value.text.replace(LONG_PATH, ""))) return { ...value };
  const text = value.text.replace(LONG_PATH, (_, share) => share ? "\\\\" : "");
  const pattern = text.replaceAll("\\", "/").replaceAll("[", "\\[");
  return { text, pattern, from: value.from, others: value.others };
}
