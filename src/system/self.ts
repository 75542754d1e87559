export const V8_FLAGS = "--v8-flags=" + [
  // A dispatch then ends before its first garbage collection, and a large one stays small.
  "--min-semi-space-size=4",
  "--max-semi-space-size=4",
  // Compiling a pattern to machine code costs more than the few uses that most get.
  "--regexp-tier-up-ticks=50",
  // A dispatch ends before the baseline compiler has earned its cost. Hot loops still reach the
  // optimising ones.
  "--no-sparkplug",
  // Starting an optimising compiler costs 2 ms, which a loop over a few kilobytes never earns back.
  "--invocation-count-for-maglev=1500",
  "--invocation-count-for-maglev-osr=1000",
  "--invocation-count-for-osr=5000",
  // V8 can then tell which patterns it matches in linear time, and falls back to doing so.
  "--enable-experimental-regexp-engine",
  "--enable-experimental-regexp-engine-on-excessive-backtracks",
  // That engine is some fifty times slower, and the default of 50,000 is reached by a plain search
  // of a long text.
  "--regexp-backtracks-before-fallback=20000000",
].join(",");

/**
 * How Deno runs the bundle. No file in the user's project may influence it. A chunk is read only
 * when it is needed, and compiled whole, so that Deno's code cache holds every function.
 */
export const RUN_FLAGS: readonly string[] = [
  "-A",
  "--no-config",
  "--no-lock",
  "--no-npm",
  "--unstable-lazy-dynamic-imports",
  `${V8_FLAGS},--no-lazy`,
];

/** The program's entry file on disk, or undefined in a compiled binary. */
export function entryFile(): string | undefined {
  if (Deno.build.standalone ?? true) return undefined;
  const path = decodeURIComponent(new URL(Deno.mainModule).pathname);
  return Deno.build.os === "windows" ? path.slice(1) : path;
}

/** The command line that starts this program again. */
export function selfCommand(...args: string[]): string[] {
  const entry = entryFile();
  return entry
    ? [Deno.execPath(), "run", ...RUN_FLAGS, entry, ...args]
    : [Deno.execPath(), ...args];
}

const SET_ASIDE = "NXTHOOKS_USER_";

/**
 * The environment as the harness gave it. Our shims set aside variables that would steer Deno, such
 * as DENO_DIR.
 */
export function usersEnvironment(): Record<string, string> {
  const env = Deno.env.toObject();
  for (const [key, value] of Object.entries(env).filter(([key]) => key.startsWith(SET_ASIDE))) {
    delete env[key];
    if (value.trim()) env[key.slice(SET_ASIDE.length)] = value;
    else delete env[key.slice(SET_ASIDE.length)];
  }
  return env;
}
