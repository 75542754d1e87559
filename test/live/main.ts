// Installs the real programs, then runs the live tests, each part in a network namespace that has
// loopback only.
import { Command } from "commander";
import { allHarnesses } from "../../src/harnesses/mod.ts";
import { listDirectory, toText } from "../../src/system/files.ts";
import { REPOSITORY } from "../support/sandbox.ts";
import { loadDriver } from "./rig/driver.ts";
import { CACHE, installPrograms, LIVE_PATH } from "./rig/programs.ts";

const SUITE = "test/live/harnesses_test.ts";
const TEST = ["test", "-A", "--no-check"];
const BRING_UP_LOOPBACK = 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"';
const OFFLINE = ["--map-root-user", "--net", "sh", "-c", BRING_UP_LOOPBACK, "sh"];

/** One harness's scenarios, or one further test file. */
interface Part {
  readonly file: string;
  readonly harness?: string;
}

const cli = new Command("deno task test:live")
  .argument("[what...]", "harness ids or test files (default: everything)")
  .option("--only <scenarios>", "run these scenarios alone, separated by commas")
  .option("--ci", "on slow harnesses, run only the scenarios of guards and built-ins")
  .option("--jobs <count>", "how many parts run side by side", "2")
  .option("--newest", "test the latest releases in place of the pinned ones")
  .option("--keep", "keep each throwaway home, with all that the model, the hooks and the user saw")
  .parse(Deno.args, { from: "user" });
const { only = "", ci = false, jobs, newest = false, keep = false } = cli.opts();
if (!/^[1-9]\d*$/.test(jobs)) cli.error(`--jobs takes a whole number from 1 up, not "${jobs}"`);

/** The slow ones come first, so that the run does not end with one of them alone. */
async function liveHarnesses(): Promise<string[]> {
  const ids = (await allHarnesses()).filter(({ known }) => known.how === "live").map(({ id }) =>
    id
  );
  const drivers = await Promise.all(ids.map(loadDriver));
  return [...new Set([...ids.filter((_, at) => drivers[at]!.slow), ...ids])];
}

async function chooseParts(): Promise<Part[]> {
  const named = cli.args.filter((what) => !what.endsWith(".ts"));
  const allFiles = listDirectory(`${REPOSITORY}/test/live`)
    .map(({ name }) => `test/live/${name}`).filter((file) => file.endsWith("_test.ts"));
  const isEverything = cli.args.length === 0 && !only;
  const files = isEverything ? allFiles : cli.args.filter((what) => what.endsWith(".ts"));
  const wantsAll = named.length === 0 && (files.includes(SUITE) || only !== "");
  return [
    ...(wantsAll ? await liveHarnesses() : named).map((harness) => ({ file: SUITE, harness })),
    ...files.filter((file) => file !== SUITE).map((file) => ({ file })),
  ];
}

/**
 * Whether it passed. Output is held back until the end, unless this part is the only one running.
 */
async function runPart({ file, harness }: Part, isAlone: boolean): Promise<boolean> {
  const scenarios = only.split(",").filter(Boolean);
  const selection = { harnesses: harness ? [harness] : [], scenarios, ci, keep };
  const output = isAlone ? "inherit" : "piped";
  const result = await new Deno.Command("unshare", {
    args: [...OFFLINE, Deno.execPath(), ...TEST, file],
    cwd: REPOSITORY,
    env: {
      PATH: `${LIVE_PATH}:${Deno.env.get("PATH")}`,
      NXTHOOKS_LIVE_CACHE: CACHE,
      NXTHOOKS_LIVE_SELECTION: JSON.stringify(selection),
    },
    stdout: output,
    stderr: output,
  }).output();
  if (!isAlone) console.log(toText(result.stdout) + toText(result.stderr));
  return result.success;
}

const parts = await chooseParts();
await installPrograms({ newest });
// Fetches the tests' own dependencies while there is still a network.
const args = [...TEST, "--no-run", "--quiet", ...new Set(parts.map(({ file }) => file))];
const fetched = await new Deno.Command(Deno.execPath(), { args, cwd: REPOSITORY }).spawn().status;
if (!fetched.success) Deno.exit(fetched.code);

const workers = Math.min(Number(jobs), parts.length);
const waiting = parts.values();
const summary: string[] = [];
await Promise.all(Array.from({ length: workers }, async () => {
  for (const part of waiting) {
    const started = performance.now();
    const passed = await runPart(part, workers === 1);
    const seconds = `${Math.round((performance.now() - started) / 1000)} s`;
    summary.push(
      `${passed ? "ok    " : "FAILED"} ${seconds.padStart(6)}  ${part.harness ?? part.file}`,
    );
    if (!passed) Deno.exitCode = 1;
  }
}));
console.log(summary.join("\n"));
