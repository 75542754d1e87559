// What the build scripts share.
import { fileURLToPath } from "node:url";
import { resolve } from "pathe";
import { messageOf } from "../src/core/json.ts";
import { toText } from "../src/system/files.ts";

export const ROOT = resolve(fileURLToPath(new URL("..", import.meta.url)));

/** Deno's names for the platforms that we release for. */
export const TARGETS = [
  "x86_64-unknown-linux-gnu",
  "aarch64-unknown-linux-gnu",
  "x86_64-apple-darwin",
  "aarch64-apple-darwin",
  "x86_64-pc-windows-msvc",
  "aarch64-pc-windows-msvc",
] as const;

/** The commands beside `nxthooks`, and the subcommand that each one runs. */
export const ALIASES = { "nxtlint": "nxtlint", "nxthooks-pack": "pack" } as const;

export function isWindows(target: string): boolean {
  return target.includes("windows");
}

export function binaryName(target: string): string {
  return isWindows(target) ? "nxthooks.exe" : "nxthooks";
}

/** With no version in it, so that a link to the latest release stays valid. */
export function archiveName(target: string): string {
  return `nxthooks-${target}.${isWindows(target) ? "zip" : "tar.gz"}`;
}

/** A path from the command line. A task starts beside deno.json, wherever it was typed. */
export function typedPath(path: string): string {
  return resolve(Deno.env.get("INIT_CWD") ?? Deno.cwd(), path);
}

/** Gives stdout. Throws with its output if the program fails. */
export async function run(
  [program = "", ...args]: readonly string[],
  options?: Deno.CommandOptions,
): Promise<string> {
  const env = { NO_COLOR: "1", RUST_BACKTRACE: "0", ...options?.env };
  const { success, stdout, stderr } = await new Deno.Command(program, {
    cwd: ROOT,
    ...options,
    args,
    env,
  }).output();
  if (!success) {
    throw new Error(`${program} ${args[0]} failed:\n${(toText(stdout) + toText(stderr)).trim()}`);
  }
  return toText(stdout);
}

/** Runs a script's command line, ending a failure with its message rather than a stack. */
export async function main(
  command: { parseAsync(args: string[], from: { from: "user" }): unknown },
): Promise<void> {
  try {
    await command.parseAsync(Deno.args, { from: "user" });
  } catch (error) {
    console.error(messageOf(error));
    Deno.exit(1);
  }
}
