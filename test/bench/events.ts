// One event through the wired command, beside the floor and the peers.
import { listDirectory, readText, remove } from "../../src/system/files.ts";
import { RUN_FLAGS } from "../../src/system/self.ts";
import { bash, REPOSITORY, type Sandbox, write } from "../support/sandbox.ts";
import { fillProject, floor, ourHome, pythonHome, safetyNet, wired } from "./homes.ts";
import { against, type Figure, interleave, printTable, type Subject } from "./timing.ts";

interface Case {
  name: string;
  /** In floors, after `plusMs` is taken off. */
  goal?: number;
  plusMs?: number;
  /** The goal counts from the "No hook" case, not from zero. */
  added?: boolean;
  /** Over the floor's, in MB. */
  memory?: number;
  /** Hooks for both this product and the Python one. */
  arrange?(box: Sandbox): unknown;
  builtins?: string[];
  harness?: string;
  call?: object;
  event?: string;
  prints?: RegExp;
  python?: boolean | RegExp;
  safetyNet?: RegExp;
}

const SILENT = /^$/;
const SOURCE = readText(`${REPOSITORY}/src/core/select.ts`)!;
const TYPED =
  `export default { event: "PreToolUse", run: ({ toolInput }) => ({ additionalContext: "typed saw " + toolInput.command }) };`;
const shHook = (box: Sandbox) => box.hook("guard", { script: "read -r payload; echo CTX: seen" });
const manyHooks = (count: number) => (box: Sandbox) => {
  for (let at = 0; at < count; at++) {
    box.hook(`h${at}`, { script: "exit 2", matchers: [`mcp__tool${at}__*`] });
  }
};
const oneManifest = (count: number) => (box: Sandbox) => {
  manyHooks(count)(box);
  const files = listDirectory(box.hooksDirectory).map(({ name }) =>
    `${box.hooksDirectory}/${name}`
  );
  box.write(`${box.hooksDirectory}/all.toml`, files.map(readText).join(""));
  files.forEach(remove);
};
/** Puts a script in the place of the dispatcher, to show what no dispatcher could save. */
const onlyScript = (code = "") => (box: Sandbox) => {
  const versions = `${box.machine.folder("data")}/versions`;
  box.write(
    `${versions}/${listDirectory(versions)[0].name}/bundle/main.js`,
    `${code}Deno.exit(0);`,
  );
};
const starting = (program: string, args: string) =>
  `const pipes = { stdin: "piped", stdout: "piped" };
  const child = new Deno.Command(${program}, { args: ${args}, ...pipes }).spawn();
  await Promise.all([child.stdin.close(), child.stdout.getReader().read()]);`;
const STARTS_SH = starting('"/bin/sh"', '["-c", "echo"]');
const STARTS_DENO =
  `if (Deno.args.length === 0) Deno.exit(Deno.stdout.writeSync(new Uint8Array(1)));
  ${starting("Deno.execPath()", `["run", ...${JSON.stringify(RUN_FLAGS)}, import.meta.filename]`)}`;
const writeOf = (bytes: number) => write("out.ts", SOURCE.repeat(Math.ceil(bytes / SOURCE.length)));
const patchOf = (files: number) => ({
  tool_name: "apply_patch",
  tool_input: {
    command: `*** Begin Patch\n${
      Array.from(
        { length: files },
        (_, at) => `*** Add File: f${at}.ts\n${SOURCE.slice(0, 2000).replace(/^/gm, "+")}\n`,
      ).join("")
    }*** End Patch`,
  },
});
const ALL = ["secret-scan", "self-guard", "snapshot-save", "nxtlint"];

export const USUAL: Case[] = [
  { name: "The wiring alone, with an empty script", arrange: onlyScript() },
  { name: "The wiring, and a script that only starts sh", arrange: onlyScript(STARTS_SH) },
  { name: "The wiring, and a script that only starts Deno", arrange: onlyScript(STARTS_DENO) },
  { name: "No hook", goal: 1.25, python: true },
  {
    name: "A rule, call allowed",
    goal: 1.3,
    arrange: (box) => box.hook("r", { commands: ["reset +--hard"], block: "no" }),
    safetyNet: SILENT,
  },
  {
    name: "A rule, call blocked",
    goal: 1.3,
    arrange: (box) => box.hook("r", { commands: ["reset +--hard"], block: "no" }),
    call: bash("git reset --hard"),
    prints: /deny/,
    safetyNet: /deny/,
  },
  { name: "One sh hook", goal: 2.2, arrange: shHook, prints: /seen/, python: /seen/ },
  {
    name: "A typed hook",
    goal: 2.3,
    memory: 25,
    arrange: (box) => box.write(`${box.hooksDirectory}/t.hook.ts`, TYPED),
    prints: /typed saw/,
  },
  {
    name: "Write: scan and snapshot, 1,000 files",
    goal: 2.5,
    builtins: ["secret-scan", "snapshot-save"],
    arrange: (box) => fillProject(box, 1000),
    call: write("src/m0/f0.txt", SOURCE),
    python: true,
  },
  {
    name: "Write: all built-ins, 1,000 files",
    builtins: ALL,
    arrange: (box) => fillProject(box, 1000),
    call: write("src/m0/f0.txt", SOURCE),
  },
  {
    name: "Shell: all built-ins, 1,000 files",
    builtins: ALL,
    arrange: (box) => fillProject(box, 1000),
    call: bash("make test"),
  },
  { name: "Read-only shell: all built-ins", builtins: ALL },
  {
    name: "Ten 100 ms hooks",
    goal: 4,
    plusMs: 100,
    arrange: (box) =>
      [..."0123456789"].forEach((digit) =>
        box.hook(`h${digit}`, { script: `sleep 0.1; echo CTX: ${digit}` })
      ),
    prints: /8\\n\\n9/,
    python: /9/,
  },
];

