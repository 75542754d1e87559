import { type JsonObject, lookUp } from "../core/json.ts";
import type { Machine } from "../system/machine.ts";
import { GUESTS } from "./guests.ts";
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
  "grok": () => import("./grok/mod.ts"),
  "kimi": () => import("./kimi/mod.ts"),
  "vibe": () => import("./vibe.ts"),
  "vscode": () => import("./vscode.ts"),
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

/** The harness that sent a payload through the wiring of harness `id`, which may be a guest. */
export async function callerOf(
  id: string,
  payload: JsonObject,
  machine: Machine,
): Promise<Harness | undefined> {
  const guest = GUESTS.find(({ hosts, sent }) => hosts.includes(id) && sent(payload, machine, id));
  if (!guest) return loadHarness(id);
  const earlierHosts = guest.hosts.slice(0, guest.hosts.indexOf(id));
  const [harness, ...hosts] = await Promise.all([guest.id, ...earlierHosts].map(loadHarness));
  return (await import("./shared/guest.ts")).asGuest(harness!, hosts as Harness[]);
}
