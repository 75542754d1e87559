import * as z from "zod/mini";
import type { Declaration } from "../builtin.ts";
import { LINTERS } from "./linters.ts";

const settings = z.strictObject({
  /** Linters that never run. */
  off: z._default(z.array(z.enum(LINTERS.map(({ name }) => name))), []),
  /** Codes that are never reported. */
  ignore: z._default(z.array(z.string()), []),
  /** Whether a linter may come from a PATH entry inside the project, such as `.venv/bin`. */
  project_programs: z._default(z.boolean(), false),
});

export type Settings = z.output<typeof settings>;

export default {
  hooks: () => [{
    name: "nxtlint",
    description: "Tells the model of the problems that its change brought into a file",
    // A shell command can write a file and then fail.
    events: ["before_tool", "after_tool", "after_tool_failure", "stop"],
    policy: "advise",
    // A formatter runs first, so that no file is linted while it is being rewritten.
    order: 1000,
    timeout_ms: 15_000,
  }],
  settings,
} satisfies Declaration<Settings>;
