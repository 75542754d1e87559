// Hides credentials in a diff. A hunk may start inside a key, so whole files are judged too.
import { basename } from "../../core/paths.ts";

const HIDDEN = "****";
const ENV_FILE = /^\.env(\.(?!example$|sample$|template$).+)?$|\.env$/;
const ASSIGNMENT = /^([-+ ]\s*(?:export\s+)?[\w.]+\s*=\s*)\S.*/;

export function maskPatch(
  patch: string,
  { key, texts, mask }: { key: string; texts: string[]; mask: (text: string) => string },
): string {
  const secretLines = new Set(texts.flatMap((text) => {
    const surviving = new Set(mask(text).split("\n"));
    return text.split("\n").filter((line) => line.trim() !== "" && !surviving.has(line));
  }));
  const isEnvFile = ENV_FILE.test(basename(key));
  return mask(patch).split("\n").map((line) => {
    if (secretLines.has(line.slice(1))) return `${line[0]}${HIDDEN}`;
    return isEnvFile ? line.replace(ASSIGNMENT, `$1${HIDDEN}`) : line;
  }).join("\n");
}
