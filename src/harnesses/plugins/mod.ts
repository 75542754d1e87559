import type { Harness } from "../harness.ts";

/** Harnesses that load a plugin, which keeps one `nxthooks serve` child. */
export const PLUGIN_HARNESSES: Readonly<Record<string, () => Promise<{ default: Harness }>>> = {};
