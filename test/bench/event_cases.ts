// The calls that events.ts times. Each is made in a repository of 1,000 files.
import { listDirectory, readText, remove } from "../../src/system/files.ts";
import { bash, REPOSITORY, type Sandbox, write } from "../support/sandbox.ts";
import type { Case } from "./events.ts";

const SILENT = /^$/;
const SOURCE = readText(`${REPOSITORY}/src/core/select.ts`)!;
const FILE = "src/m0/f0.txt";
const SH_HOOK = "read -r payload; echo CTX: seen";
const TYPED_HOOK = `export default {
  event: "PreToolUse",
  run: ({ toolInput }) => ({ additionalContext: "typed saw " + toolInput.command }),
};`;

const read = { tool_name: "Read", tool_input: { file_path: FILE } };
const textOf = (bytes: number) => SOURCE.repeat(Math.ceil(bytes / SOURCE.length));
const rule = (box: Sandbox) => box.hook("r", { runs: ["npm publish"], block: "no" });
const shHook = (box: Sandbox) => box.hook("guard", { script: SH_HOOK });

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

/** Puts an empty script in the place of the dispatcher, to show what no dispatcher could save. */
function withEmptyScript(box: Sandbox) {
  const versions = `${box.machine.folder("data")}/versions`;
  box.write(`${versions}/${listDirectory(versions)[0].name}/bundle/main.js`, "Deno.exit(0);");
}

function patchOf(files: number) {
  const added = SOURCE.slice(0, 2000).replace(/^/gm, "+");
  const parts = Array.from({ length: files }, (_, at) => `*** Add File: f${at}.ts\n${added}\n`);
  const command = `*** Begin Patch\n${parts.join("")}*** End Patch`;
  return { tool_name: "apply_patch", tool_input: { command } };
}

/** What every user has, with the default settings. */
export const USUAL: Case[] = [
  { name: "A read", goal: 1.35, call: read, output: SOURCE, python: SILENT },
  {
    name: "A read-only shell call",
    goal: 1.6,
    call: bash("git log --oneline | head -20"),
    output: SOURCE,
    python: SILENT,
    safetyNet: SILENT,
  },
  {
    name: "Any other shell call",
    goal: 2.3,
    call: bash("make test"),
    output: SOURCE,
    changes: FILE,
    python: SILENT,
    safetyNet: SILENT,
  },
  {
    name: "A write",
    goal: 2,
    call: write(FILE, SOURCE),
    output: "",
    changes: FILE,
    python: SILENT,
  },
  { name: "A rule that blocks", arrange: rule, call: bash("npm publish"), prints: /deny/ },
  {
    name: "A read, and one sh hook",
    goal: 1.7,
    arrange: shHook,
    call: read,
    prints: /seen/,
    python: /seen/,
    lefthook: SH_HOOK,
  },
  {
    name: "A read-only shell call, and a typed hook",
    arrange: (box) => box.write(`${box.hooksDirectory}/t.hook.ts`, TYPED_HOOK),
    prints: /typed saw/,
  },
];

/** Like for like with a peer, and the parts of the cost. */
export const PARTS: Case[] = [
  { name: "An empty script in our place", arrange: withEmptyScript },
  { name: "No hook", builtins: [], call: read },
  {
    name: "Only safety, call allowed",
    builtins: ["safety"],
    call: bash("make test"),
    safetyNet: SILENT,
  },
  {
    name: "Only safety, call stopped",
    builtins: ["safety"],
    call: bash("git push --force origin main"),
    prints: /"ask"/,
    safetyNet: /deny/,
  },
  {
    name: "Only one sh hook",
    builtins: [],
    arrange: shHook,
    call: read,
    prints: /seen/,
    lefthook: SH_HOOK,
  },
];

export const LARGE: Case[] = [
  ...[50, 500].map((count) => ({
    name: `A read, and ${count} idle hooks, a file each`,
    arrange: manyHooks(count),
    call: read,
    python: SILENT,
  })),
  { name: "A read, and 500 idle hooks in one file", arrange: oneManifest(500), call: read },
  ...[1, 10].map((mb) => ({
    name: `A ${mb} MB write`,
    call: write("out.txt", textOf(mb * 1e6)),
  })),
  {
    name: "A 10 MB write, and one sh hook",
    arrange: (box) => box.hook("guard", { script: "cat >/dev/null; echo CTX: seen" }),
    call: write("out.txt", textOf(1e7)),
    prints: /seen/,
  },
  ...[20, 200].map((files) => ({
    name: `A ${files}-file patch`,
    harness: "codex",
    call: patchOf(files),
  })),
  ...[100, 1000].map((kb) => ({
    name: `A ${kb} KB here-document`,
    call: bash(`cat > out.txt <<'END_OF_TEXT'\n${textOf(kb * 1000)}\nEND_OF_TEXT`),
  })),
  ...[1000, 10_000].map((words) => ({
    name: `A command of ${words} words`,
    call: bash(`wc -l ${Array.from({ length: words }, (_, at) => `src/f${at}.txt`).join(" ")}`),
  })),
];