export const LARGE: Case[] = [
  { name: "No hook" },
  { name: "50 idle hooks, a file each", arrange: manyHooks(50), python: true },
  {
    name: "500 idle hooks, a file each",
    goal: 0.5,
    added: true,
    arrange: manyHooks(500),
    python: true,
  },
  {
    name: "500 idle hooks in one file",
    goal: 0.5,
    added: true,
    arrange: oneManifest(500),
    python: true,
  },
  {
    name: "A 1 MB write, scanned",
    memory: 23,
    builtins: ["secret-scan"],
    call: writeOf(1e6),
    python: true,
  },
  { name: "A 10 MB write, scanned", memory: 95, builtins: ["secret-scan"], call: writeOf(1e7) },
  {
    name: "A 10 MB write, one sh hook",
    memory: 95,
    arrange: (box) => box.hook("guard", { script: "cat >/dev/null; echo CTX: seen" }),
    call: writeOf(1e7),
    prints: /seen/,
    python: /seen/,
  },
  ...[20, 200].map((files) => ({
    name: `A ${files}-file patch, scanned, and a path rule`,
    memory: 15 + files * 0.017,
    harness: "codex",
    builtins: ["secret-scan"],
    arrange: (box: Sandbox) => box.hook("r", { paths: ["**/.env"], block: "no" }),
    call: patchOf(files),
  })),
];

async function subjectsOf(each: Case): Promise<Record<string, Subject>> {
  const {
    name,
    arrange,
    builtins,
    harness,
    call = bash("git status"),
    prints = SILENT,
    python,
    event,
  } = each;
  async function through(box: Sandbox, expected: RegExp) {
    await arrange?.(box);
    const changes = box.exists("src") ? box.path("src/m1/f50.txt") : undefined;
    return { ...wired(box, call, expected, event), changes };
  }
  return {
    [name]: await through(await ourHome(builtins, harness), prints),
    ...python &&
      {
        [`${name} python`]: await through(
          await pythonHome(builtins, harness),
          python === true ? SILENT : python,
        ),
      },
    ...each.safetyNet && { [`${name} net`]: safetyNet(call, each.safetyNet) },
  };
}

export async function benchEvents(title: string, cases: readonly Case[], rounds: number) {
  const subjects = { floor: floor() };
  for (const each of cases) Object.assign(subjects, await subjectsOf(each));
  const figures = await interleave(subjects, rounds);
  const rows = cases.map(({ name, goal, plusMs = 0, added, memory = 15 }) => {
    const { ms, mb } = figures[name];
    const floors = (ms - (added ? figures["No hook"].ms : plusMs)) / figures.floor.ms;
    const peer = (other?: Figure) =>
      other ? `${other.ms.toFixed(0)} ms, ${(other.ms / ms).toFixed(1)}x` : "";
    const extra = mb - figures.floor.mb;
    return [
      name,
      `${ms.toFixed(1)} ms`,
      `${added ? "no hook + " : plusMs ? `${plusMs} ms + ` : ""}${floors.toFixed(2)}`,
      goal ? against(floors <= goal, `${goal}`) : "",
      peer(figures[`${name} python`]),
      peer(figures[`${name} net`]),
      `+${extra.toFixed(0)} MB (${against(extra <= memory, memory.toFixed(0))})`,
    ];
  });
  const heading = `${title}. Floor: ${figures.floor.ms.toFixed(1)} ms, ${
    figures.floor.mb.toFixed(0)
  } MB. Medians of ${rounds} rounds.`;
  printTable(heading, [
    ["Case", "Median", "Floors", "Goal", "Python NxtHooks", "cc-safety-net", "Memory (goal)"],
    ...rows,
  ]);
}
