// The rule `database`: statements given to a client or an MCP tool, and frameworks' resets.
import type { ToolUse } from "../../../core/call.ts";
import type { Command } from "../../../core/facts.ts";
import { isInside } from "../../../core/paths.ts";
import { isOneOf, onlyPretends, riskOf, risksIn } from "../patterns.ts";
import type { Risk, Subject } from "../rule.ts";
import { CLIENTS, DATABASE_COMMANDS, KEY_STORES } from "../tables/databases.ts";

const SAFER = "dump the data first, or narrow the statement to what should go";

const TEST_ENVIRONMENTS = ["RAILS_ENV", "MIX_ENV", "NODE_ENV", "APP_ENV"];
/** Fields of an MCP tool that may hold a statement. */
const STATEMENT_FIELD = /^(sql|sql_?statements?|statements?|query|queries|command|script)$/i;
const RUNS_STATEMENTS = /sql|query|exec|migrat|statement|transaction|postgres|mongo|redis|db/i;
const ONLY_READS = /search|docs|explain|lint|format|validate|generate/i;
const WIPING_TOOL = new RegExp(
  String.raw`(^|[_-])((drop|truncate|delete|reset)[_-]?(table|database|db|` +
    String.raw`collection|schema)s?|flush_?(all|db))$`,
  "i",
);

export async function* database({ use, commands, host }: Subject): AsyncIterable<Risk> {
  if (!use.facts) {
    const loss = await lossOfTool(use);
    if (loss) yield { loss, safer: SAFER, matched: use.name };
    return;
  }
  yield* risksIn(DATABASE_COMMANDS, commands.filter((command) => !isForTests(command)));
  for (const command of commands) {
    if (onlyPretends(command) || isScratch(command, host.project)) continue;
    const loss = await lossInAny(statementsOf(command)) ?? await lossInFiles(command, commands);
    if (loss) yield riskOf({ loss, safer: SAFER }, command);
  }
}

function isForTests({ variables }: Command): boolean {
  return TEST_ENVIRONMENTS.some((name) => variables[name]?.text.startsWith("test"));
}

function statementsOf(command: Command): string[] {
  const { args, flags, stdin = "" } = command;
  if (isOneOf(command, KEY_STORES)) return [stdin, command.operands[0]?.text ?? ""];
  if (!isOneOf(command, CLIENTS)) return [];
  const words = args.map(({ text }) => text.replace(/^(--[\w-]+=|-[a-zA-Z](?=\w+ ))/, ""));
  return [stdin, ...words, ...flags.map(({ value }) => value?.text ?? "")];
}

async function lossInFiles(
  client: Command,
  commands: readonly Command[],
): Promise<string | undefined> {
  if (!isOneOf(client, CLIENTS) || isForTests(client)) return undefined;
  return (await import("./sql_files.ts")).lossInFiles(client, commands);
}

/** Whether the database is in memory, or is a file in a temp folder outside the project. */
function isScratch({ args, effects }: Command, project: string): boolean {
  return args.some(({ text }) => text === ":memory:") ||
    effects.some(({ word, path }) =>
      /^\/tmp\/.*\.(db|sqlite3?)$/.test(word) && !isInside(path, project)
    );
}

async function lossOfTool({ name, input }: ToolUse): Promise<string | undefined> {
  const tool = name.split("__").at(-1)!;
  if (WIPING_TOOL.test(tool)) return "wipes a database's data";
  if (!RUNS_STATEMENTS.test(name) || ONLY_READS.test(tool)) return undefined;
  const values = Object.entries(input).filter(([field]) => STATEMENT_FIELD.test(field))
    .flatMap(([, value]) => value);
  return await lossInAny(values.filter((value) => typeof value === "string"));
}

async function lossInAny(texts: readonly string[]): Promise<string | undefined> {
  if (texts.length === 0) return undefined;
  const { lossIn } = await import("./statements.ts");
  return texts.map((text) => lossIn(text)).find(Boolean);
}
