// The user's hooks, for an agent that nxthooks does not wire. Events go to `nxthooks dispatch`.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { listOf, objectOf, parseJson, textOf } from "../core/json.ts";
import { onEveryEvent } from "./ready_made.ts";
import type { CallbackResult, HookCallback, HookMatchers } from "./types.ts";

export interface DirectoryOptions {
  /** Your agent's name, which hooks see as `harness`. The default is "library". */
  readonly name?: string;
  /** How to start nxthooks. The default is this package's copy, or else the one on PATH. */
  readonly command?: readonly string[];
  /** The whole environment, where it is not to be this process's. */
  readonly env?: Readonly<Record<string, string>>;
  /** With "closed", a call is blocked when nxthooks itself cannot run. */
  readonly fail?: "open" | "closed";
}

const DEADLINE_SECONDS = 595;
const MAX_REPORT_BYTES = 256 * 1024 * 1024;

/** Runs the hooks of the user's directory, built-ins included, on every event. */
export function directoryHooks(
  { name = "library", command, env, fail }: DirectoryOptions = {},
): HookMatchers {
  const [program = "", ...args] = command ?? ownCommand();
  const flags = ["--harness", name, "--out", "json", "--deadline-ms", `${DEADLINE_SECONDS * 1000}`];
  const dispatch: HookCallback = (input, { event, signal }) =>
    new Promise((resolve, reject) => {
      const payload = JSON.stringify({
        cwd: process.cwd(),
        tool_response: input.tool_result,
        ...input,
      });
      const options = { env, signal, maxBuffer: MAX_REPORT_BYTES, windowsHide: true };
      const child = execFile(
        program,
        [...args, "dispatch", ...flags, event],
        options,
        (error, stdout) => {
          const result = resultOf(stdout.trimEnd().split("\n").pop());
          if (result) resolve(result);
          else reject(error ?? new Error("nxthooks printed no report"));
        },
      );
      child.stdin?.on("error", () => {}).end(payload);
    });
  return onEveryEvent({ hooks: [dispatch], timeout: DEADLINE_SECONDS + 5, fail });
}

function resultOf(line: string | undefined): CallbackResult | undefined {
  const { verdict, reason, context, message } = objectOf(parseJson(line));
  if (verdict === undefined) return undefined;
  return {
    ...verdict === "block" && { decision: "block", reason: textOf(reason) },
    additionalContext: listOf(context).join("\n\n"),
    systemMessage: textOf(message),
  };
}

function ownCommand(): string[] {
  const launcher = import.meta.url.startsWith("file:")
    ? fileURLToPath(new URL("nxthooks.js", import.meta.url))
    : "";
  return launcher && existsSync(launcher) ? [process.execPath, launcher] : ["nxthooks"];
}
