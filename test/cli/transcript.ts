// Plays a user's day at the terminal, and holds all that they see to a file in test/cli/output.
import assert from "node:assert/strict";
import { createPatch } from "diff";
import { quoteForShell } from "../../src/core/quote.ts";
import { VERSION } from "../../src/core/version.ts";
import { readText } from "../../src/system/files.ts";
import { bash, REPOSITORY, Sandbox } from "../support/sandbox.ts";

/** All that is on PATH, so that no linter or harness of this machine shows in the output. */
const PROGRAMS = ["sh", "git"];

const TABLE_HEADING = /^[A-Z]+(?: +[A-Z\d]+)+$/;

const MASKS: [RegExp, string][] = [
  [/\d{4}-\d\d-\d\d(T[\d:.]+Z)?|\b\d\d-\d\d \d\d:\d\d:\d\d/g, "<time>"],
  [/\d+ \w+ ago|just now(?=,)/g, "<age>"],
  // `log` pads a time on the left.
  [/(?<= {2})(?=[ \d.]{7} ms) *[\d.]+ ms/g, "<ms>"],
  [/[\d.]+ ms/g, "<ms>"],
  [/\b[\da-f]{10,}\b/g, "<id>"],
];

function masked(text: string) {
  return MASKS.reduce((result, [pattern, mask]) => result.replace(pattern, mask), text);
}

/**
 * Masks a table's cells and pads them anew, since a time decides how wide its column is. Rows are
 * cut where the heading's columns start, so one that is out of line still shows as a difference.
 */
function maskedTable(lines: string[]) {
  const starts = [...lines[0].matchAll(/(?<=^| {2})\S/g)].map(({ index }) => index);
  const rows = lines.map((line) =>
    starts.map((start, at) => masked(line.slice(start, starts[at + 1]).trimEnd()))
  );
  const widths = starts.map((_, at) => Math.max(...rows.map((row) => row[at].length)));
  return rows.map((row) => row.map((cell, at) => cell.padEnd(widths[at])).join("  ").trimEnd());
}

function maskedBlock(block: string) {
  const lines = block.split("\n");
  if (!TABLE_HEADING.test(lines[0]) || masked(block) === block) return masked(block);
  const end = lines.findIndex((line) => !line.includes("  "));
  const rows = lines.splice(0, end < 0 ? lines.length : end);
  return [...maskedTable(rows), ...lines.map(masked)].join("\n");
}

export class Transcript {
  readonly box = new Sandbox();
  readonly #lines: string[] = [];

  async setUp() {
    const { box } = this;
    for (const program of PROGRAMS) {
      const { stdout } = await box.exec(["sh", "-c", `command -v ${program}`]);
      Deno.symlinkSync(stdout.trim(), `${box.bin}/${program}`);
    }
    box.env.PATH = `${box.home}/.local/bin:${box.bin}`;
    box.write("~/.gitconfig", "[user]\nname = Ann\nemail = ann@example.com\n");
    box.write("~/.claude/settings.json", "{}\n");
    box.write("src/app.ts", "// committed\n");
    await this.git("init", "--initial-branch=main");
    await this.git("add", ".");
    await this.git("commit", "--message=Start");
  }

  async git(...args: string[]) {
    const { code, stderr } = await this.box.exec(["git", ...args]);
    assert.equal(code, 0, stderr);
  }

  /** Says what happens between two commands. */
  note(text: string) {
    this.#lines.push(`# ${text}`, "");
  }

  /** Runs `nxthooks ARGS`, and notes both streams and the exit code. */
  async run(...args: string[]) {
    const { code, stdout, stderr } = await this.box.run(args);
    const errors = stderr.replace(/^(?=.)/gm, "[stderr] ");
    const output = (stdout + errors).replaceAll(this.box.root, "<root>")
      .replaceAll(VERSION, "<version>").split("\n\n").map(maskedBlock).join("\n\n");
    const command = ["$ nxthooks", ...args.map(quoteForShell)].join(" ");
    this.#lines.push(command, `${output}[exit ${code}]`, "");
  }

  /** Plays an agent's shell call. The command is never run: `effect` stands for what it does. */
  async agentRuns(command: string, effect?: () => void, harness = "claude-code") {
    const call = { session_id: "7f3a9c21", tool_use_id: command, ...bash(command) };
    const { verdict } = await this.box.dispatch("before_tool", call, { harness });
    this.note(`${harness} asks to run \`${command}\`: ${verdict}`);
    if (!effect) return;
    effect();
    await this.box.dispatch("after_tool", call, { harness });
  }

  get text() {
    return this.#lines.join("\n");
  }
}

/** A test that compares what `play` shows with its file, which `deno task test:update` rewrites. */
export function outputTest(name: string, play: (user: Transcript, box: Sandbox) => Promise<void>) {
  Deno.test(`the output of ${name}`, { ignore: Deno.build.os === "windows" }, async () => {
    const user = new Transcript();
    using box = user.box;
    await user.setUp();
    await play(user, box);
    const file = `${REPOSITORY}/test/cli/output/${name.replaceAll(" ", "_")}.txt`;
    if (Deno.args.includes("--update")) Deno.writeTextFileSync(file, user.text);
    const held = readText(file) ?? "";
    const advice = "If this change is meant, run `deno task test:update`.";
    assert.ok(user.text === held, `${createPatch(file, held, user.text)}\n${advice}`);
  });
}
