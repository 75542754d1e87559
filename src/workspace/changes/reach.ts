// How much a tool call can change. Whatever is unclear can change anything.
import type { ToolCall, ToolUse } from "../../core/call.ts";
import { lookUp, textOf } from "../../core/json.ts";
import { parseShell, type SimpleCommand, type Word } from "../../core/shell.ts";

/** From least to most: an edit tool changes its `files`, and a plain command what lies at or under its `targets`. */
const REACHES = ["nothing", "files", "targets", "anything"] as const;
export type Reach = typeof REACHES[number];

const EDIT_TOOLS = ["Write", "Edit", "NotebookEdit"];

/** A subagent's own calls reach us one by one. */
const HARMLESS_TOOLS =
  `Read Glob Grep LS NotebookRead WebFetch WebSearch Agent AskUserQuestion EnterPlanMode
  ExitPlanMode TodoRead TodoWrite TaskCreate TaskGet TaskList TaskUpdate TaskOutput BashOutput ToolSearch update_plan
  wait_agent`.split(/\s+/);

/** No argument makes these write a file or run a program. */
const READERS =
  `: [ basename cat cd cmp cut df diff dirname du echo egrep false fgrep grep head id jq ls md5sum nl
  printenv printf ps pwd readlink realpath sha1sum sha256sum sleep stat tail test tr true type uname wc which
  whoami`.split(/\s+/);

const GIT_READERS =
  "blame cat-file describe diff grep log ls-files ls-tree rev-list rev-parse show status".split(
    " ",
  );

const without = (flag: RegExp) => (args: string[]) => !args.some((arg) => flag.test(arg));

/** Programs that only read when their arguments pass a test. */
const READS_WITH: Readonly<Record<string, (args: string[]) => boolean>> = {
  find: without(/^-(delete|exec|ok|fprint|fls)/),
  rg: without(/^--(pre|hostname-bin)/),
  sort: without(/^(-[^-]*o|--[oc])/),
  tree: without(/^-[^-]*[oR]/),
  uniq: without(/^([^-]|--?$)/),
  sed: ([flag, script = "", ...files]) =>
    flag === "-n" && /^\d+(,(\d+|\$))?p$/.test(script) && without(/^-/)(files),
  git: ([verb = "", ...args]) =>
    GIT_READERS.includes(verb) && without(/^(-[^-]*O|--(ou|op|ext|textc|fil))/)(args),
};

/** Programs that change only the paths that they are given, with these flags. */
const PLAIN_FLAGS: Readonly<Record<string, RegExp>> = {
  rm: /^-[rRfv]+$/,
  mv: /^-[fnv]+$/,
  tee: /^-a$/,
};

/** A substitution can hide a command where the parser does not look, such as in a here-document. */
const HIDDEN_COMMAND = /[`(]|\$['{[]|<<|\\/;

const MAX_PLAIN_SCRIPT_LENGTH = 4096;

export function reachOf({ uses }: ToolCall): Reach {
  return widest(uses.map(reachOfUse));
}

function widest(reaches: Reach[]): Reach {
  return REACHES.findLast((reach) => reaches.includes(reach)) ?? "anything";
}

function reachOfUse({ name, input, files }: ToolUse): Reach {
  if (name === "Bash") return reachOfScript(textOf(input.command));
  if (EDIT_TOOLS.includes(name) && files.length > 0) return "files";
  return HARMLESS_TOOLS.includes(name) ? "nothing" : "anything";
}

export function reachOfScript(script: string): Reach {
  if (script.length > MAX_PLAIN_SCRIPT_LENGTH) return "anything";
  // Quoted text that expands nothing, such as a search pattern, may hold any character.
  const code = script.replace(/#.*|\\[^]|'[^']*'|"(?:[^"\\]|\\[^])*"/g, (part) => {
    return part.startsWith("'") || (part.startsWith('"') && !/[`$]/.test(part)) ? "x" : part;
  });
  if (HIDDEN_COMMAND.test(code)) return "anything";
  const commands = parseShell(script);
  const reach = widest(commands.map(reachOfCommand));
  return reach === "targets" && commands.some(({ words }) => words[0]?.text === "cd")
    ? "anything"
    : reach;
}

function reachOfCommand({ words, outputs }: SimpleCommand): Reach {
  const [program = ":", ...args] = words.map(({ text }) => text);
  const written = outputs.filter(({ text }) => text !== "/dev/null");
  if (!written.every(isCertain)) return "anything";
  const reads = READERS.includes(program) ||
    (!words.some(mayBecomeFlag) && lookUp(READS_WITH, program)?.(args));
  if (reads) return written.length > 0 ? "targets" : "nothing";
  const flags = lookUp(PLAIN_FLAGS, program);
  const plain = flags && words.every(isCertain) &&
    args.every((arg) => !arg.startsWith("-") || flags.test(arg));
  return plain ? "targets" : "anything";
}

/** We cannot tell whether a `~` was quoted, or where `..` leads after a link. */
function isCertain({ text, literal }: Word): boolean {
  return literal && !/[{]|^~|\.\.(\/|$)/.test(text);
}

/** A glob under a folder, such as `src/*.ts`, can only become paths. */
function mayBecomeFlag({ text, literal }: Word): boolean {
  return (!literal || text.includes("{")) && !/^[\w.][^$]*$/.test(text);
}
