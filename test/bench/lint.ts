// What nxtlint adds to a call, apart from the linter's own time. It needs the live suite's ruff.
//   deno task build && deno run -A test/bench/lint.ts
import { LINTERS } from "../../src/builtins/lint/linters.ts";
import { VENV } from "../live/rig/programs.ts";
import { bash, write } from "../support/sandbox.ts";
import { floor, ourHome, removeBoxes, wired } from "./homes.ts";
import { against, interleave, printTable } from "./timing.ts";

const GOAL = 2.2;

export async function benchLint(rounds: number) {
  const box = await ourHome(["nxtlint"]);
  const code = "import os\n\n\ndef where():\n    return os.getcwd()\n\n\nprint(missing)\n";
  // A new session each round, so that nothing is remembered and ruff runs every time.
  const change = { session_id: "session-ROUND", ...write(box.write("app.py", code), code) };
  const { args } = LINTERS.find(({ name }) => name === "ruff");
  const figures = await interleave({
    floor: floor(),
    ruff: {
      command: [`${VENV}/bin/ruff`, ...args, "app.py"],
      cwd: box.project,
      env: box.env,
      prints: /F821/,
    },
    off: wired(await ourHome([]), bash("make test"), /^$/, "PostToolUse"),
    nothing: wired(box, bash("make test"), /^$/, "PostToolUse"),
    before: wired(box, { ...change, session_id: "other-ROUND" }, /^$/),
    after: wired(box, change, /app\.py:8 F821/, "PostToolUse"),
  }, rounds);

  function row(name: string, { ms }, linterMs?: number) {
    const floors = (ms - (linterMs ?? 0)) / figures.floor.ms;
    const total = `${floors.toFixed(2)}${linterMs ? " + ruff" : ""}`;
    return [name, `${ms.toFixed(1)} ms`, total, linterMs ? against(floors <= GOAL, `${GOAL}`) : ""];
  }
  printTable(
    `Lint. Floor: ${figures.floor.ms.toFixed(1)} ms; ruff: ${figures.ruff.ms.toFixed(1)} ms.`,
    [
      ["Case", "Median", "Floors", "Goal"],
      row("nxtlint off", figures.off),
      row("A call with no file to lint", figures.nothing),
      row("Before a turn's first change to a Python file", figures.before, figures.ruff.ms),
      row("After a change to a Python file", figures.after, figures.ruff.ms),
    ],
  );
}

if (import.meta.main) await benchLint(45).finally(removeBoxes);
