// Dispatches in this process, with the user's and the projects' hooks and no built-in.
import assert from "node:assert/strict";
import { dispatch } from "../../src/dispatch/dispatch.ts";
import { readText } from "../../src/system/files.ts";
import { bash, REPOSITORY, type Sandbox } from "../support/sandbox.ts";

export const posix = { ignore: Deno.build.os === "windows" };

export const read = (file_path: string) => ({ tool_name: "Read", tool_input: { file_path } });

/** A string is a shell command. */
export function send(box: Sandbox, call: string | object, request = {}) {
  const keys = typeof call === "string" ? bash(call) : call;
  return dispatch({
    harness: "claude-code",
    event: "before_tool",
    payload: { session_id: "s1", cwd: box.project, ...keys },
    chooseHooks: (hooks) => hooks.filter(({ tier }) => tier !== "builtin"),
    ...request,
  }, box.machine);
}

/** `expected` lists calls by the decision that each must get. All wrong ones are shown at once. */
export async function assertDecisions(box: Sandbox, expected: object, request = {}) {
  const wrong = [];
  for (const [wanted, calls] of Object.entries(expected)) {
    for (const call of calls) {
      const { verdict, fault } = await send(box, call, request);
      const got = fault ?? verdict.decision ?? "none";
      if (got !== wanted) wrong.push(`${JSON.stringify(call)}: ${got}, not ${wanted}`);
    }
  }
  assert.deepEqual(wrong, []);
}

export function useExample(box: Sandbox, ...names: string[]) {
  for (const name of names) {
    box.write(`${box.hooksDirectory}/${name}`, readText(`${REPOSITORY}/docs/examples/${name}`)!);
  }
}

/** Gives a folder one hook of its own, and trusts it unless told not to. */
export async function projectHook(box: Sandbox, folder: string, { trusted = true, ...keys }) {
  const lines = Object.entries({ name: "guard", events: "before_tool", ...keys })
    .map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`);
  box.write(`${folder}/.nxt/hooks.d/guard.toml`, `[[hook]]\n${lines.join("")}`);
  if (!trusted) return;
  const { code, stderr } = await box.run(["trust", "--yes"], { cwd: box.path(folder) });
  assert.equal(code, 0, stderr);
}
