import { type JsonObject, lookUp } from "../core/json.ts";
import type { Machine } from "../system/machine.ts";
import type { Harness } from "./harness.ts";
import { PLUGIN_HARNESSES } from "./plugins.ts";

// Loaded one at a time, so that a dispatch pays for its own harness only.
const REGISTRY: typeof PLUGIN_HARNESSES = {
  "claude-code": () => import("./claude_code/mod.ts"),
  "codex": () => import("./codex/mod.ts"),
  "gemini": () => import("./gemini.ts"),
  "copilot": () => import("./copilot.ts"),
  "qwen": () => import("./qwen.ts"),
  "droid": () => import("./droid.ts"),
  "cursor": () => import("./cursor/mod.ts"),
  "antigravity": () => import("./antigravity.ts"),
  "neox": () => import("./neox/mod.ts"),
  "muse": () => import("./muse.ts"),
  "pool": () => import("./pool.ts"),
  "nova": () => import("./nova/mod.ts"),
  ...PLUGIN_HARNESSES,
};

export const HARNESS_IDS: readonly string[] = Object.keys(REGISTRY);

export async function loadHarness(id: string): Promise<Harness | undefined> {
  return (await lookUp(REGISTRY, id)?.())?.default;
}

export function allHarnesses(): Promise<Harness[]> {
  return Promise.all(Object.values(REGISTRY).map(async (load) => (await load()).default));
}

/** The harness that sent a payload through the wiring of harness `id`. Cursor and Copilot run Claude Code's too. */
export async function callerOf(
  id: string,
  payload: JsonObject,
  machine: Machine,
): Promise<Harness | undefined> {
  const borrower = id === "claude-code" && borrowerOf(payload, machine);
  const harness = await loadHarness(borrower || id);
  return borrower && harness
    ? (await import("./shared/via_claude_settings.ts")).unlessWired(harness)
    : harness;
}

function borrowerOf(payload: JsonObject, machine: Machine): string | undefined {
  if ("cursor_version" in payload) return "cursor";
  // Claude Code sends no timestamp. The variable alone would also reach a Claude Code that a Copilot hook started.
  return "timestamp" in payload && machine.env("COPILOT_PROJECT_DIR") ? "copilot" : undefined;
}
