// Some harnesses drop a whole settings file, our entries too, over one mistake elsewhere in it.
import * as z from "zod/mini";
import type { Settings } from "../../system/settings/mod.ts";

export interface Mistake {
  /** It names the file and the key, but no value, since that may be a credential. */
  readonly message: string;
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
export function mistakesIn({ file, value }: Settings, shape: z.ZodMiniType): Mistake[] {
  const issues = shape.safeParse(value).error?.issues ?? [];
  return issues.map((issue) => ({
    message: `no hook in ${file} runs, because ${issue.path.join(".")} ${complaint(issue)}`,
  }));
}

function complaint(issue: z.core.$ZodIssue): string {
  if (issue.code === "invalid_type") return `should be of type ${issue.expected}`;
  if (issue.code === "invalid_value") return `should be one of ${issue.values.join(", ")}`;
  return issue.code === "too_small" ? "is too small" : "is missing or unknown";
}
