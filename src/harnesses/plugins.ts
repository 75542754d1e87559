import type { Harness } from "./harness.ts";

/** Harnesses that load a plugin, which keeps one `nxthooks serve` child. */
export const PLUGIN_HARNESSES: Readonly<Record<string, () => Promise<{ default: Harness }>>> = {
  opencode: () => import("./opencode.ts"),
  kilo: () => import("./kilo.ts"),
  cline: () => import("./cline/mod.ts"),
  pi: () => import("./pi.ts"),
  hermes: () => import("./hermes/mod.ts"),
  agentix: () => import("./agentix.ts"),
};
