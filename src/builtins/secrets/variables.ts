// Credentials that a program got through a variable, and printed under no name: in a log line, a
// stack trace, or `print(os.environ["API_KEY"])`.
import type { Finding } from "../../secrets/detect/finding.ts";
import { namesOnlyCredential } from "../../secrets/detect/names.ts";
import { findExposed, findValues } from "../../secrets/detect/scanner.ts";
import { usersEnvironment } from "../../system/self.ts";
import { currentText, MAX_SETTINGS_BYTES } from "./current_text.ts";

const ENV_FILES = [".env", ".env.local"];
const ENV_LINE = /^[ \t]*(?:export )?(?<name>\w+) ?= ?["']?(?<value>[^\s"']+)/gm;
/** A shorter value may stand in an output by chance. */
const MIN_VALUE_LENGTH = 12;
/** Each costs one pass over the output. */
const MAX_VARIABLES = 100;

/** Where an output has a credential of the harness's environment, or of a folder's `.env`. */
export function findVariableValues(text: string, folders: readonly string[]): Finding[] {
  const variables = [...Object.entries(usersEnvironment()), ...folders.flatMap(variablesIn)];
  const shown = variables
    .filter(([name, value]) => value.length >= MIN_VALUE_LENGTH && namesOnlyCredential(name))
    .slice(0, MAX_VARIABLES)
    .filter(([, value]) => text.includes(value));
  return findValues(text, shown.flatMap(credentialIn));
}

function variablesIn(folder: string): [name: string, value: string][] {
  return ENV_FILES.map((file) => currentText(`${folder}/${file}`, MAX_SETTINGS_BYTES))
    .flatMap((text) => [...text.matchAll(ENV_LINE)])
    .map(({ groups }) => [groups!.name!, groups!.value!]);
}

function credentialIn([name, value]: [string, string]): [value: string, kind: string][] {
  const finding = findExposed(`${name}=${value}`).find(({ doubt }) => !doubt);
  return finding ? [[value, finding.kind]] : [];
}
