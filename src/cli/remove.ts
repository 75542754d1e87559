import { findPins, setPin } from "../install/collections/pin_list.ts";
import { exclusively } from "../install/lock.ts";
import { currentProject } from "../system/project.ts";
import { examples, type Register } from "./command.ts";
import type { ConsentOptions } from "./review.ts";
import { report } from "./terminal.ts";

interface Options extends ConsentOptions {
  readonly project?: boolean;
}

export const register: Register = (program, machine) => {
  program.command("remove")
    .description("take a collection out")
    .argument("<name>", "the collection")
    .option("--project", "the project's collection, where you have one of that name too")
    .option("-y, --yes", "accepted as by add and update; nothing is asked")
    .option("--dry-run", "only say what would be removed")
    .option("--json", "print JSON")
    .addHelpText("after", examples("nxthooks remove guards", "nxthooks remove guards --project"))
    .action(async (name: string, options: Options) => {
      const scope = { project: currentProject(machine), projectOnly: options.project };
      const [found] = await findPins(name, machine, scope);
      const { list, pin } = found!;
      const removed = !options.dryRun;
      if (removed) await exclusively(machine, () => setPin(list, name, undefined));
      const whose = list.project ? "this project's" : "your";
      const sequel = list.project && removed ? " Commit the change in .nxt for your team." : "";
      report({ ...pin, env: undefined, removed, file: list.file }, options, () => [
        `${removed ? "Removed" : "Would remove"} ${whose} collection ${name}.${sequel}`,
      ]);
    });
};
