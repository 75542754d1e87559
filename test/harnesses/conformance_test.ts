// What every harness must do alike. Answers are judged by each harness's model, in
// test/support/harnesses.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import type { Ability } from "../../src/core/abilities.ts";
import type { Call } from "../../src/core/call.ts";
import { buildEnvelope } from "../../src/core/envelope.ts";
import { type EventName, EVENTS } from "../../src/core/events.ts";
import { NO_OBJECTION, type Verdict } from "../../src/core/verdict.ts";
import { type Harness, supportFor } from "../../src/harnesses/harness.ts";
import { HARNESS_IDS } from "../../src/harnesses/mod.ts";
import { callsOf, MACHINE, type Subject, SUBJECTS } from "../support/harnesses/mod.ts";
import { type Effect, FILE, type Json, PROJECT } from "../support/harnesses/model.ts";
import { bash, EDIT, WRITE } from "../support/harnesses/shared/seen.ts";

const AWKWARD = 'a "quoted" line, a \\ and <é>\nand another';

const VERDICTS: Record<Ability, (call: Call) => [Partial<Verdict>, Effect] | undefined> = {
  block: () => [{ decision: "block", reason: AWKWARD }, { block: AWKWARD }],
  ask: () => [{ decision: "ask", reason: AWKWARD }, { ask: AWKWARD }],
  approve: () => [{ decision: "approve" }, { approve: true }],
  rewrite({ tool }) {
    const { name, input } = tool?.uses[0] ?? {};
    const change = name === "Bash"
      ? { command: "echo new" }
      : name === "Write"
      ? { content: "new" }
      : undefined;
    const args = change && !tool?.split && tool?.withInput?.({ ...input, ...change }).args;
    return args ? [{ args }, { args }] : undefined;
  },
  // A subagent's result has no one place for its text.
  replace: ({ tool }) =>
    tool?.uses[0]?.name === "Agent" ? undefined : [{ output: AWKWARD }, { output: AWKWARD }],
  context: () => [{ context: AWKWARD }, { context: AWKWARD }],
  halt: () => [{ halt: AWKWARD }, { halt: AWKWARD }],
  message: () => [{ message: AWKWARD }, { message: AWKWARD }],
};

function seen(harness: Harness, call: Call): Record<string, unknown> {
  const uses = call.tool?.uses.map(({ name, input }) => [name, input]);
  return {
    ...buildEnvelope(call, { harness: harness.id, project: PROJECT }),
    ignore: call.ignore || undefined,
    cannot: call.cannot,
    uses,
  };
}

function pick(object: Record<string, unknown>, like: object): Record<string, unknown> {
  return Object.fromEntries(Object.keys(like).map((key) => [key, object[key]]));
}

function abilitiesOf(harness: Harness, call: Call): Ability[] {
  return (supportFor(harness, call.event)?.can ?? []).filter((ability) =>
    !call.cannot?.includes(ability)
  );
}

function effectOf({ harness, model }: Subject, call: Call, verdict: Partial<Verdict>): Effect {
  return model.read(harness.encode({ ...NO_OBJECTION, ...verdict }, call), call.event, call.raw);
}

/**
 * The fixtures, each with a few values at any depth replaced by arbitrary JSON; and objects with
 * nothing familiar.
 */
function strangePayloads({ payloads }: Subject): fc.Arbitrary<Json> {
  const junk = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom(null, "", [null], "constructor", "__proto__"),
  );
  const spoil = (value: Json, route: number[], replacement: unknown): Json => {
    const keys = typeof value === "object" && value !== null ? Object.keys(value) : [];
    if (route.length === 0 || keys.length === 0) return replacement;
    const key = keys[route[0]! % keys.length]!;
    return Object.assign(structuredClone(value), {
      [key]: spoil(value[key], route.slice(1), replacement),
    });
  };
  const damage = fc.array(fc.tuple(fc.array(fc.nat(99), { minLength: 1, maxLength: 4 }), junk), {
    maxLength: 3,
  });
  return fc.oneof(
    { weight: 1, arbitrary: fc.dictionary(fc.string(), junk) },
    {
      weight: 9,
      arbitrary: fc.tuple(fc.constantFrom(...Object.values(payloads)), damage).map((
        [payload, blows],
      ) => blows.reduce((spoilt, [route, value]) => spoil(spoilt, route, value), payload)),
    },
  );
}

Deno.test("every harness has a model", () => {
  assert.deepEqual(SUBJECTS.map(({ harness }) => harness.id), HARNESS_IDS);
});

