// Some harnesses drop a whole settings file, our entries too, over one mistake elsewhere in it.
import * as z from "zod/mini";
import type { Settings } from "../../system/settings/mod.ts";

export interface Mistake {
  /** It names the file and the key, but no value, since that may be a credential. */
  readonly message: string;
  readonly fix?: string;
  /** True where a later release of the harness may accept the setting. `verify` then only warns. */
  readonly doubtful?: boolean;
}

/** Finds what makes the harness ignore a settings file that holds our entries. */
export type SettingsValidator = (settings: Settings) => Mistake[];

/** An object in which these keys, where they appear, have these shapes. */
export function table(keys: Record<string, z.ZodMiniType>): z.ZodMiniType {
  return z.partial(z.looseObject(keys));
}

/** One mistake for each place where the settings do not have the shape. */
export function mistakesIn(
  { file, value }: Settings,
  shape: z.ZodMiniType,
  { doubtful = false } = {},
): Mistake[] {
  const effect = doubtful ? `${file} may be ignored, hooks included` : `no hook in ${file} runs`;
  return (shape.safeParse(value).error?.issues ?? []).map((issue) => ({
    message: `${effect}, because ${issue.path.join(".")} ${complaint(issue)}`,
    fix: doubtful ? "change that setting, unless your release accepts it" : undefined,
    doubtful,
  }));
}

function complaint(issue: z.core.$ZodIssue): string {
  if (issue.code === "invalid_type") return `should be of type ${issue.expected}`;
  if (issue.code === "invalid_value") return `should be one of ${issue.values.join(", ")}`;
  if (issue.code === "unrecognized_keys") return `has the unknown key ${issue.keys.join(", ")}`;
  if (issue.code === "too_big") return "is too large";
  return issue.code === "too_small" ? "is too small" : "is missing or unknown";
}
