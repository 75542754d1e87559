// Refuses a call that needs the user's approval, and remembers it for `nxthooks allow`.
import type { Call, ToolUse } from "../core/call.ts";
import { CANNOT_ASK } from "../core/fit.ts";
import { textOf } from "../core/json.ts";
import type { Answer } from "../core/verdict.ts";
import { maskerFor } from "../secrets/mask.ts";
import { sha256 } from "../system/hash.ts";
import type { Prepared } from "./prepare.ts";
import { putRefusal, refusalsFile, takePermit } from "./refusals.ts";
import { retryKeys } from "./retry_inputs.ts";

const MAX_KEPT_LENGTH = 10_000;

const HOW_TO_ALLOW = "This needs the user's approval, which cannot be asked for here. " +
  "If there is no safer way, ask the user to run `nxthooks allow` in their own terminal, " +
  "and then repeat exactly this call.";

export async function refuseUnlessAllowed(ask: Answer, prepared: Prepared): Promise<Answer> {
  const { call, caller, project, state } = prepared;
  const refuse = (advice: string): Answer => ({
    ...ask,
    decision: "block",
    reason: `${ask.reason}\n\n${advice}`,
  });
  if (state.dry) return refuse(HOW_TO_ALLOW);

  const key = await keyOf(call, project);
  const mask = await maskerFor(state.machine);
  const refusal = {
    key,
    project,
    cwd: call.tool?.uses[0]?.shell?.cwd ?? call.cwd,
    harness: caller.id,
    call: shortened(mask(call.tool?.uses.map(describeUse).join("\n") ?? "(a prompt)")),
    reason: shortened(mask(ask.reason ?? "")),
    at: Date.now(),
  };
  const { result: allowed, stored } = state.update(refusalsFile(state.machine), (store) => {
    if (takePermit(store, key)) return true;
    putRefusal(store, refusal);
    return false;
  });
  // A permit that cannot be struck off would hold for more than one call.
  if (!stored) return refuse(CANNOT_ASK);
  return allowed ? { ...ask, decision: undefined, reason: "" } : refuse(HOW_TO_ALLOW);
}

async function keyOf({ tool, prompt, cwd }: Call, project: string): Promise<string> {
  const folders = tool?.uses.map(({ shell }) => shell?.cwd);
  const content = tool ? await retryKeys(tool) : prompt;
  return await sha256(JSON.stringify([project, cwd, folders, content]));
}

/** A call as the user is shown it. What a file tool would write is left out. */
function describeUse({ name, input, files }: ToolUse): string {
  if (name === "Bash") return textOf(input.command);
  if (files.length === 0) return `${name} ${JSON.stringify(input)}`;
  return files.map(({ action, path }) => `${action} ${path}`).join("\n");
}

function shortened(text: string): string {
  const more = text.length - MAX_KEPT_LENGTH;
  if (more <= 0) return text;
  return `${text.slice(0, MAX_KEPT_LENGTH)}\n(and ${more} more characters, which are not shown)`;
}
