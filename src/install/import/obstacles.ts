// The reasons for which a hook would not behave as before once it is moved, and so stays.
import type { EventName } from "../../core/events.ts";
import { messageOf } from "../../core/json.ts";
import { whyOff } from "../../core/select.ts";
import { isInScope } from "../../directory/directory.ts";
import { parseEntry } from "../../directory/manifest.ts";
import { describeUnpinned } from "../../directory/project/pinning.ts";
import { previewHook } from "../../directory/project/preview.ts";
import { filesNamedBy } from "../../directory/project/scripts.ts";
import { projectState } from "../../directory/project/trust.ts";
import { Reader } from "../../directory/reader.ts";
import type { HookKeys } from "../../directory/schema.ts";
import type { Complaint } from "../../directory/validate.ts";
import { type Harness, supportFor } from "../../harnesses/harness.ts";
import type { FoundHook, Importer } from "../../harnesses/shared/importer.ts";
import { attempt } from "../../system/files.ts";
import type { Machine } from "../../system/machine.ts";
import { readStart } from "../../system/read_start.ts";
import { checkHarness } from "../check_harness.ts";
import { isGap } from "../finding.ts";
import type { Installation } from "../installation.ts";
import { currentRuntime } from "../runtime.ts";
import { localHarnessOf } from "../local_harness.ts";

/** Nobody waits for an async hook here, while a harness may deliver these later. */
const ASYNC_ANSWER_KEYS = ["additionalContext", "systemMessage"];
const MAX_READ_BYTES = 1024 * 1024;
const CALLS_US = /\bnxthooks"? dispatch|nxt\/hooks\/bin\//;

export function whyUnfit({ keys, runs }: FoundHook, harness: Harness): string | undefined {
  if (CALLS_US.test(runs)) return "it calls nxthooks";
  const complaints: Complaint[] = [];
  const entry = parseEntry({ ...keys, name: "it", dialect: harness.id }, complaints);
  if (!entry) return complaints[0]?.message.replace('hook "it": ', "");
  const events = [entry.events ?? []].flat() as EventName[];
  for (const event of events) {
    const support = supportFor(harness, event);
    if (!support) return `${harness.title} does not call nxthooks on ${event}`;
    const seconds = support.timeoutSeconds ?? harness.timeoutSeconds;
    if ((entry.timeout_ms ?? 0) > seconds * 1000) {
      return `its timeout is longer than the ${seconds} seconds that nxthooks has there`;
    }
  }
}

export function whyOutOfScope(
  project: string | undefined,
  { directory: { config } }: Installation,
): string | undefined {
  const isNarrowed = project
    ? !isInScope(project, config)
    : config.include.length + config.exclude.length > 0;
  return isNarrowed ? "your [scope] would switch it off in places where it runs now" : undefined;
}

/** Moving a hook to where it does not run would turn a guard off. */
export async function whyUnguarded(
  harness: Harness,
  installation: Installation,
): Promise<string | undefined> {
  const switchable = installation.directory.hooks.filter(({ tier }) => tier !== "library");
  if (switchable.every((hook) => whyOff(hook, Date.now()))) {
    return "every hook in nxthooks is switched off";
  }
  const report = await checkHarness(localHarnessOf(harness, installation), installation);
  // The harness is not on this machine, so its hooks run nowhere now.
  if (!report) return undefined;
  const gap = report.findings.find(isGap);
  if (gap) return `nxthooks does not run in ${harness.title} (${gap.message}): ${gap.fix}`;
  if (!currentRuntime(installation.root)) return "the runtime is missing: run `nxthooks install`";
}

export async function whyNotInProject(
  hook: FoundHook,
  mayEdit: boolean,
  machine: Machine,
): Promise<string | undefined> {
  const { project } = hook.place;
  if (!project) return undefined;
  if (!mayEdit) return "it is in the project's own files. Add --project to edit those";
  // The import is trusted at once, which must not take in anything else.
  const { notice, damage } = await projectState(project, machine, new Reader());
  if (notice || damage) return "other hooks in .nxt wait for trust. Run `nxthooks trust` first";
  return await whyNotFromCopy(hook, project, machine).catch(messageOf);
}

/** A project's hook runs from a trusted copy of its scripts, and approves only if all are in it. */
async function whyNotFromCopy(
  hook: FoundHook,
  project: string,
  machine: Machine,
): Promise<string | undefined> {
  const keys = keysBeforeMove(hook);
  const { unpinned, surprises } = await previewHook(keys, { project, machine });
  if (surprises.length > 0) return `it would run from a trusted copy, but ${surprises[0]}`;
  if (keys.approve && unpinned.length > 0) {
    return `${describeUnpinned(unpinned)}, so it could no longer approve a call`;
  }
}

/** The hook's keys while its file still has its old name. */
function keysBeforeMove({ keys, file, aside }: FoundHook): HookKeys {
  return aside && keys.source ? { ...keys, source: file } : keys;
}

/** A hook may give an answer that its harness obeys and that has no counterpart here. */
export function whyNotUnderstood(
  hook: FoundHook,
  { importer, project, machine }: { importer: Importer; project: string; machine: Machine },
): string | undefined {
  const keys = keysBeforeMove(hook);
  const lost = [...importer.lostAnswerKeys ?? [], ...keys.async ? ASYNC_ANSWER_KEYS : []];
  if (lost.length === 0) return undefined;
  const place = { project: hook.place.project ?? project, machine, hookFolder: machine.home };
  const scripts = attempt(() => filesNamedBy(keys, place)) ?? [];
  const texts = [
    hook.runs,
    ...scripts.map((path) => attempt(() => readStart(path, MAX_READ_BYTES))),
  ];
  const key = lost.find((one) => texts.some((text) => text?.includes(one)));
  return key && `it may answer with "${key}", which would not be passed on`;
}
