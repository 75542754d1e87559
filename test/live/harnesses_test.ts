// One suite, with the same hooks, for every harness whose table says that it is known live.
import assert from "node:assert/strict";
import { allHarnesses } from "../../src/harnesses/mod.ts";
import { Lab, type Scenario } from "./rig/lab.ts";
import { SELECTION } from "./rig/selection.ts";
import { answers } from "./scenarios/answers.ts";
import { builtins } from "./scenarios/builtins.ts";
import { endings } from "./scenarios/endings.ts";
import { guard } from "./scenarios/guard.ts";
import { aftermath, install } from "./scenarios/install.ts";
import { interactive } from "./scenarios/interactive.ts";
import { rules } from "./scenarios/rules.ts";
import { safety } from "./scenarios/safety.ts";
import { styles } from "./scenarios/styles.ts";
import { subagent } from "./scenarios/subagent.ts";
import { undo } from "./scenarios/undo.ts";

const SCENARIOS: Record<string, Scenario> = {
  guard,
  rules,
  answers,
  endings,
  subagent,
  builtins,
  undo,
  safety,
  styles,
  interactive,
  aftermath,
};

/** What `--ci` leaves out on a slow harness. The scenarios of guards and built-ins always run. */
const LEFT_TO_THE_FULL_RUN = [
  "answers",
  "endings",
  "subagent",
  "styles",
  "interactive",
  "aftermath",
];

/** All of them when none is named. */
function choose(known: readonly string[], named: readonly string[]): readonly string[] {
  for (const name of named) {
    assert.ok(known.includes(name), `"${name}" is none of ${known.join(", ")}`);
  }
  return named.length > 0 ? named : known;
}

const live = (await allHarnesses()).filter(({ known }) => known.how === "live");
const ids = choose(live.map(({ id }) => id), SELECTION.harnesses);
const scenarios = choose(Object.keys(SCENARIOS), SELECTION.scenarios);

for (const id of ids) {
  Deno.test(id, async (test) => {
    await using lab = await Lab.open(id);
    if (!await lab.play(test, "install", install)) return;
    const skipped = SELECTION.ci && lab.driver.slow ? LEFT_TO_THE_FULL_RUN : [];
    for (const name of scenarios.filter((each) => !skipped.includes(each))) {
      await lab.play(test, name, SCENARIOS[name]!);
    }
    if (SELECTION.scenarios.length > 0 || skipped.length > 0) return;
    await test.step("every claim in the table was shown, or is declared unproven", () => {
      assert.deepEqual(lab.claims.outstanding(), []);
    });
  });
}
