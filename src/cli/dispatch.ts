import { examples, type Register } from "./command.ts";

/** Help and completions only: main.ts runs these two without loading the CLI. */
export const register: Register = (program) => {
  program.command("dispatch")
    .description("run the hooks for one event, with its payload on stdin")
    .argument("[event]", "the event, unless the payload names it")
    .requiredOption("--harness <name>", "who is calling")
    .option("--event <event>", "the same as the argument")
    .option("--out <format>", "json, or native for the harness's own answer", "json")
    .option("--dry-run", "run the hooks, and leave no record or snapshot")
    .option("--preflight", "run only pi_preflight hooks")
    .option(
      "--deadline-ms <n>",
      "answer within this time; an enforce hook that is cut short blocks",
    )
    .addHelpText(
      "after",
      examples(
        `echo '{"tool": "Bash", "args": {"command": "ls"}}' |`,
        "  nxthooks dispatch --harness ci before_tool",
      ),
    );
  program.command("serve")
    .description("answer events as JSON lines on stdio, for a harness's plugin")
    .requiredOption("--harness <name>", "who is calling");
};
