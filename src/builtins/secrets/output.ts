// Hides the credentials in a tool's output from the model or, where that cannot be done, says so.
import type { Call } from "../../core/call.ts";
import { distinct } from "../../core/context.ts";
import type { Answer } from "../../core/verdict.ts";
import type { Finding } from "../../secrets/detect/finding.ts";
import { findToHide } from "../../secrets/hide.ts";
import { maskStrings } from "../../secrets/mask.ts";
import { PATTERN_SHARE } from "../../secrets/patterns/own_patterns.ts";
import type { Settings } from "../../secrets/policy/settings.ts";
import { joinStrings } from "../../secrets/strings.ts";
import type { Host } from "../builtin.ts";
import { findExcerpts } from "./excerpts.ts";
import { filesRead, requestOf, sampleTest } from "./origins.ts";
import { findVariableValues } from "./variables.ts";

const MAX_KINDS_NAMED = 5;

export interface ToolOutput {
  readonly call: Call;
  readonly result: unknown;
  /** The strings of `result`, joined. */
  readonly text: string;
  /** It may be a bare value that the call asked for by name. */
  readonly mayBeAnswer: boolean;
}

export async function hideInOutput(output: ToolOutput, host: Host<Settings>): Promise<Answer> {
  const { call, result, text, mayBeAnswer } = output;
  const isInSample = sampleTest(text, call, host.project);
  const { findings, problems } = await findToHide(text, {
    ...host,
    timeoutMs: host.timeoutMs * PATTERN_SHARE,
    request: mayBeAnswer ? requestOf(call) : undefined,
    known: [
      ...findExcerpts(text, filesRead(call)),
      ...findVariableValues(text, distinct([host.project, call.cwd])),
    ],
    hidesChosen: ({ kind, start }) => kind === "JSON Web Token" || !isInSample(start),
  });
  const failed = problems.length > 0 ? { failure: { cause: problems.join("; ") } } : {};
  if (findings.length === 0) return failed;
  if (!host.can.includes("replace")) return { ...leakReport(findings, output), ...failed };

  const note = `nxthooks replaced some values in this output with masks: ${kindsOf(findings)}. ` +
    "It hides only what it recognises. The real values are unchanged. Never write a mask into " +
    "a file or a command: edit around it, or refer to the value by its variable.";
  return { output: maskStrings(result, findings), context: [note], ...failed };
}

function leakReport(findings: readonly Finding[], { call, text }: ToolOutput): Answer {
  const leaked = findings.filter(({ doubt }) => !doubt);
  if (leaked.length === 0) return {};
  // An error often repeats the call, whose values the model had already.
  const asked = joinStrings(call.tool?.args);
  const isKnown = ({ start, end }: Finding): boolean => asked.includes(text.slice(start, end));
  if (leaked.length <= MAX_KINDS_NAMED && leaked.every(isKnown)) return {};

  const kinds = kindsOf(leaked);
  const source = call.event === "after_tool_failure" ? "a failed call" : "this tool";
  return {
    message: `[nxthooks] A credential reached the model: ${kinds}. This harness does not let ` +
      `a hook change the output of ${source}. If it is real, replace it with a new one.`,
    context: [
      `A tool's output held a credential that nxthooks could not hide: ${kinds}. ` +
      "Do not repeat it or use it, and tell the user that you have seen it.",
    ],
  };
}

function kindsOf(findings: readonly Finding[]): string {
  const kinds = distinct(findings.map(({ kind }) => kind));
  const more = kinds.length > MAX_KINDS_NAMED ? ", and more" : "";
  return kinds.slice(0, MAX_KINDS_NAMED).join(", ") + more;
}
