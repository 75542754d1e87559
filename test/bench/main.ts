// Installs the peers, then measures everything with no network.
import { Command } from "commander";
import { typedPath } from "../../build/project.ts";
import { V8_FLAGS } from "../../src/system/self.ts";
import { CACHE, installPrograms } from "../live/rig/programs.ts";
import { oldDeno } from "../release/binary.ts";
import { benchCommands } from "./commands.ts";
import { benchExecutable, benchOfflineExecutable } from "./compiled.ts";
import * as cases from "./event_cases.ts";
import { benchEvents } from "./events.ts";
import { benchGrowth } from "./growth.ts";
import { removeBoxes } from "./homes.ts";
import { benchLint } from "./lint.ts";
import { installPeers } from "./peers.ts";
import { benchPlugins } from "./plugins.ts";
import { benchReplay } from "./replay.ts";
import { benchSecrets, independentKinds } from "./secrets.ts";
import { benchSnapshots } from "./snapshots.ts";

const events = (title: string, all: typeof cases.USUAL, rounds: number) =>
  benchEvents(title, all.filter(wanted), { rounds, peers: true });

const PARTS: Record<string, (rounds: number) => Promise<unknown>> = {
  events: (rounds) => events("Default settings", cases.USUAL, rounds),
  parts: (rounds) => events("Like for like", cases.PARTS, rounds),
  large: (rounds) => events("Large inputs", cases.LARGE, Math.ceil(rounds / 3)),
  compiled: (rounds) => benchOfflineExecutable(cases.USUAL.filter(wanted), Math.ceil(rounds / 3)),
  plugins: benchPlugins,
  snapshots: (rounds) => benchSnapshots(Math.ceil(rounds / 3)),
  lint: benchLint,
  commands: (rounds) => benchCommands(Math.ceil(rounds / 9)),
  growth: (rounds) => benchGrowth(Math.ceil(rounds / 15)),
  replay: (rounds) => benchReplay(Math.ceil(rounds / 15)),
  secrets: () => benchSecrets({ nodeModules: `${CACHE}/node_modules` }),
};

const cli = new Command("deno task bench")
  .argument("[parts...]", `${Object.keys(PARTS).join(", ")} (default: all)`)
  .option("--rounds <count>", "how often each case runs", "45")
  .option("--only <pattern>", "only the tool calls whose name matches")
  .option("--executable <file>", "time only this compiled nxthooks, with no peers, on any system")
  .option("--empty <file>", "an empty script compiled like it (default: compile one)")
  .option("--offline", "the peers are installed, and the network is gone")
  .parse(Deno.args, { from: "user" });
const { rounds, only = "", offline, executable, empty } = cli.opts();
const parts = cli.args.length > 0 ? cli.args : Object.keys(PARTS);

function wanted({ name }: { name: string }) {
  return new RegExp(only, "i").test(name);
}

if (executable) {
  const files = { executable: typedPath(executable), empty: empty && typedPath(empty) };
  await benchExecutable(files, cases.USUAL.filter(wanted), Number(rounds)).finally(removeBoxes);
  Deno.exit(0);
}
if (!offline) {
  await installPrograms({ newest: false });
  await installPeers();
  if (parts.includes("compiled")) await oldDeno();
  if (parts.includes("secrets")) await independentKinds();
  const args = [
    "--map-root-user",
    "--net",
    Deno.execPath(),
    "run",
    "-A",
    // The secret scanner is timed in this process.
    V8_FLAGS,
    import.meta.filename!,
    "--offline",
    ...Deno.args,
  ];
  Deno.exit((await new Deno.Command("unshare", { args }).spawn().status).code);
}
for (const part of parts) {
  await PARTS[part](Number(rounds)).finally(removeBoxes);
}
if (parts.includes("events") || parts.includes("large")) {
  console.log(
    "\nThe Python NxtHooks 0.1.0 takes no snapshot, runs no rule or typed hook, and scans nothing over 2 MB.",
  );
}
