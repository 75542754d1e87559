import * as z from "zod/mini";
import { SNAPSHOT_HOOK, type SnapshotSettings } from "../../workspace/changes/settings.ts";
import type { Declaration } from "../builtin.ts";

const positive = (fallback: number) => z._default(z.number().check(z.positive()), fallback);

const settings = z.strictObject({
  wait_ms: positive(5000),
  max_file_mb: positive(20),
  max_files: positive(250_000),
  max_store_mb: positive(2000),
  keep_days: positive(14),
  exclude: z._default(z.array(z.string()), ["node_modules/", ".venv/", "__pycache__/"]),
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
