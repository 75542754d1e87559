// The resident dispatcher, beside the process that the Python NxtHooks' plugins start for each
// event.
import { PYTHON_NXTHOOKS } from "../live/rig/programs.ts";
import { pythonHome } from "./peers.ts";
import { residentMemory, residentRoundTrips } from "./resident.ts";
import { against, interleave, printTable } from "./timing.ts";

export async function benchPlugins(rounds: number) {
  const box = await pythonHome();
  const runner = `${box.machine.folder("data")}/lib/run_nxthooks.py`;
  const command = [
    `${PYTHON_NXTHOOKS}/bin/python`,
    runner,
    "dispatch",
    "--harness",
    "pi",
    "--out",
    "json",
  ];
  const stdin = JSON.stringify({
    event: "before_tool",
    cwd: box.project,
    tool: "bash",
    args: { command: "echo hello" },
  });
  const { python } = await interleave(
    { python: { command, stdin, cwd: box.project, env: box.env, prints: /allow/ } },
    rounds,
  );
  const times = await residentRoundTrips();
  const row = (
    name: string,
    { medianMs, p95Ms },
    goal?: number,
    beside = "",
  ) => [
    name,
    `${medianMs.toFixed(2)} ms`,
    `${p95Ms.toFixed(2)} ms`,
    goal ? against(medianMs <= goal, `${goal.toFixed(1)} ms`) : "",
    beside,
  ];
  const ratio = ({ medianMs }) =>
    `${python.ms.toFixed(0)} ms, ${(python.ms / medianMs).toFixed(0)}x`;
  printTable("Resident, timed inside the plugin's client.", [
    ["Case", "Median", "p95", "Goal", "Python NxtHooks"],
    row("No hook", times.noHook, 1, ratio(times.noHook)),
    row("A rule", times.rule, 1, ratio(times.rule)),
    row("A bare spawn of the sh hook", times.bareSpawn),
    row("One sh hook", times.shHook, times.bareSpawn.medianMs + 3),
    row("A typed hook", times.typedHook, 2),
    row("Read-only shell: all built-ins", times.builtins, 1),
  ]);
  const memory = await residentMemory();
  console.log(
    `\nThe server's memory after each 10,000 events, in MiB: ${
      memory.map(({ serverMiB }) => serverMiB.toFixed(0)).join(", ")
    }`,
  );
}
