// Whatever the hooks do, each harness gets a block that it obeys exactly when the contract says so.
import assert from "node:assert/strict";
import { registerHooks } from "node:module";
import * as fc from "fast-check";
import { EVENTS, isStop } from "../../src/core/events.ts";
import { dispatch } from "../../src/dispatch/dispatch.ts";
import { supportFor } from "../../src/harnesses/harness.ts";
import { remove } from "../../src/system/files.ts";
import { callsOf, SUBJECTS } from "../support/harnesses/mod.ts";
import { PROJECT } from "../support/harnesses/model.ts";
import { Sandbox } from "../support/sandbox.ts";
import { BEHAVIOURS, MARK, runsForReal } from "./behaviours.ts";
import { type Circumstances, expected, type MixedHook } from "./oracle.ts";
import { posix, withoutBuiltins } from "./support.ts";

const MADE_UP_PROCESS = import.meta.resolve("./made_up_process.ts");
const NAMES = Object.keys(BEHAVIOURS);
const often = (weight: number, usual, ...others) =>
  fc.constantFrom(...Array(weight).fill(usual), ...others);

function mixesOf(names: string[]): fc.Arbitrary<MixedHook[]> {
  // Blocks hide all else, so the milder behaviours come up more often.
  const mild = ["rewrites", "rewrites", "asks", "allows", "crashes", "refuses what was rewritten"];
  const hook = fc.record({
    behaviour: fc.oneof(fc.constantFrom(...names), fc.constantFrom(...mild)),
    policy: often(5, "enforce", "advise", "advise", "off"),
    fail: often(2, "open", "closed"),
    order: often(2, 0, -1, 1),
    approve: fc.boolean(),
    matches: often(8, "everything", "nothing", "what was rewritten"),
  });
  const settled = hook.filter((it) =>
    it.behaviour !== "rewrites" || it.matches !== "what was rewritten"
  );
  return fc.array(settled, { minLength: 1, maxLength: 5 });
}

/** For each harness: a shell call, twice over, and one payload of each other event. */
const STAGES = SUBJECTS.map((subject) => {
  const calls = callsOf(subject).filter(({ call }) => !call.ignore && !call.tool?.split);
  const others = EVENTS.filter((event) => event !== "before_tool").flatMap((event) => {
    const found = calls.find(({ call }) => call.event === event);
    const blocks = supportFor(subject.harness, event)?.can.includes("block");
    return found && (blocks || event === "after_tool" || event === "prompt_submit") ? [found] : [];
  });
  const shell = { wired: "before_tool", payload: subject.model.shell("deploy") };
  return { ...subject, events: [shell, shell, ...others] };
});

