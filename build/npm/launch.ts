// Runs in Node: starts the bundle on the Deno that npm installed with us. Harnesses never come this
// way.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { lowLimitCause, MIN_ADDRESS_SPACE_KB } from "../../src/install/address_space.ts";
import { HIDDEN } from "../../src/install/hidden_variables.ts";
import { RUN_FLAGS } from "../../src/system/self.ts";

const FORWARDED = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export function launch(...subcommand: string[]): void {
  const bundle = fileURLToPath(new URL("../bundle/main.js", import.meta.url));
  const child = spawn(findDeno(), [
    "run",
    ...RUN_FLAGS,
    bundle,
    ...subcommand,
    ...process.argv.slice(2),
  ], {
    stdio: "inherit",
    env: environment(),
  });
  for (const signal of FORWARDED) process.on(signal, () => child.kill(signal));
  child.on("error", (error: Error) => fail(`cannot start Deno: ${error.message}`));
  child.on("exit", (code: number | null, signal: string | null) => {
    process.exitCode = code ?? 1;
    if (!signal) return;
    const limit = FORWARDED.some((name) => name === signal) ? Infinity : addressSpaceKb();
    if (limit < MIN_ADDRESS_SPACE_KB) fail(`cannot start: ${lowLimitCause(limit)}`);
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  });
}

/** What `ulimit -v` says. Only Linux enforces that limit, and only Linux has this file. */
function addressSpaceKb(): number {
  try {
    const bytes = /^Max address space +(\d+)/m.exec(readFileSync("/proc/self/limits", "utf8"))?.[1];
    return bytes ? Number(bytes) / 1024 : Infinity;
  } catch {
    return Infinity;
  }
}

/** As in the shims. Deno's cache goes with the package, and not into the user's home. */
function environment(): Record<string, string | undefined> {
  const env: Record<string, string | undefined> = {
    ...process.env,
    DENO_NO_UPDATE_CHECK: "1",
    DENO_DISABLE_NODE_SHIM: "1",
  };
  for (const name of [...HIDDEN, "DENO_DIR"]) {
    env[`NXTHOOKS_USER_${name}`] ??= env[name] || " ";
    delete env[name];
  }
  return { ...env, DENO_DIR: fileURLToPath(new URL("../cache", import.meta.url)) };
}

function findDeno(): string {
  const { platform, arch } = process;
  const name = `@deno/${platform}-${arch}${platform === "linux" ? "-glibc" : ""}`;
  try {
    return createRequire(import.meta.url).resolve(
      `${name}/deno${platform === "win32" ? ".exe" : ""}`,
    );
  } catch {
    return fail(
      `${name} is not installed. Install nxthooks again without --omit=optional. ` +
        "It runs on Linux with glibc, macOS and Windows, on x64 and arm64.",
    );
  }
}

function fail(why: string): never {
  console.error(`nxthooks: ${why}`);
  return process.exit(1);
}
