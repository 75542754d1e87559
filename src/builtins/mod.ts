import type { Declaration, Run } from "./builtin.ts";
import * as lint from "./lint/mod.ts";
import * as safety from "./safety/mod.ts";
import * as secrets from "./secrets/mod.ts";
import * as snapshots from "./snapshots/mod.ts";

interface Code {
  readonly run: Run<never>;
}

interface Builtin {
  declaration(): Promise<{ default: Declaration }>;
  code(): Code | Promise<Code>;
}

/**
 * Keyed by the built-in's table in config.toml. Those that see every call start with a quick test
 * that is always loaded, and load the rest when it says so.
 */
export const BUILTINS: Readonly<Record<string, Builtin>> = {
  secrets: {
    declaration: () => import("./secrets/declaration.ts"),
    code: () => secrets,
  },
  safety: {
    declaration: () => import("./safety/declaration.ts"),
    code: () => safety,
  },
  self_guard: {
    declaration: () => import("./self_guard/declaration.ts"),
    code: () => import("./self_guard/mod.ts"),
  },
  snapshots: {
    declaration: () => import("./snapshots/declaration.ts"),
    code: () => snapshots,
  },
  lint: { declaration: () => import("./lint/declaration.ts"), code: () => lint },
};
