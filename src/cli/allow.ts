import type { JsonObject } from "../core/json.ts";
import { isInside } from "../core/paths.ts";
import {
  currentRefusals,
  dropExpired,
  PERMIT_MINUTES,
  putRefusal,
  type Refusal,
  REFUSAL_MINUTES,
  refusalsFile,
} from "../dispatch/refusals.ts";
import type { Machine } from "../system/machine.ts";
import { currentProject, findProject } from "../system/project.ts";
import { readStore, updateStore } from "../system/store.ts";
import { examples, exitWith, type Register } from "./command.ts";
import { askUser, color, print, printable, printJson, shortenHome } from "./terminal.ts";

interface Options {
  yes?: boolean;
  json?: boolean;
}

function describe({ harness, cwd, call, reason, at }: Refusal, home: string): string[] {
  const minutes = Math.floor((Date.now() - at) / 60_000);
  const when = minutes === 0 ? "just now" : `${minutes} min ago`;
  const indented = printable(call).split("\n").map((line) => color.bold(`  ${line}`));
  const heading = `Refused in ${harness} ${when}, in ${shortenHome(cwd, home)}:`;
  return [printable(heading), "", ...indented, "", printable(reason), ""];
}

/** The newest call that waits in this project. Throws when there is none. */
function newestRefusal(machine: Machine): Refusal {
  const project = currentProject(machine);
  const waiting = currentRefusals(readStore(refusalsFile(machine)))
    .filter(({ allowed }) => !allowed);
  const here = waiting.findLast((refusal) =>
    isInside(project, refusal.project) || findProject(refusal.cwd, machine) === project
  );
  if (here) return here;
  const elsewhere = waiting.at(-1)?.project;
  throw new Error(
    elsewhere
      ? `no refused call waits here. One waits in ${shortenHome(elsewhere, machine.home)}: ` +
        "run `nxthooks allow` there."
      : `no call has been refused for approval in the last ${REFUSAL_MINUTES} minutes. ` +
        "Have the agent try again first. A call that a hook blocks cannot be allowed.",
  );
}

function allow(machine: Machine, { yes, json }: Options): void {
  const file = refusalsFile(machine);
  updateStore(file, dropExpired);
  const refusal = newestRefusal(machine);
  if (!json) print(...describe(refusal, machine.home));

  const allowed = yes === true || (!json && askUser("Let this call through, once?"));
  if (allowed) {
    const permit: Refusal = { ...refusal, at: Date.now(), allowed };
    const { stored } = updateStore(file, (store: JsonObject) => putRefusal(store, permit));
    if (!stored) throw new Error(`cannot write ${file}`);
  } else exitWith(1);

  const { harness, project, cwd, call, reason } = refusal;
  if (json) printJson({ allowed, harness, project, cwd, call, reason });
  else if (allowed) {
    print(`Allowed once. Tell the agent to repeat the call within ${PERMIT_MINUTES} minutes.`);
  } else if (Deno.stdin.isTerminal()) print("Nothing was allowed.");
  else print("Nothing was allowed. With no terminal to ask at, pass --yes.");
}

export const register: Register = (program, machine) => {
  program.command("allow")
    .description("let the last refused call through once, where the harness cannot ask")
    .option("-y, --yes", "do not ask")
    .option("--json", "print JSON")
    .addHelpText("after", examples("nxthooks allow", "nxthooks allow --yes"))
    .action((options: Options) => allow(machine, options));
};
