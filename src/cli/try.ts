import { Argument, Option } from "commander";
import { type EventName, EVENTS, isPortable, parseEvent } from "../core/events.ts";
import type { Hook } from "../core/hook.ts";
import { isObject, type JsonObject, lookUp, parseJson, textOf } from "../core/json.ts";
import { describeFailure } from "../core/merge.ts";
import type { Answer, Verdict } from "../core/verdict.ts";
import { hasTool } from "../directory/compatibility.ts";
import { loadDirectory } from "../directory/load.ts";
import { didYouMean } from "../directory/validate.ts";
import { dispatch } from "../dispatch/dispatch.ts";
import type { Outcome } from "../dispatch/outcome.ts";
import { rounded, whatItSaid } from "../dispatch/record.ts";
import { REFERENCE_HARNESS, supportFor } from "../harnesses/harness.ts";
import { HARNESS_IDS, loadHarness } from "../harnesses/mod.ts";
import { isPlain } from "../harnesses/shared/plain.ts";
import type { Machine } from "../system/machine.ts";
import { findProject } from "../system/project.ts";
import { examples, exitWith, type Register } from "./command.ts";
import { describeProblem } from "./directory_notes.ts";
import { color, printable, printError, report, shortened, table } from "./terminal.ts";
import { understoodLines, understoodOf } from "./understood.ts";

interface Options {
  harness: string;
  event?: string;
  expect?: string;
  json?: boolean;
}

const MAX_DETAIL_LENGTH = 80;

const PAINT = { block: color.red, ask: color.yellow, approve: color.green };

const tool = (name: string, input: JsonObject): JsonObject => ({
  event: "before_tool",
  tool: name,
  args: input,
});

const MADE_UP: Readonly<Record<string, (first: string, rest: string[]) => JsonObject>> = {
  bash: (first, rest) => tool("Bash", { command: [first, ...rest].join(" ") }),
  read(file_path, more) {
    if (more.length > 0) throw new Error('"read" takes one path. Quote one that has a space');
    return tool("Read", { file_path });
  },
  write: (file_path, words) => tool("Write", { file_path, content: words.join(" ") }),
  edit: (file_path, [old_string = "", ...words]) =>
    tool("Edit", { file_path, old_string, new_string: words.join(" ") }),
  tool: (name, words) => tool(name, jsonObject(words.join(" ") || "{}", "the tool's input")),
  prompt: (first, rest) => ({ event: "prompt_submit", prompt: [first, ...rest].join(" ") }),
};

function jsonObject(text: string, what: string): JsonObject {
  const value = parseJson(text);
  if (!isObject(value)) throw new Error(`${what} is not a JSON object`);
  return value;
}

async function payloadFor(
  kind: string | undefined,
  [first, ...rest]: string[],
): Promise<JsonObject> {
  if (kind === undefined || kind === "-") {
    const piped = Deno.stdin.isTerminal() ? "" : await new Response(Deno.stdin.readable).text();
    if (piped.trim()) return jsonObject(piped, "the payload on stdin");
    throw new Error("name a call, as in `nxthooks try bash 'git push -f'`, or pipe in a payload");
  }
  if (parseEvent(kind)) return { event: kind, ...first && jsonObject(first, "the event's fields") };
  const make = lookUp(MADE_UP, kind.toLowerCase());
  if (!make) {
    throw new Error(
      `unknown call "${kind}". ${didYouMean(kind, [...Object.keys(MADE_UP), ...EVENTS])}`,
    );
  }
  if (first === undefined) {
    throw new Error(`"${kind}" needs an argument. See \`nxthooks try --help\``);
  }
  return make(first, rest);
}

async function eventFor(
  payload: JsonObject,
  { harness: id, event: asked }: Options,
): Promise<EventName> {
  const harness = (await loadHarness(id))!;
  const named = textOf(asked, payload.event, payload.hook_event_name, "before_tool");
  const event = parseEvent(named) ??
    EVENTS.find((portable) => supportFor(harness, portable)?.native === named) ??
    `${id}:${named}` as const;
  if (!supportFor(harness, event)) {
    throw new Error(`${harness.title} has no event "${named}", so no hook would run`);
  }
  return event;
}

interface Row {
  readonly hook: string;
  readonly selected: boolean;
  readonly verdict: string | null;
  readonly ms: number | null;
  readonly detail: string;
}

function rowFor(outcome: Outcome, hook: Hook): Row {
  const runs = outcome.runs.filter((run) => run.hook === hook);
  const answer = runs.at(-1)?.raw;
  if (!answer) {
    const skipped = outcome.skipped.includes(hook);
    const detail = skipped
      ? "not run: the call was already refused"
      : `not selected: ${outcome.whyNot(hook) ?? "the call was already refused"}`;
    return { hook: hook.name, selected: skipped, verdict: null, ms: null, detail };
  }
  const policy = hook.policy !== "enforce" && answer.decision ? ` (${hook.policy})` : "";
  return {
    hook: hook.name,
    selected: true,
    verdict: whatItSaid(answer) + policy,
    ms: rounded(runs.reduce((sum, { ms }) => sum + ms, 0)),
    detail: detailOf(answer, hook),
  };
}