async function prepared(box: Sandbox): Promise<Sandbox> {
  await withoutBuiltins(box);
  NAMES.forEach((name, at) =>
    box.write(`~/scripts/${at}`, `${BEHAVIOURS[name].script}\n`.replace(/^(?!#!)/, "#!/bin/sh\n"))
  );
  return box;
}

function install(box: Sandbox, mix: MixedHook[]): void {
  const entries = mix.map(({ behaviour, matches, ...keys }, at) => {
    const own = BEHAVIOURS[behaviour].keys ?? {};
    const source = own.command || own.block || own.ask
      ? {}
      : { source: box.path(`~/scripts/${NAMES.indexOf(behaviour)}`) };
    const commands = matches === "everything" ? [] : [matches === "nothing" ? "^never$" : MARK];
    const entry = {
      name: `h${at}`,
      events: EVENTS,
      timeout_ms: 100_000,
      ...commands[0] && { commands },
      ...keys,
      ...source,
      ...own,
    };
    return `[[hook]]\n${
      Object.entries(entry).map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`).join("")
    }`;
  });
  box.write(`${box.hooksDirectory}/mix.toml`, entries.join(""));
  remove(`${box.machine.folder("state")}/sessions`);
}

/** Plays one event and what follows from it, and gives the decisions that the harness took. */
async function play(
  box: Sandbox,
  mix: MixedHook[],
  { stage, pick, state, send },
): Promise<string[]> {
  const { harness, model, events } = stage;
  const { wired, payload: given } = events[pick % events.length];
  const taken: string[] = [];

  async function step(original, history: Partial<Circumstances> = {}) {
    const payload = JSON.parse(JSON.stringify(original).replaceAll(PROJECT, box.project));
    const call = harness.decode(payload, wired, box.machine);
    const event = state === "sound" ? call.event : wired;
    const can = supportFor(harness, event)!.can.filter((it) =>
      state !== "sound" || !call.cannot?.includes(it)
    );
    const hasCommand = call.tool?.uses[0].name === "Bash";
    const { offers, ...wanted } = expected(mix, {
      event,
      can,
      hasCommand,
      payload: state,
      ...history,
    });
    const effect = model.read(await send(harness.id, wired, payload), event, payload);
    const decision = ["block", "ask", "approve"].find((it) => effect[it]);
    const marksIn = (value: unknown) => JSON.stringify(value ?? "").split(MARK).length - 1;
    const rewrites = decision === "block" ? 0 : marksIn(effect.args);
    const got = { ...decision && { decision }, ...rewrites > 0 && { rewrites } };
    // A harness that cannot ask about a rewritten call falls to the safe side.
    const offered = wanted.decision === "ask" && wanted.rewrites && decision === "block"
      ? wanted.rewrites
      : offers;
    assert.deepEqual(
      got,
      offered ? { decision: "block" } : wanted,
      `${harness.id} ${event} ${JSON.stringify([history, got, wanted])}`,
    );
    if (offered) {
      assert(
        effect.block.includes(Array(offered).fill(MARK).join(" ")),
        "the block gives the input to use",
      );
    }
    taken.push(`${harness.id} ${event} ${decision ?? "none"}`);
    return { event, decision, offers: offered };
  }

  let { event, decision, offers } = await step(given);
  if (offers && event === "before_tool") {
    await step(model.shell(`deploy${` ${MARK}`.repeat(offers)}`), { wasOffered: true });
  }
  for (let continuations = 1; isStop(event) && decision; continuations++) {
    ({ decision } = await step(given, { continuations }));
  }
  return taken;
}

Deno.test(
  "thousands of mixes of hooks and harnesses block exactly when they should",
  posix,
  async () => {
    using box = await prepared(new Sandbox());
    registerHooks({
      resolve: (specifier, context, next) =>
        context.parentURL?.endsWith("/run_program.ts") && specifier.endsWith("/process.ts")
          ? next(MADE_UP_PROCESS, context)
          : next(specifier, context),
    });
    const seen = new Set<string>();
    const property = fc.asyncProperty(
      mixesOf(NAMES),
      fc.nat(999),
      often(14, "sound", "garbled", "too large"),
      async (mix, pick, state) => {
        install(box, mix);
        const broken = state === "sound" ? {} : { payload: {}, unreadable: { why: state } };
        const send = async (harness, event, payload) =>
          (await dispatch({ harness, event, payload, ...broken }, box.machine)).reply;
        for (const [at, stage] of STAGES.entries()) {
          for (const taken of await play(box, mix, { stage, pick: pick + at, state, send })) {
            seen
              .add(taken);
          }
        }
      },
    );
    await fc.assert(property, { seed: 8, numRuns: 250 });

    // Each harness was both stopped and let through, on every event that it can block.
    const wanted = SUBJECTS.flatMap(({ harness }) =>
      EVENTS.filter((event) => supportFor(harness, event)?.can.includes("block"))
        .flatMap((event) => [`${harness.id} ${event} block`, `${harness.id} ${event} none`])
    );
    assert.deepEqual(wanted.filter((it) => !seen.has(it)), []);
  },
);

Deno.test("so do mixes of real scripts, through the program", posix, async () => {
  using box = await prepared(new Sandbox());
  const send = (harness, event, payload) =>
    box.run(["dispatch", "--harness", harness, "--out", "native", event], {
      stdin: JSON.stringify(payload),
    });
  const names = NAMES.filter((name) => runsForReal(BEHAVIOURS[name]));
  const alone = names.map((
    behaviour,
  ) => [{
    behaviour,
    policy: "enforce",
    fail: "closed",
    order: 0,
    approve: true,
    matches: "everything",
  }]);
  for (
    const [at, mix] of [...alone, ...await fc.sample(mixesOf(names), { seed: 8, numRuns: 16 })]
      .entries()
  ) {
    install(box, mix);
    const stage = STAGES[at % STAGES.length];
    await play(box, mix, { stage, pick: at < alone.length ? 0 : at, state: "sound", send })
      .catch((cause) => Promise.reject(new Error(JSON.stringify(mix), { cause })));
  }
});
