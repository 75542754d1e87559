import assert from "node:assert/strict";
import * as fc from "fast-check";
import { runChain } from "../../src/core/chain.ts";
import { capContext, contextLimit, distinct } from "../../src/core/context.ts";
import { fit, NOTHING_PENDING } from "../../src/core/fit.ts";
import { combine } from "../../src/core/merge.ts";
import { toolCall } from "../../src/core/tools.ts";

const seeded = { seed: 1, numRuns: 300 };
const STRENGTH = [undefined, "approve", "ask", "block"];
const answer = fc.record({
  decision: fc.constantFrom(...STRENGTH),
  reason: fc.string(),
  context: fc.array(fc.string(), { maxLength: 3 }),
});

Deno.test("the strongest decision wins, however the answers are grouped, and no context is lost", async () => {
  await fc.assert(
    fc.property(fc.array(answer), fc.array(answer), (some, others) => {
      const all = [...some, ...others];
      const strongest = STRENGTH[
        Math.max(
          0,
          ...all.map(({ decision }) => STRENGTH.indexOf(decision)),
        )
      ];
      assert.equal(combine(all).decision, strongest);
      assert.equal(combine([combine(others), combine(some)]).decision, strongest);
      assert.deepEqual(combine(all).context, all.flatMap(({ context }) => context));
    }),
    seeded,
  );
});

Deno.test("capped context fits, is a prefix of the whole, and says when it is cut", async () => {
  const items = fc.array(
    fc.string({ unit: fc.constantFrom("a", "b", " ", "\n", "😀"), maxLength: 200, size: "max" }),
    {
      maxLength: 8,
    },
  );
  await fc.assert(
    fc.property(items, fc.integer({ min: 256, max: 600 }), (list, limit) => {
      const whole = distinct(list).join("\n\n");
      const { text, truncated } = capContext([...list, ...list], limit);
      const kept = text.replace(/\n\n\[nxthooks\] additional advisory context omitted$/, "");
      assert([...text].length <= limit && text.isWellFormed());
      // Up to two texts always have room for a share each.
      if (distinct(list).length <= 2) {
        for (const item of distinct(list)) {
          assert(kept.includes([...item].slice(0, 90).join("").trimEnd()));
        }
      }
      assert.deepEqual([truncated, kept !== text], Array(2).fill([...whole].length > limit));
      if (!truncated) assert.equal(text, whole);
    }),
    seeded,
  );
  assert.deepEqual([undefined, "10", "1e3", "5000"].map(contextLimit), [4000, 256, 4000, 5000]);
});

Deno.test("a verdict holds only what the harness can do, and an objection before a tool is never dropped", async () => {
  const can = fc.subarray(["ask", "approve", "rewrite", "context", "message"]).map((
    some,
  ) => ["block", ...some]);
  await fc.assert(
    fc.property(
      answer,
      can,
      fc.option(fc.constant({ command: "new" }), { nil: undefined }),
      (given, can, args) => {
        const { verdict, waiting } = fit(given, {
          event: "before_tool",
          can,
          args,
          waiting: NOTHING_PENDING,
          contextLimit: 4000,
        });
        if (verdict.decision) assert(can.includes(verdict.decision));
        if (given.decision === "block" || given.decision === "ask") {
          assert(["block", given.decision].includes(verdict.decision));
        }
        if (args) {
          assert(
            verdict.decision === "block" || (verdict.args === args && can.includes("rewrite")),
          );
        }
        assert.equal(
          can.includes("context") ? verdict.context : waiting.context.join("\n\n"),
          distinct(given.context).join("\n\n"),
        );
      },
    ),
    seeded,
  );
});

Deno.test("whatever finishes first, rewrites chain in one order and every guard sees the final input", async () => {
  const hooks = fc.array(
    fc.record({ order: fc.integer({ min: 0, max: 2 }), rewrites: fc.boolean() }),
    { maxLength: 6 },
  )
    .map((list) =>
      list.map((hook, at) => ({ ...hook, name: `h${at}`, policy: "enforce", tier: "user" }))
    );
  const tool = toolCall("Bash", { command: "start" }, {
    tools: {},
    place: { os: "linux", home: "/", cwd: "/" },
  });
  await fc.assert(
    fc.asyncProperty(hooks, fc.scheduler(), async (list, scheduler) => {
      const lastSeen = new Map();
      const runner = {
        async run(hook, call, mayRewrite) {
          await scheduler.schedule(Promise.resolve());
          const { command } = call.tool.uses[0].input;
          const input = hook.rewrites && mayRewrite
            ? { command: `${command} ${hook.name}` }
            : undefined;
          lastSeen.set(hook, input?.command ?? command);
          return { hook, effective: { input } };
        },
        hooksReachedBy: () => [],
        rewrite: (call, input) => ({ ...call, tool: call.tool.withInput(input) }),
      };
      const chain = await scheduler.waitFor(runChain(list, { event: "before_tool", tool }, runner));
      const rewriters = list.filter(({ rewrites }) => rewrites).sort((a, b) => a.order - b.order);
      const final = ["start", ...rewriters.map(({ name }) => name)].join(" ");
      assert.equal(chain.call.tool.args.command, final);
      assert.deepEqual([...lastSeen.values()], list.map(() => final));
    }),
    seeded,
  );
});
