// The first half of a dispatch: decode the payload, analyse the call and load the hooks.
import type { Ability } from "../core/abilities.ts";
import type { Call } from "../core/call.ts";
import { messageOf } from "../core/json.ts";
import { type Directory, EMPTY_DIRECTORY } from "../directory/directory.ts";
import { analyse, type AnalysisContext } from "./analyse.ts";
import type { Caller } from "./caller.ts";
import { enabledForEvent, type EnabledHooks } from "./enabled_hooks.ts";
import { type Fault, faultOf } from "./fault.ts";
import { type OtherProject, otherProjectsOf } from "./other_projects.ts";
import { Session } from "./session.ts";
import type { State } from "./state.ts";

/** Everything that is known before a hook is selected. */
export interface Prepared extends AnalysisContext {
  /** The call as the harness sent it. */
  readonly decoded: Call;
  /** The call with its facts. */
  readonly call: Call;
  /** What the harness obeys on this call. */
  readonly can: readonly Ability[];
  readonly otherProjects: readonly OtherProject[];
  readonly enabled: EnabledHooks;
  /** A repeat or a false alarm, which gets silence. */
  readonly ignored: boolean;
  /** The first step that failed. Later ones still ran, to learn which guards missed the call. */
  readonly fault?: Fault;
}

export async function prepare(caller: Caller, state: State): Promise<Prepared> {
  const decoded = await decode(caller);
  const session = new Session(caller.id, decoded.call, state);
  const ignored = decoded.call.ignore === true || session.isRepeat(decoded.call);
  const { project } = session;
  const loaded = ignored ? { directory: EMPTY_DIRECTORY } : await load(project, state);
  const context = { caller, state, session, project, directory: loaded.directory };
  const analysed = ignored || decoded.fault ? decoded : await tryToAnalyse(decoded.call, context);
  const { call } = analysed;
  const otherProjects = ignored ? [] : await otherProjectsOf(call, context);
  return {
    ...context,
    decoded: decoded.call,
    call,
    can: caller.abilities(call),
    otherProjects,
    enabled: enabledForEvent(call, otherProjects, context),
    ignored,
    fault: analysed.fault ?? loaded.fault,
  };
}

/** A payload that cannot be read goes on as a bare event. */
async function decode(caller: Caller): Promise<{ call: Call; fault?: Fault }> {
  try {
    const call = await caller.decode();
    if (call.incomplete === undefined) return { call };
    return { call, fault: { message: call.incomplete, causedByInput: true } };
  } catch (error) {
    const call = { event: caller.request.event, raw: {}, cwd: "", sessionId: "", fields: {} };
    return { call, fault: { message: messageOf(error), causedByInput: true } };
  }
}

async function load(
  project: string,
  state: State,
): Promise<{ directory: Directory; fault?: Fault }> {
  try {
    return { directory: await state.directoryOf(project) };
  } catch (error) {
    return { directory: EMPTY_DIRECTORY, fault: faultOf(error) };
  }
}

async function tryToAnalyse(
  call: Call,
  context: AnalysisContext,
): Promise<{ call: Call; fault?: Fault }> {
  try {
    return { call: await analyse(call, context) };
  } catch (error) {
    return { call, fault: faultOf(error) };
  }
}
