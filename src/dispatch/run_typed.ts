// Runs a typed hook in a process of its own, which a resident dispatcher keeps for the next event.
import { buildEnvelope } from "../core/envelope.ts";
import type { Action } from "../core/hook.ts";
import { dirname } from "../core/paths.ts";
import { KeyCollision, typedInput } from "../core/typed/input.ts";
import { readResult } from "../core/typed/result.ts";
import type { Answer } from "../core/verdict.ts";
import { attempt, makePrivateDirectory } from "../system/files.ts";
import { HookHost, type HostRequest, sendDetached } from "../system/hook_host.ts";
import type { Job, RunContext, Timeout } from "./run_hook.ts";
import { startingFolder, variablesFor } from "./hook_environment.ts";

type Typed = Extract<Action, { kind: "typed" }>;

/** One process for each source at most, the longest unused first. */
const idle = new Map<string, HookHost>();
const MAX_IDLE = 16;

export async function runTyped(
  action: Typed,
  job: Job,
  context: RunContext & Timeout,
): Promise<Answer> {
  let request: HostRequest;
  try {
    request = requestFor(action, job, context);
  } catch (error) {
    if (!(error instanceof KeyCollision)) throw error;
    return {
      failure: { cause: "two keys of the tool's input are the same in camelCase", hitLimit: true },
    };
  }
  if (job.hook.async) return await sendDetached(action.module, request).then(() => ({}));

  const host = take(action);
  const reply = await host.ask(request, context.timeoutMs);
  if (!("value" in reply)) return { failure: "timedOut" in reply ? context.timedOut : reply };
  keep(action, host);
  return readResult(reply.value, job.call.event, job.use?.input);
}

function requestFor({ path }: Typed, job: Job, context: RunContext): HostRequest {
  const folder = encodeURIComponent(job.hook.name).replace(/^\.|\*/g, "_");
  const pluginData = `${context.machine.folder("state")}/hook-data/${folder}`;
  attempt(() => makePrivateDirectory(pluginData));
  return {
    cwd: startingFolder(job.folder, context),
    env: variablesFor(job, context),
    input: typedInput(buildEnvelope(job.call, context, job.use)),
    context: { platform: context.harness, pluginRoot: dirname(path), pluginData },
  };
}

function take({ path, module }: Typed): HookHost {
  const host = idle.get(path);
  idle.delete(path);
  if (host?.alive && host.module === module) return host;
  host?.close();
  return new HookHost(module);
}

function keep({ path }: Typed, host: HookHost): void {
  if (idle.has(path)) return host.close();
  idle.set(path, host);
  if (idle.size <= MAX_IDLE) return;
  const [oldest, unused] = idle.entries().next().value!;
  idle.delete(oldest);
  unused.close();
}
