import type { Declaration, Run } from "./builtin.ts";

interface Builtin {
  declaration(): Promise<{ default: Declaration }>;
  code(): Promise<{ run: Run<never> }>;
}

/** Keyed by the built-in's table in config.toml. Each loads only when it is selected. */
export const BUILTINS: Readonly<Record<string, Builtin>> = {
  secrets: {
    declaration: () => import("./secrets/declaration.ts"),
    code: () => import("./secrets/mod.ts"),
  },
  safety: {
    declaration: () => import("./safety/declaration.ts"),
    code: () => import("./safety/mod.ts"),
  },
  self_guard: {
    declaration: () => import("./self_guard/declaration.ts"),
    code: () => import("./self_guard/mod.ts"),
  },
  snapshots: {
    declaration: () => import("./snapshots/declaration.ts"),
    code: () => import("./snapshots/mod.ts"),
  },
  lint: { declaration: () => import("./lint/declaration.ts"), code: () => import("./lint/mod.ts") },
};
