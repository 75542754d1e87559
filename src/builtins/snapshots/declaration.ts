import * as z from "zod/mini";
import { SNAPSHOT_HOOK, type SnapshotSettings } from "../../workspace/changes/settings.ts";
import type { Declaration } from "../builtin.ts";

function positive(fallback: number, description: string): z.ZodMiniDefault<z.ZodMiniNumber> {
  return z._default(z.number().check(z.positive()), fallback).check(z.describe(description));
}

const settings = z.strictObject({
  wait_ms: positive(5000, "How long a call may wait for the project to be stored"),
  max_file_mb: positive(20, "Larger files are left out"),
  max_files: positive(250_000, "Past this many files, the largest untracked folders are left out"),
  max_store_mb: positive(2000, "The size of each project's store; the oldest snapshots go first"),
  keep_days: positive(14, "How long a snapshot is kept"),
  exclude: z._default(z.array(z.string()), ["node_modules/", ".venv/", "__pycache__/"])
    .check(z.describe("Ignore rules in git's syntax, weaker than the project's own")),
});

export type Settings = SnapshotSettings;

export default {
  hooks: () => [{
    name: SNAPSHOT_HOOK,
    description: "Stores the project before each call that can change files, for `nxthooks undo`",
    events: [
      "session_start",
      "prompt_submit",
      "before_tool",
      "permission_request",
      "after_tool",
      "after_tool_failure",
      "stop",
    ],
    policy: "advise",
    timeout_ms: 60_000,
  }],
  settings,
} satisfies Declaration<Settings>;
