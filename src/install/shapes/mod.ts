// Some harnesses drop a whole file, our entries too, over one mistake of the user's elsewhere in it.
import type * as z from "zod/mini";
import { lookUp } from "../../core/json.ts";
import type { Settings } from "../settings/mod.ts";
import { claudeCodeSettings } from "./claude_code.ts";
import { codexHooks } from "./codex.ts";

const SHAPES: Readonly<Record<string, z.ZodMiniType>> = {
  "claude-code": claudeCodeSettings,
  "codex": codexHooks,
};

/** One line for each such mistake. Values are left out, since they may be keys. */
export function fatalMistakes(harness: string, { file, value }: Settings): string[] {
  const issues = lookUp(SHAPES, harness)?.safeParse(value).error?.issues ?? [];
  return issues.map((issue) =>
    `no hook in ${file} runs, because ${issue.path.join(".")} ${complaint(issue)}`
  );
}

function complaint(issue: z.core.$ZodIssue): string {
  if (issue.code === "invalid_type") return `should be of type ${issue.expected}`;
  if (issue.code === "invalid_value") return `should be one of ${issue.values.join(", ")}`;
  return issue.code === "too_small" ? "is too small" : "is missing or unknown";
}