function detailOf({ failure, decision, reason, context, input }: Answer, hook: Hook): string {
  if (failure) return describeFailure(failure);
  if (decision === "approve" && !hook.approve) {
    return "its allow does not count without approve = true";
  }
  return textOf(reason, context?.join(" "), input && JSON.stringify(input));
}

function rowLines(rows: readonly Row[]): string[] {
  const selectedFirst = rows.toSorted((a, b) => Number(b.selected) - Number(a.selected));
  const cells = selectedFirst.map(({ hook, verdict, ms, detail }) => [
    hook,
    verdict ?? "-",
    ms === null ? "-" : `${ms} ms`,
    // A reason is shown whole below, and the cause of a failure nowhere else.
    verdict?.startsWith("failed") ? detail : shortened(detail, MAX_DETAIL_LENGTH),
  ]);
  return table([["HOOK", "VERDICT", "TIME", "DETAIL"], ...cells]);
}

function verdictLines(
  { decision, reason, args, output, context, message, halt }: Verdict,
  harness: string,
): string[] {
  const paint = PAINT[decision ?? "approve"];
  const parts = {
    reason,
    input: JSON.stringify(args),
    output: JSON.stringify(output),
    context,
    message,
    "ends the turn": halt,
  };
  return [
    `${harness} is told: ${color.bold(paint(decision ?? "no objection"))}`,
    ...Object.entries(parts).flatMap(([label, text]) =>
      text ? `  ${label}: ${printable(text).replace(/\n(?=.)/g, "\n    ")}` : []
    ),
  ];
}

async function tryCall(payload: JsonObject, options: Options, machine: Machine): Promise<void> {
  const { harness, expect } = options;
  const event = await eventFor(payload, options);
  const plain = isPlain(payload);
  const outcome = await dispatch(
    { harness, event, plain, dry: true, payload: { cwd: Deno.cwd(), ...payload } },
    machine,
  );
  if (hasTool(event) && isPortable(event) && !outcome.call.ignore && !outcome.call.tool?.native) {
    throw new Error(
      `${event} needs a tool, and none is named. Try \`nxthooks try bash ls --event ${event}\``,
    );
  }
  const project = findProject(
    outcome.call.startDirectory || outcome.call.cwd || Deno.cwd(),
    machine,
  );
  const { problems } = await loadDirectory(machine, project);
  const rows = outcome.hooks.map((hook) => rowFor(outcome, hook));
  const { verdict, reply, call } = outcome;
  const got = verdict.decision ?? "allow";
  const understood = understoodOf(call);
  const result = { harness, event, verdict: got, answer: verdict, reply, ...understood };
  report({ ...result, hooks: rows, problems }, options, () => {
    const facts = understoodLines(understood, { cwd: call.cwd, home: machine.home });
    return [
      ...facts.length > 0 ? [...facts, ""] : [],
      ...rowLines(rows),
      ...problems.map((problem) => describeProblem(problem, machine.home)),
      "",
      ...verdictLines(verdict, harness),
    ];
  });
  if (expect === undefined) return;
  // A guard that crashes blocks everything or allows everything, and neither proves it right.
  const failed = rows.find(({ verdict }) => verdict?.startsWith("failed"));
  if (expect !== got) printError(`Expected ${expect}, and got ${got}.`);
  else if (failed) {
    printError(`Got ${got}, but the hook "${failed.hook}" failed, so that proves nothing.`);
  }
  exitWith(expect === got && !failed ? 0 : 1);
}

export const register: Register = (program, machine) => {
  const call = new Argument(
    "[call]",
    "a kind of call, or an event; without it, a payload is read from stdin",
  );
  // For help and completions only, since an event has other spellings too.
  call.argChoices = [...Object.keys(MADE_UP), ...EVENTS];
  program.command("try")
    .description(
      "send your hooks a made-up call, and show what each says. The call itself is never run",
    )
    .addArgument(call)
    .argument(
      "[arguments...]",
      "the command, the path and its text, the tool and its JSON input, or the prompt",
    )
    .addOption(
      new Option("--harness <id>", "answer as for this harness").choices(HARNESS_IDS).default(
        REFERENCE_HARNESS,
      ),
    )
    .option("--event <event>", "in place of before_tool")
    .addOption(
      new Option("--expect <verdict>", "exit 1 on any other verdict").choices([
        "block",
        "ask",
        "allow",
        "approve",
      ]),
    )
    .option("--json", "print JSON")
    .showHelpAfterError(
      "If the command that you try has flags, put it in quotes: nxthooks try bash 'git push -f'",
    )
    .addHelpText(
      "after",
      examples(
        "nxthooks try bash 'git push -f' --expect ask",
        "nxthooks try write .env 'DEBUG=1' --harness codex",
        "nxthooks try edit app.py 'old text' 'new text'",
        `nxthooks try tool mcp__db__query '{"sql": "drop table users"}'`,
        "nxthooks try session_start",
        `nxthooks try stop '{"changed": ["src/app.ts"]}'`,
        "nxthooks try --harness gemini < payload.json",
      ),
    )
    .action(async (kind: string | undefined, words: string[], options: Options) =>
      tryCall(await payloadFor(kind, words), options, machine)
    );
};
