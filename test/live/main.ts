// Installs the real programs, then runs the live tests in a network namespace that has loopback only.
import { Command } from "commander";
import { REPOSITORY } from "../support/sandbox.ts";
import { CACHE, installPrograms, LIVE_PATH } from "./rig/programs.ts";

const SUITE = "test/live/harnesses_test.ts";
const BRING_UP_LOOPBACK = 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"';
const OFFLINE = ["--map-root-user", "--net", "sh", "-c", BRING_UP_LOOPBACK, "sh"];

const cli = new Command("deno task test:live")
  .argument("[what...]", "harness ids or test files (default: everything)")
  .option("--only <scenarios>", "run these scenarios alone, separated by commas")
  .option("--newest", "test the latest releases in place of the pinned ones")
  .option("--keep", "keep each throwaway home, with all that the model, the hooks and the user saw")
  .parse(Deno.args, { from: "user" });
const { only = "", newest = false, keep = false } = cli.opts();
const harnesses = cli.args.filter((what) => !what.endsWith(".ts"));
const files = cli.args.filter((what) => what.endsWith(".ts"));
if (harnesses.length > 0 || only) files.push(SUITE);

async function run(
  program: string,
  args: string[],
  env: Record<string, string> = {},
): Promise<void> {
  const { code } = await new Deno.Command(program, { args, env, cwd: REPOSITORY }).spawn().status;
  if (code !== 0) Deno.exit(code);
}

await installPrograms({ newest });
const test = ["test", "-A", "--no-check", ...(files.length > 0 ? files : ["test/live"])];
// Fetches the tests' own dependencies while there is still a network.
await run(Deno.execPath(), [...test, "--no-run", "--quiet"]);
await run("unshare", [...OFFLINE, Deno.execPath(), ...test], {
  PATH: `${LIVE_PATH}:${Deno.env.get("PATH")}`,
  NXTHOOKS_LIVE_CACHE: CACHE,
  NXTHOOKS_LIVE_SELECTION: JSON.stringify({
    harnesses,
    scenarios: only.split(",").filter(Boolean),
    keep,
  }),
});
