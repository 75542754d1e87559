// Every command, through the installed `nxthooks`, in a home with ten harnesses, a full journal and
// a project of 1,000 files.
import assert from "node:assert/strict";
import { bash, write } from "../support/sandbox.ts";
import { fillProject, floor, newBox } from "./homes.ts";
import { against, interleave, printTable } from "./timing.ts";

const HARNESSES = [
  "claude",
  "codex",
  "gemini",
  "copilot",
  "qwen",
  "droid",
  "opencode",
  "hermes",
  "cursor",
  "muse",
];

const COMMANDS: [line: string, prints: RegExp, goalMs?: number][] = [
  ["--version", /^\d/],
  ["--contract", /contract/],
  ["--help", /Usage/],
  ["install --approve", /Installed/, 2000],
  ["verify", /claude-code/, 500],
  ["doctor", /claude-code/],
  ["uninstall --dry-run", /would remove/],
  ["list", /guard/],
  ["check", /guard/],
  ["new sample --dry-run", /sample/],
  ["disable guard --dry-run", /Would switch/],
  ["enable guard --dry-run", /Would switch/],
  ["trust --dry-run", /added/],
  ["import --dry-run", /./],
  ["try bash ls", /is told/],
  ["log", /before_tool/],
  ["stats", /guard/, 1000],
  ["scan", /^[^]*$/],
  ["snapshots", /Write/],
  ["undo --dry-run", /f0\.txt/],
  ["nxtlint package.json", /^$/],
  ["schema config", /schema/],
  ["completions bash", /complete/],
];

async function busyHome() {
  const box = newBox();
  for (const name of HARNESSES) box.write(`${box.bin}/${name}`, "#!/bin/sh\n", 0o755);
  await fillProject(box, 1000);
  box.write("package.json", "{}\n");
  box.write(
    ".nxt/hooks.d/team.toml",
    '[[hook]]\nname = "team"\nevents = ["stop"]\ncontext = "hello"\n',
  );
  box.hook("guard", { script: "true" });
  const started = performance.now();
  assert.equal((await box.run(["install", "--approve"])).code, 0);
  const firstInstallMs = performance.now() - started;

  await box.native("before_tool", write("src/m0/f0.txt"));
  box.write("src/m0/f0.txt", "text\n");
  await box.native("after_tool", write("src/m0/f0.txt"));
  await box.native("before_tool", bash("ls"));
  // Two harnesses' journals, as full as they get.
  const journal = `${box.machine.folder("state")}/journal`;
  const entries = box.read(`${journal}/claude-code.jsonl`)!;
  for (const name of ["claude-code", "claude-code.old", "codex", "codex.old"]) {
    box.write(`${journal}/${name}.jsonl`, entries.repeat(2 * 1024 * 1024 / entries.length));
  }
  return { box, firstInstallMs };
}

export async function benchCommands(rounds: number) {
  const { box, firstInstallMs } = await busyHome();
  const program = `${box.machine.folder("data")}/bin/nxthooks`;
  const subjects = COMMANDS.map((
    [line, prints],
  ) => [line, { command: [program, ...line.split(" ")], cwd: box.project, env: box.env, prints }]);
  const figures = await interleave({ floor: floor(), ...Object.fromEntries(subjects) }, rounds);
  const row = (
    name: string,
    ms: number,
    goal?: number,
  ) => [name, `${ms.toFixed(0)} ms`, goal ? against(ms <= goal, `${goal} ms`) : ""];
  printTable(`Commands. Floor: ${figures.floor.ms.toFixed(1)} ms. Medians of ${rounds} rounds.`, [
    ["Command", "Median", "Goal"],
    row("install, the first time (one run)", firstInstallMs, 2000),
    ...COMMANDS.map(([line, , goal]) => row(line, figures[line].ms, goal)),
  ]);
}
