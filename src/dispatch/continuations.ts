// How many times in a row stop hooks may make the agent go on.
import type { Chain } from "../core/chain.ts";
import { isStop } from "../core/events.ts";
import { loadDialect } from "../harnesses/load_dialect.ts";
import type { Prepared } from "./prepare.ts";

const MAX_CONTINUATIONS = 5;

/** A hook that was written for one harness loops as often as it did there. */
export async function continuationLimit(chain: Chain, prepared: Prepared): Promise<number> {
  const { caller, call } = prepared;
  if (!isStop(call.event)) return MAX_CONTINUATIONS;
  const blocking = [...chain.answers].filter(([, { decision }]) => decision === "block");
  const limits = await Array.fromAsync(blocking, async ([{ dialect }]) => {
    if (!dialect) return MAX_CONTINUATIONS;
    // The harness applies its own limit to us, as it did to the hook.
    if (dialect === caller.id) return Infinity;
    return (await loadDialect(dialect))?.maxContinuations?.(caller.machine.env) ??
      MAX_CONTINUATIONS;
  });
  return limits.length > 0 ? Math.max(...limits) : MAX_CONTINUATIONS;
}
