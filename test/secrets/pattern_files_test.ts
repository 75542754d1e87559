import assert from "node:assert/strict";
import * as fc from "fast-check";
import { maskerFor } from "../../src/secrets/mask.ts";
import { fromPython } from "../../src/secrets/patterns/python_regex.ts";
import { Sandbox } from "../support/sandbox.ts";
import { githubToken } from "../builtins/secrets/fakes.ts";
import { after, before, editing, writing } from "../builtins/secrets/hook.ts";

const grepFile = (box: Sandbox, name: string, text: string) =>
  box.write(`${box.machine.folder("config", "grep")}/${name}`, text);
const verdict = async (box: Sandbox, text: string) =>
  (await before(box, writing("a.txt", text))).decision;

Deno.test("patterns.conf adds patterns that ignore case, and the reason shows neither pattern nor match", async () => {
  using box = new Sandbox();
  grepFile(box, "patterns.conf", "# ours\n\n  (?P<team>acme)-\\d{4}\\Z \r\n");
  const { reason } = await before(box, writing("a.txt", "id ACME-1234"));
  assert.match(reason!, /match for patterns\.conf:3 \(\*{4}\) in a\.txt:1/);
  assert.doesNotMatch(reason!, /acme/i);
  assert.equal(await verdict(box, "ACME-1234 and more"), undefined);
  assert.equal(await verdict(box, githubToken()), "block");
  box.write("b.txt", "acme-1234");
  assert.deepEqual(await before(box, editing("b.txt", "acme-1234", "gone")), {});
});

Deno.test("the old config chooses the policy, the files and whether our rules apply", async () => {
  using box = new Sandbox();
  const token = githubToken();
  grepFile(box, "patterns.conf", "alpha");
  box.write("~/extra.conf", "beta");
  grepFile(
    box,
    "config.toml",
    '[packs]\nbuiltin = false\nuser_patterns_file = ""\nextra_files = ["~/extra.conf"]',
  );
  assert.deepEqual(await Promise.all(["alpha", "beta", token].map((text) => verdict(box, text))), [
    undefined,
    "block",
    undefined,
  ]);
  assert.deepEqual(await after(box, token), {});

  grepFile(
    box,
    "config.toml",
    '[policy]\nmode = "advise"\n[meta]\nversion = 1\n[scan]\nmax_bytes = 1024',
  );
  const advice = await before(box, writing("a.txt", `${" ".repeat(5000)}alpha`));
  assert.deepEqual([advice.decision, advice.context?.length], [undefined, 1]);

  box.env.NXTGREP_CONFIG = box.write("~/other.toml", 'policy = "off"');
  assert.deepEqual(await before(box, writing("a.txt", token)), {});
  box.write("~/other.toml", "");
  box.env.NXTGREP_SKIP_DEFAULTS = "1";
  assert.deepEqual([await verdict(box, "alpha"), await verdict(box, token)], ["block", undefined]);
});

Deno.test("a bad pattern or key is reported by file and line, and the rest stays in force", async () => {
  using box = new Sandbox();
  grepFile(box, "patterns.conf", "alpha\n(unclosed\n");
  grepFile(box, "config.toml", 'policy = "loud"\n[packs]\nbuiltn = false');
  const { failure } = await before(box, writing("a.txt", "fine"));
  assert.match(
    failure!.cause,
    /config\.toml: "policy" must be .*"packs\.builtn" is not a known key.*patterns\.conf:2: not a/,
  );
  assert.deepEqual([await verdict(box, "alpha"), await verdict(box, githubToken())], [
    "block",
    "block",
  ]);
});

Deno.test("what the user's patterns match is masked in output and in our records", async () => {
  using box = new Sandbox();
  grepFile(box, "patterns.conf", "acme-\\d{4}");
  const masked = "id [nxthooks-masked:match-for-patterns-conf-1]";
  assert.equal((await after(box, "id ACME-1234")).output, masked);
  assert.equal((await maskerFor(box.machine))("id ACME-1234"), masked);
});

Deno.test("a broken file keeps its last good version in force, and the copy holds no literal", async () => {
  using box = new Sandbox();
  box.write("~/extra.conf", "beta\\d+");
  grepFile(box, "patterns.conf", "alpha\\d+\nopen-sesame");
  grepFile(box, "config.toml", '[packs]\nextra_files = ["~/extra.conf"]');
  assert.equal(await verdict(box, "fine"), undefined);
  assert.doesNotMatch(
    box.read(`${box.machine.folder("state")}/last-good-patterns.json`)!,
    /sesame/,
  );

  grepFile(box, "patterns.conf", "(alpha\\d+");
  grepFile(box, "config.toml", '[packs\nextra_files = ["~/extra.conf"]');
  assert.deepEqual([await verdict(box, "alpha1"), await verdict(box, "beta1")], ["block", "block"]);
  assert.match(
    (await before(box, writing("a.txt", "fine"))).failure!.cause,
    /last good version stays in force/,
  );

  grepFile(box, "patterns.conf", "");
  grepFile(box, "config.toml", "");
  assert.deepEqual([await verdict(box, "alpha1"), await verdict(box, "beta1")], [
    undefined,
    undefined,
  ]);
});

Deno.test("a pattern that would run for ever is stopped, and the call is refused", async () => {
  using box = new Sandbox();
  grepFile(box, "patterns.conf", "^(?=a)(a+)+$");
  const { decision, reason } = await before(box, writing("a.txt", `${"a".repeat(80)}!`), {
    timeoutMs: 500,
  });
  assert.equal(decision, "block");
  assert.match(reason!, /patterns\.conf:1 did not finish in time/);
});

Deno.test(
  "translated patterns match what Python matches",
  { ignore: Deno.build.os === "windows" },
  async () => {
    using box = new Sandbox();
    const atoms = [
      "a",
      "B",
      ".",
      "\\d",
      "\\.",
      "[]a]",
      "[^]b]",
      "[$.(]",
      "(?:a|b)",
      "\\n",
      "\\U00000061",
      "\\ ",
      "\\#",
    ];
    const repeated = fc.tuple(
      fc.constantFrom(...atoms),
      fc.constantFrom("", "", "*", "+?", "{,2}", "{2}"),
    );
    const piece = fc.oneof(
      repeated.map((parts) => parts.join("")),
      fc.constantFrom("\\A", "\\Z", "^", "$", "(?#x)", " "),
    );
    const pattern = fc.tuple(
      fc.constantFrom("", "(?i)", "(?s)", "(?m)", "(?x)", "(?P<n>a)(?P=n)"),
      fc.array(piece, { minLength: 1, maxLength: 4 }),
    ).map(([start, pieces]) => start + pieces.join(""));
    const text = fc.string({ unit: fc.constantFrom(..."aAb1.] \n#"), maxLength: 6 });
    const cases = await fc.sample(fc.tuple(pattern, text), { seed: 1, numRuns: 2000 });
    const script =
      "import json, re, sys; print(json.dumps([bool(re.search(p, t, re.I)) for p, t in json.load(sys.stdin)]))";
    const python = new Deno.Command("python3", {
      args: ["-c", "import sys; print(sys.executable)"],
    }).outputSync();
    const { stdout } = await box.exec([
      new TextDecoder().decode(python.stdout).trim(),
      "-c",
      script,
    ], {
      stdin: JSON.stringify(cases),
    });
    const expected = JSON.parse(stdout);
    assert.deepEqual(
      cases.filter(([source, text], at) => fromPython(source).test(text) !== expected[at]),
      [],
    );
  },
);
