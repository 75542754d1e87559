// How often `safety` misses, and how often it stops what it should not. Commands are only judged.
//
//   deno run -A test/bench/safety.ts labelled.jsonl      lines of {command, want, kind}
//   deno run -A test/bench/safety.ts --scripts FOLDER... the commands in the scripts below them
import { Command } from "commander";
import { table } from "../../src/cli/terminal.ts";
import { readText } from "../../src/system/files.ts";
import { describeMachine } from "../../src/system/machine.ts";
import { createJudge, powershell, startRepository } from "../builtins/safety/judge.ts";
import { Sandbox } from "../support/sandbox.ts";
import { ordinaryCommands } from "./ordinary_commands.ts";

interface Row {
  command: string;
  want: "stop" | "pass";
  kind: string;
}

/** The home that the rows speak of. A throwaway one stands in for it. */
const HOME_IN_ROWS = "/home/dev";

const cli = new Command("safety")
  .argument("<paths...>", "files of labelled commands")
  .option("--scripts", "the paths are folders, and the commands in their scripts are ordinary")
  .option("--show", "print each wrong answer")
  .parse(Deno.args, { from: "user" });
const { scripts, show } = cli.opts();

const rows: Row[] = scripts
  ? ordinaryCommands(cli.args).map((row) => ({ ...row, want: "pass" }))
  : cli.args.flatMap((file) => readText(file)!.trim().split("\n").map((line) => JSON.parse(line)));

using box = new Sandbox({ homeName: "dev" });
await startRepository(box);
const project = `${box.home}/project`;
Deno.renameSync(box.project, project);
const judge = createJudge(describeMachine("linux", (name) => box.env[name]), project);

const tally = new Map<string, Record<Row["want"], { all: number; wrong: number }>>();
const started = performance.now();
for (const { command, want, kind } of rows) {
  const text = command.replaceAll(HOME_IN_ROWS, box.home);
  const { decision, reason, failure } = await judge(
    kind === "powershell" ? powershell(text) : text,
  );
  const isWrong = (decision !== undefined) !== (want === "stop");
  const groups = [kind, ...kind === "ordinary" ? [] : [scripts ? "all" : "all but ordinary"]];
  for (const group of groups) {
    if (!tally.has(group)) {
      tally.set(group, { stop: { all: 0, wrong: 0 }, pass: { all: 0, wrong: 0 } });
    }
    tally.get(group)![want].all++;
    if (isWrong) tally.get(group)![want].wrong++;
  }
  if (show && (isWrong || failure)) {
    console.log(`${want} ${kind} ${JSON.stringify(command)}\n    ${failure ?? reason}`.trimEnd());
  }
}

const share = ({ all, wrong }: { all: number; wrong: number }) =>
  all === 0 ? "" : `${wrong} of ${all} (${(100 * wrong / all).toFixed(2)}%)`;
const byKind = [...tally].sort(([a], [b]) => a.localeCompare(b))
  .map(([kind, { stop, pass }]) => [kind, share(stop), share(pass)]);
console.log(table([["KIND", "MISSED", "FALSE STOPS"], ...byKind]).join("\n"));
console.log(`${rows.length} commands in ${Math.round(performance.now() - started)} ms`);
