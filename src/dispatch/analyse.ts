// The one place where facts are added to a call. Rules, scripts and built-ins all read the result.
import type { Call, ChangedFile } from "../core/call.ts";
import { isStop } from "../core/events.ts";
import { type JsonObject, objectOf, textOf } from "../core/json.ts";
import { resolvePath } from "../core/paths.ts";
import { whyOff } from "../core/select.ts";
import type { Directory } from "../directory/directory.ts";
import { analyseCall } from "../shell/analyse.ts";
import { refusal } from "../shell/limits.ts";
import { attempt, readText, stat } from "../system/files.ts";
import type { Caller } from "./caller.ts";
import { addChanges } from "./changes.ts";
import { coversRepository } from "./enabled_hooks.ts";
import type { Session } from "./session.ts";
import type { State } from "./state.ts";

const MAX_PATCH_MIB = 64;

export interface AnalysisContext {
  readonly caller: Caller;
  readonly state: State;
  readonly session: Session;
  /** The git work tree around the session's first directory, else that directory. */
  readonly project: string;
  /** The hooks and settings in force in that project. */
  readonly directory: Directory;
}

/** A step gives the call with more facts. It loads its code only for a call that needs it. */
type Step = (call: Call, context: AnalysisContext) => Call | Promise<Call>;

const STEPS: readonly Step[] = [
  addShellFacts,
  addMadeUpChanges,
  addRepositories,
  addChanges,
  addStopFlag,
];

export async function analyse(decoded: Call, context: AnalysisContext): Promise<Call> {
  let call = decoded;
  for (const step of STEPS) call = await step(call, context);
  return call;
}

/** The call with another input. It has the facts of that input. */
export async function withInput(
  call: Call,
  input: JsonObject,
  context: AnalysisContext,
): Promise<Call> {
  const changed = { ...call, tool: call.tool?.withInput(input) };
  return addRepositories(await addShellFacts(changed, context), context);
}

async function addShellFacts(call: Call, context: AnalysisContext): Promise<Call> {
  if (!call.tool || !hasReader(call, context)) return call;
  const place = { ...context.state.machine, cwd: call.cwd, readPatch };
  return { ...call, tool: await analyseCall(call.tool, place) };
}

function readPatch(path: string): string | undefined {
  const info = attempt(() => stat(path));
  if (!info?.isFile) return undefined;
  if (info.size <= MAX_PATCH_MIB * 2 ** 20) return attempt(() => readText(path));
  throw refusal(`${MAX_PATCH_MIB} MiB of patch`);
}

/** Whether a hook, here or in another trusted project, may read the facts. `try` always does. */
function hasReader({ event }: Call, { state, project, directory }: AnalysisContext): boolean {
  return state.dry || directory.trustedRoots.some((root) => root !== project) ||
    directory.hooks.some((hook) => hook.events.includes(event) && !whyOff(hook, Date.now()));
}

/** A made-up call changes nothing, so `try` and `test` take the paths from the payload. */
function addMadeUpChanges(call: Call, { state, caller }: AnalysisContext): Call {
  const { changed: given } = caller.request.payload;
  if (!state.dry || !Array.isArray(given)) return call;
  const place = { ...state.machine, cwd: call.cwd };
  const changed = given.map((each): ChangedFile => {
    const { path, action } = objectOf(each);
    return {
      path: resolvePath(textOf(each, path), place),
      action: action === "write" || action === "delete" ? action : "edit",
    };
  });
  return { ...call, changed };
}

function addRepositories(call: Call, context: AnalysisContext): Call {
  const repositories = context.state.repositories.of(call, context.project);
  const outOfScope = repositories.filter((tree) => !coversRepository(tree, context));
  return { ...call, repositories, outOfScope };
}

/** Hooks learn that a stop follows a forced continuation, also where the harness does not say. */
function addStopFlag(call: Call, { session }: AnalysisContext): Call {
  if (!isStop(call.event)) return call;
  return { ...call, fields: { stop_hook_active: Boolean(session.agent.stops), ...call.fields } };
}
