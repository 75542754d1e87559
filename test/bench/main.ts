// Installs the peers, then measures everything in a network namespace that has no network.
import { Command } from "commander";
import { V8_FLAGS } from "../../src/system/self.ts";
import { CACHE, installPrograms } from "../live/rig/programs.ts";
import { benchCommands } from "./commands.ts";
import { benchEvents, LARGE, USUAL } from "./events.ts";
import { installSafetyNet, removeBoxes } from "./homes.ts";
import { benchLint } from "./lint.ts";
import { benchPlugins } from "./plugins.ts";
import { benchSecrets, independentKinds } from "./secrets.ts";
import { benchSnapshots } from "./snapshots.ts";

const PARTS: Record<string, (rounds: number) => Promise<unknown>> = {
  events: (rounds) => benchEvents("One event", USUAL.filter(wanted), rounds),
  large: (rounds) =>
    benchEvents("Ten times the usual size", LARGE.filter(wanted), Math.ceil(rounds / 3)),
  plugins: benchPlugins,
  snapshots: (rounds) => benchSnapshots(Math.ceil(rounds / 3)),
  lint: benchLint,
  commands: (rounds) => benchCommands(Math.ceil(rounds / 9)),
  secrets: () => benchSecrets({ nodeModules: `${CACHE}/node_modules` }),
};

const cli = new Command("deno task bench")
  .argument("[parts...]", `${Object.keys(PARTS).join(", ")} (default: all)`)
  .option("--rounds <count>", "how often each case runs", "45")
  .option("--only <pattern>", "only the events and large cases whose name matches")
  .option("--offline", "the peers are installed, and the network is gone")
  .parse(Deno.args, { from: "user" });
const { rounds, only = "", offline } = cli.opts();
const parts = cli.args.length > 0 ? cli.args : Object.keys(PARTS);

function wanted({ name }: { name: string }) {
  return new RegExp(only, "i").test(name);
}

if (!offline) {
  await installPrograms({ newest: false });
  await installSafetyNet();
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
