// One suite, with the same hooks, for every harness whose table says that it is known live.
import assert from "node:assert/strict";
import { allHarnesses } from "../../src/harnesses/mod.ts";
import type { Driver } from "./rig/driver.ts";
import { Lab, type Scenario } from "./rig/lab.ts";
import { answers } from "./scenarios/answers.ts";
import { builtins } from "./scenarios/builtins.ts";
import { endings } from "./scenarios/endings.ts";
import { guard } from "./scenarios/guard.ts";
import { aftermath, install } from "./scenarios/install.ts";
import { interactive } from "./scenarios/interactive.ts";
import { styles } from "./scenarios/styles.ts";
import { subagent } from "./scenarios/subagent.ts";

const SCENARIOS: Record<string, Scenario> = {
  guard,
  answers,
  endings,
  subagent,
  builtins,
  styles,
  interactive,
  aftermath,
};

const selected = Deno.env.get("NXTHOOKS_LIVE_SELECTION");
assert.ok(selected, "Run this through `deno task test:live`, which takes the network away first");
const selection: { harnesses: string[]; scenarios: string[]; keep: boolean } = JSON.parse(selected);

/** All of them when none is named. */
function choose(known: readonly string[], named: readonly string[]): readonly string[] {
  for (const name of named) assert.ok(known.includes(name), `"${name}" is none of ${known.join(", ")}`);
  return named.length > 0 ? named : known;
}

const live = (await allHarnesses()).filter(({ known }) => known.how === "live");
const ids = choose(live.map(({ id }) => id), selection.harnesses);
const scenarios = choose(Object.keys(SCENARIOS), selection.scenarios);

for (const harness of live.filter(({ id }) => ids.includes(id))) {
  Deno.test(harness.id, async (test) => {
    const driver: Driver = (await import(`./drivers/${harness.id.replaceAll("-", "_")}.ts`)).default;
    await using lab = new Lab(harness, driver, selection.keep);
    if (!await lab.play(test, "install", install)) return;
    for (const name of scenarios) await lab.play(test, name, SCENARIOS[name]!);
    if (selection.scenarios.length > 0) return;
    await test.step("every claim in the table was shown, or is declared unproven", () => {
      assert.deepEqual(lab.claims.outstanding(), []);
    });
  });
}