for (const subject of SUBJECTS) {
  const { harness, model, payloads } = subject;
  const { id } = harness;
  const before = (payload: Json) => seen(harness, harness.decode(payload, "before_tool", MACHINE));

  Deno.test(`${id}: its table spells each event as its model does`, () => {
    const supported = EVENTS.filter((event) => supportFor(harness, event));
    const natives = supported.map((event) => [event, supportFor(harness, event)!.native]);
    assert.deepEqual(Object.fromEntries(natives), model.events);
    const further = [...harness.ownEvents ?? [], ...harness.alsoWired ?? []];
    assert.deepEqual(further.filter((name) => !model.otherEvents?.includes(name)), []);
  });

  Deno.test(`${id}: each fixture decodes to the expected envelope`, () => {
    assert.deepEqual(Object.keys(payloads).sort(), Object.keys(model.fixtures).sort());
    const untouched = structuredClone(payloads);
    for (const { name, wired, expected, call } of callsOf(subject)) {
      const whole = { name, event: wired, ignore: undefined, raw: untouched[name], ...expected };
      assert.deepEqual(pick({ ...seen(harness, call), name }, whole), whole);
      assert.ok(call.cwd.startsWith(PROJECT), `${name} has the cwd "${call.cwd}"`);
    }
  });

  Deno.test(`${id}: the same shell call, write and edit look the same to a hook`, () => {
    const shell = bash("echo hello > a.txt");
    assert.deepEqual(pick(before(model.shell("echo hello > a.txt")), shell), shell);
    for (const path of [FILE, "a.txt", "./sub/../a.txt"]) {
      assert.deepEqual(pick(before(model.write(path, "hello\n")), WRITE), WRITE);
      if (model.edit) assert.deepEqual(pick(before(model.edit(path, "hello", "bye")), EDIT), EDIT);
    }
  });

  Deno.test(`${id}: the payload that doctor sends is a shell call`, () => {
    const expected = { ...bash("true"), cwd: PROJECT, ignore: undefined };
    assert.deepEqual(
      pick(before(harness.setup(MACHINE).shellPayload("true", PROJECT)), expected),
      expected,
    );
  });

  Deno.test(`${id}: no objection has no effect, also after a fault of ours`, () => {
    for (const { name, call } of callsOf(subject)) {
      assert.deepEqual(effectOf(subject, call, {}), {}, name);
    }
    for (const event of EVENTS) {
      assert.deepEqual(
        effectOf(subject, { event, raw: {}, cwd: "", sessionId: "", fields: {} }, {}),
        {},
        event,
      );
    }
  });

  Deno.test(`${id}: its model obeys each ability that its table claims`, () => {
    const unshown = new Set(EVENTS.flatMap((event) => {
      const support = supportFor(harness, event);
      return support ? [event, ...support.can.map((ability) => `${event} ${ability}`)] : [];
    }));
    for (const { name, call } of callsOf(subject).filter(({ call }) => !call.ignore)) {
      unshown.delete(call.event);
      for (const ability of abilitiesOf(harness, call)) {
        const [verdict, expected] = VERDICTS[ability](call) ?? [];
        if (!verdict) continue;
        assert.deepEqual({ name, ...effectOf(subject, call, verdict) }, { name, ...expected });
        unshown.delete(`${call.event} ${ability}`);
      }
    }
    assert.deepEqual([...unshown], [], "no fixture shows these");
  });

  Deno.test(`${id}: context and a message beside a verdict do not weaken it`, () => {
    for (const { name, call } of callsOf(subject).filter(({ call }) => !call.ignore)) {
      const can = abilitiesOf(harness, call);
      const notes = {
        context: can.includes("context") ? "A note." : "",
        message: can.includes("message") ? "Hi." : "",
      };
      for (
        const ability of can.filter((ability) => ability !== "context" && ability !== "message")
      ) {
        const [verdict, expected = {}] = VERDICTS[ability](call) ?? [];
        if (!verdict) continue;
        const { output, ...rest } = effectOf(subject, call, { ...verdict, ...notes });
        if (ability === "block") {
          // A harness that drops context beside a refusal gets it after the reason.
          assert.ok(rest.block?.startsWith(AWKWARD), `${name}: the refusal is lost`);
        } else if (ability !== "replace") {
          assert.deepEqual(pick(rest, expected), expected, `${name}: ${ability}`);
        } else {
          assert.ok(output?.startsWith(AWKWARD), `${name}: the new output is lost`);
          assert.ok(
            `${output}${rest.context}`.includes(notes.context),
            `${name}: the context is lost`,
          );
        }
      }
    }
  });

  Deno.test(`${id}: any JSON object is decoded and answered`, () => {
    const events = fc.constantFrom<EventName>(
      ...EVENTS.filter((event) => supportFor(harness, event)),
    );
    const property = fc.property(
      strangePayloads(subject),
      events,
      fc.jsonValue({ maxDepth: 2 }),
      (payload, event, output) => {
        const call = harness.decode(payload, event, MACHINE);
        const envelope = seen(harness, call);
        assert.equal(call.raw, payload);
        for (const key of ["cwd", "session_id", "prompt", "tool", "tool_name", "tool_output"]) {
          assert.equal(typeof envelope[key], "string", key);
        }
        const can = abilitiesOf(harness, call);
        const verdicts = [
          {},
          ...can.map((ability) =>
            ability === "replace" ? { output } : VERDICTS[ability](call)?.[0]
          ),
        ];
        for (const verdict of verdicts) {
          const { stdout } = harness.encode({ ...NO_OBJECTION, ...verdict }, call);
          for (const line of stdout.split("\n").filter(Boolean)) JSON.parse(line);
        }
        if (can.includes("block")) {
          assert.equal(effectOf(subject, call, VERDICTS.block(call)![0]).block, AWKWARD);
        }
      },
    );
    return fc.assert(property, { seed: 5, numRuns: 200 });
  });
}
