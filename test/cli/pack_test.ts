import assert from "node:assert/strict";
import { parse } from "smol-toml";
import pack from "../../nxtpack.json" with { type: "json" };
import { CONTRACT } from "../../src/core/version.ts";
import { HARNESS_IDS } from "../../src/harnesses/mod.ts";
import { listDirectory } from "../../src/system/files.ts";
import { REPOSITORY, Sandbox } from "../support/sandbox.ts";

async function ask(box, request) {
  const { code, stdout } = await box.run(["pack"], {
    stdin: typeof request === "string" ? request : JSON.stringify(request),
  });
  return { code, ...JSON.parse(stdout) };
}

Deno.test("describe gives each field its value or its default, and writes nothing", async () => {
  using box = new Sandbox();
  const document = { policy: { default: "advise" }, another_tool: { key: 1 } };
  const { revision, ...described } = await ask(box, { action: "describe", document });
  const list = (key) => ({
    path: ["scope", key],
    present: false,
    suggested: [],
    collection: "array",
    item_template: "",
  });
  const policy = {
    path: ["policy", "default"],
    present: true,
    suggested: "advise",
    enum: ["enforce", "advise", "shadow", "off"],
  };
  assert.deepEqual(described, {
    code: 0,
    ok: true,
    valid: true,
    fields: [policy, list("include"), list("exclude")],
  });
  assert.deepEqual(described.fields.map(({ path }) => path), pack.configuration.fields.machine);
  assert.match(revision, /^[0-9a-f]{64}$/);
  assert.deepEqual(await ask(box, { action: "validate", document }), {
    code: 0,
    ok: true,
    revision,
    valid: true,
  });
  assert.deepEqual([listDirectory(box.home), listDirectory(box.project)], [[], []]);
});

Deno.test("a bad request or document is rejected in JSON, with the cause", async () => {
  using box = new Sandbox();
  const validate = (document) => ({ action: "validate", document });
  const cases = [
    [
      validate({ policy: { default: "advice" } }),
      /"default" cannot be "advice". Did you mean "advise"/,
    ],
    [validate({ scope: { include: "~/src" } }), /"include" must be a list/],
    [validate({ scope: { include: null } }), /"scope.include" is null/],
    [validate({ lint: { off: ["ruf"] } }), /Did you mean "ruff"/],
    [{ ...validate({}), extra: 1 }, /only "action"/],
    ["not json", /must be a JSON object/],
    [" ".repeat(4 * 1024 * 1024 + 1), /larger than 4 MiB/],
  ];
  for (const [request, cause] of cases) {
    const { code, ok, error } = await ask(box, request);
    assert.deepEqual([code, ok], [1, false]);
    assert.match(error, /^Native Hooks configuration rejected: /);
    assert.match(error, cause);
  }
});

Deno.test("the host files name our contract and our harnesses", () => {
  const { contractVersion, projections } = parse(
    Deno.readTextFileSync(`${REPOSITORY}/component.toml`),
  );
  assert.deepEqual([contractVersion, projections], [CONTRACT, HARNESS_IDS]);
  assert.deepEqual(pack.operations.hooks.install.field_specs.harness.choices, HARNESS_IDS);
});
