// `doctor` proves a block by starting a harness's own command with NXTHOOKS_DOCTOR set to a reason.
import { toHook } from "../directory/to_hook.ts";
import type { Machine } from "../system/machine.ts";
import type { Request } from "./outcome.ts";

/** Makes a dry request, in which one rule that blocks every tool call stands in for the hooks. */
export function probeOptions(
  reason: string,
  machine: Machine,
): Pick<Request, "dry" | "chooseHooks"> {
  const entry = { name: "nxthooks-doctor", events: ["before_tool"], block: reason };
  const defaults = { overrides: [], defaultPolicy: "enforce", machine } as const;
  // No [scope] applies to the library tier.
  const rule = toHook({ entry, tier: "library", origin: "" }, defaults);
  return { dry: true, chooseHooks: () => [rule] };
}
