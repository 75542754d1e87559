// The resident dispatcher's round trip and memory, measured from inside the installed client.
//   deno run -A test/bench/resident.ts
import { loadDirectory } from "../../src/directory/load.ts";
import { Sandbox } from "../support/sandbox.ts";

export interface Timing {
  readonly medianMs: number;
  readonly p95Ms: number;
}

export interface MemorySample {
  readonly events: number;
  readonly serverMiB: number;
  readonly clientMiB: number;
}

const TYPED = `export default {
  event: "PreToolUse",
  matcher: "Bash",
  run: () => ({ decision: "deny", reason: "by-typed" }),
};
`;

async function installed({ builtins }: { builtins: boolean }): Promise<Sandbox> {
  const box = new Sandbox();
  const { code, stdout, stderr } = await box.run(["install", "--harnesses", "pi"]);
  if (code !== 0) throw new Error(`install failed:\n${stdout}${stderr}`);
  const { hooks } = await loadDirectory(box.machine);
  if (!builtins) box.config(hooks.map(({ name }) => `[hooks.${name}]\nenabled = false\n`).join(""));
  box.hook("rule", { commands: ["^rule"], block: "by-rule" });
  return box;
}

async function probe(box: Sandbox, job: object) {
  const script = `${import.meta.dirname}/resident_probe.ts`;
  const command = [
    Deno.execPath(),
    "run",
    "-A",
    "--no-config",
    "--no-lock",
    script,
    JSON.stringify(job),
  ];
  const { code, stdout, stderr } = await box.exec(command, { timeoutMs: 900_000 });
  if (code !== 0) throw new Error(`The probe failed:\n${stderr}`);
  return JSON.parse(stdout);
}

type Case = "noHook" | "rule" | "shHook" | "bareSpawn" | "typedHook" | "builtins";

/** `builtins` is a shell call with the default hooks on. In every other case they are off. */
export async function residentRoundTrips(rounds = 1000): Promise<Record<Case, Timing>> {
  using box = await installed({ builtins: false });
  const quick = await probe(box, {
    rounds,
    cases: { noHook: ["echo hello"], rule: ["rule", "by-rule"] },
  });

  box.hook("sh", { commands: ["^sh"], script: "echo by-script >&2; exit 2" });
  const spawning = { shHook: ["sh", "by-script"], bareSpawn: box.path("~/scripts/sh.sh") };
  const scripts = await probe(box, { rounds: rounds / 4, cases: spawning });

  box.write(`${box.hooksDirectory}/typed.hook.ts`, TYPED);
  const typed = await probe(box, {
    rounds: rounds / 10,
    cases: { typedHook: ["typed", "by-typed"] },
  });

  using usual = await installed({ builtins: true });
  const builtins = await probe(usual, { rounds: rounds / 4, cases: { builtins: ["echo hello"] } });
  return { ...quick, ...scripts, ...typed, ...builtins };
}

/** Resident memory after each tenth of the events. Half of them match a rule. */
export async function residentMemory(events = 100_000): Promise<MemorySample[]> {
  using box = await installed({ builtins: false });
  box.hook("pid", { commands: ["^pid"], script: "echo CTX:$PPID" });
  return await probe(box, { events });
}

if (import.meta.main) {
  console.table(await residentRoundTrips());
  console.table(await residentMemory());
}
