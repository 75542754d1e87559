// One event, from the harness's payload to its answer.
import { memoize } from "../core/memoize.ts";
import { callerOf } from "../harnesses/mod.ts";
import type { Machine } from "../system/machine.ts";
import { Caller } from "./caller.ts";
import { decide } from "./decide.ts";
import type { Outcome, Request } from "./outcome.ts";
import { prepare } from "./prepare.ts";
import { record } from "./record.ts";
import { State } from "./state.ts";

/** Answers one event. It always gives a verdict, after a fault of ours too. */
export function dispatch(request: Request, machine: Machine): Promise<Outcome> {
  return dispatchWith(request, new State(machine, { dry: request.dry === true }));
}

/**
 * Gives a function that judges calls as `dispatch` does, and writes nothing. It keeps sessions in
 * memory and reads each folder and each project's hooks once, so it suits many calls in a row.
 */
export function createDecider(machine: Machine): (request: Request) => Promise<Outcome> {
  const state = new State({ ...machine, namesIn: memoize(machine.namesIn) }, { dry: true });
  return (request) => dispatchWith(request, state);
}

async function dispatchWith(request: Request, state: State): Promise<Outcome> {
  const harness = await callerOf(request.harness, request.payload, state.machine);
  const prepared = await prepare(new Caller(request, harness, state.machine), state);
  const outcome = await decide(prepared);
  if (!state.dry) record(prepared, outcome);
  return outcome;
}
