// Ways for a hook to behave. Each has what it means by the contract, a real script, and how that
// script ends.
import { toBytes, toText } from "../../src/system/files.ts";

export type Meaning =
  | "nothing"
  | "block"
  | "ask"
  | "allow"
  | "halt"
  | "rewrite"
  | "failure"
  | "cut";

export interface Behaviour {
  means: Meaning;
  /** It means that only once some hook has rewritten the command. */
  onceRewritten?: true;
  script?: string;
  /**
   * The same without a process. A behaviour with no script is too slow or too uncertain to run for
   * real.
   */
  ends?(envelope): Partial<typeof QUIET>;
  keys?: Record<string, unknown>;
}

export const MARK = "--changed";
const QUIET = {
  code: 0,
  signal: null as string | null,
  stdout: "",
  stderr: "",
  timedOut: false,
  overflowed: false,
};
const KILLED = { code: 137, signal: "SIGKILL" };

const specific = (keys: object) => JSON.stringify({ hookSpecificOutput: keys });
const DENY = specific({ permissionDecision: "deny", permissionDecisionReason: "no" });

function prints(means: Meaning, stdout: string, { code = 0, stderr = "" } = {}): Behaviour {
  const script = `cat <<'END'\n${stdout}\nEND\nprintf %s '${stderr}' >&2\nexit ${code}`;
  return { means, script, ends: () => ({ code, stdout: `${stdout}\n`, stderr }) };
}

const python = (body: string) =>
  `#!/usr/bin/env python3\nimport json, sys\ngiven = json.load(sys.stdin)["tool_input"]\n${body}`;

export const BEHAVIOURS: Record<string, Behaviour> = {
  "is quiet": prints("nothing", ""),
  "logs": prints("nothing", 'the decision: block\n{"level":"warn"}', { stderr: "denied" }),
  "adds context": prints("nothing", "CTX:a note"),
  "adds context and a message in JSON": prints(
    "nothing",
    '{"systemMessage":"hi","additionalContext":"a note"}',
  ),
  "exits 2": prints("block", "", { code: 2, stderr: "no" }),
  "exits 2 with no reason": prints("block", "", { code: 2 }),
  "says allow and exits 2": prints("block", specific({ permissionDecision: "allow" }), { code: 2 }),
  "denies among log lines": prints("block", `checking\n{"level":"info"}\n${DENY}\ndone`),
  "denies and crashes": prints("block", DENY, { code: 1 }),
  "blocks in JSON": prints(
    "block",
    JSON.stringify({ decision: "block", reason: 'a "quoted"\nline' }, null, 2),
  ),
  "asks": prints("ask", specific({ permissionDecision: "ask" })),
  "allows": prints("allow", specific({ permissionDecision: "allow" })),
  "allows and crashes": prints("failure", specific({ permissionDecision: "allow" }), { code: 1 }),
  "ends the turn": prints("halt", '{"continue":false,"stopReason":"enough"}'),
  "crashes": prints("failure", "", { code: 1, stderr: "boom" }),
  "garbles its JSON": prints(
    "failure",
    '{"level":"info"}\n{"decision": "block", "reason": "a "b""}',
  ),
  "misspells its decision": prints("failure", specific({ permissionDecision: "denied" })),
  "is killed": { means: "failure", script: "kill -9 $$", ends: () => KILLED },
  "floods": {
    means: "failure",
    script: "head -c 2000000 /dev/zero",
    ends: () => ({ overflowed: true }),
  },
  "hangs": {
    means: "failure",
    script: "sleep 600",
    ends: () => ({ ...KILLED, timedOut: true }),
    keys: { timeout_ms: 50 },
  },
  "denies and hangs": { means: "block", ends: () => ({ ...KILLED, timedOut: true, stdout: DENY }) },
  "outlasts the deadline": {
    means: "cut",
    ends: () => ({ ...KILLED, timedOut: true }),
    keys: { timeout_ms: 0 },
  },
  "has no source": { means: "failure", keys: { source: "gone.sh" } },
  "has lost its script": {
    means: "failure",
    keys: { command: "python3 gone.py" },
    ends: () => ({
      code: 2,
      stderr: "python3: can't open file '/p/gone.py': [Errno 2] No such file or directory",
    }),
  },
  "is a blocking rule": { means: "block", keys: { block: "no" } },
  "is an asking rule": { means: "ask", keys: { ask: "really?" } },
  "rewrites": {
    means: "rewrite",
    script: python(`if "command" in given:
  print(json.dumps({"hookSpecificOutput": {"updatedInput": {**given, "command": given["command"] + " ${MARK}"}}}))`),
    ends: ({ tool_input: given }) => ({
      stdout: given.command
        ? specific({ updatedInput: { ...given, command: `${given.command} ${MARK}` } })
        : "",
    }),
  },
  "refuses what was rewritten": {
    means: "block",
    onceRewritten: true,
    script: python(`sys.exit(2 if "${MARK}" in given.get("command", "") else 0)`),
    ends: ({ tool_input }) => ({ code: tool_input.command?.includes(MARK) ? 2 : 0 }),
  },
};

export function runsForReal({ script, keys }: Behaviour): boolean {
  return Boolean(script || keys && keys.timeout_ms === undefined);
}

export function endingOf({ ends }: Behaviour, stdin: Uint8Array) {
  const ending = { ...QUIET, ...ends!(JSON.parse(toText(stdin))) };
  return { ...ending, stdout: toBytes(ending.stdout), stderr: toBytes(ending.stderr) };
}
