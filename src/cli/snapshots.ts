import { runMaintenance } from "../builtins/snapshots/background.ts";
import { examples, type Register } from "./command.ts";
import { type Choice, chooseTarget, withChoice } from "./snapshot_choice.ts";
import { type DiffOptions, showDiff } from "./snapshot_diff.ts";
import { listSnapshots } from "./snapshot_list.ts";

export const register: Register = (program, machine) => {
  const snapshots = withChoice(program.command("snapshots"))
    .description("list the project's snapshots by turn, newest first")
    .option("-n, --limit <count>", "how many to show", "20")
    .allowExcessArguments(false)
    .addHelpText(
      "after",
      examples(
        "nxthooks snapshots",
        "nxthooks snapshots diff",
        "nxthooks snapshots diff --turn",
        "nxthooks snapshots diff 3fa9 --now src",
      ),
    )
    .action(async (options: Choice & { limit: string }) => {
      if (!/^[1-9]\d*$/.test(options.limit)) {
        throw new Error(`--limit takes a whole number above 0, not "${options.limit}"`);
      }
      const { catalog } = await chooseTarget([], options, machine);
      await listSnapshots(catalog, { ...options, limit: Number(options.limit) });
    });

  withChoice(snapshots.command("diff"))
    .description("show what the call after a snapshot changed")
    .argument("[snapshot]", "an id, or its start (default: the last call that changed files)")
    .argument("[paths...]", "only these files and folders")
    .option("--turn", "show everything since your last prompt")
    .option("--now", "compare the snapshot with the project as it is now")
    .option("--show-secrets", "do not mask credentials")
    .action(async (first: string | undefined, rest: string[], _, command) => {
      const options: DiffOptions = command.optsWithGlobals();
      const words = first === undefined ? [] : [first, ...rest];
      await showDiff(await chooseTarget(words, options, machine), options);
    });

  snapshots.command("tend", { hidden: true }).argument("<job>")
    .action((job: string) => runMaintenance(JSON.parse(job), { machine }));
};
