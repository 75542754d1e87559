import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseFrontMatter } from "../../src/directory/front_matter.ts";
import { loadDirectory } from "../../src/directory/load.ts";
import { misplacedHooks } from "../../src/directory/misplaced_hooks.ts";
import { Sandbox } from "../support/sandbox.ts";

async function read(box: Sandbox, files: Record<string, string>) {
  for (const [name, text] of Object.entries(files)) {
    box.write(`${box.hooksDirectory}/${name}`, text);
  }
  const { hooks, problems } = await loadDirectory(box.machine, "", { remember: true });
  return {
    hooks: hooks.filter(({ tier }) => tier === "user"),
    problems: [...problems, ...misplacedHooks(box.machine)].map(({ file, message }) =>
      `${file.slice(box.hooksDirectory.length + 1)}: ${message}`
    ),
  };
}

const matter = (keys: string, body = "exit 2") => `---\n${keys}\n---\n${body}\n`;
const FILE = {
  path: "/h/before_tool/a.md",
  name: "a",
  style: "front matter",
  spelling: "before_tool",
} as const;
const parsed = (text: string) => parseFrontMatter(text, FILE).parts.get("");

Deno.test("a file's place gives its name, its event and its dialect", async () => {
  using box = new Sandbox();
  const { hooks, problems } = await read(box, {
    "stop.sh": "",
    "stop.py": "",
    "before_tool/bare": "#!/bin/sh\n",
    "before_tool/a.md": matter(""),
    "PreToolUse/b.ts": "",
    "PreToolUse/c.yml": matter(""),
    "UserPromptSubmit.yaml": matter("tools: [write_file]"),
    "post-tool-call.js": "",
    "own.md": matter("event: Stop\nname: mine"),
  });
  assert.deepEqual(problems, []);
  assert.deepEqual(
    hooks.map(({ name, events, dialect, matchers }) => [name, ...events, dialect, matchers.length]),
    [
      ["PreToolUse/b", "before_tool", undefined, 0],
      ["PreToolUse/c", "before_tool", "nova", 0],
      ["UserPromptSubmit", "prompt_submit", "nova", 0],
      ["before_tool/a", "before_tool", undefined, 0],
      ["before_tool/bare", "before_tool", undefined, 0],
      ["mine", "stop", undefined, 0],
      ["post-tool-call", "after_tool", "neox", 0],
      ["stop", "stop", undefined, 0],
      ["stop.sh", "stop", undefined, 0],
    ],
  );
});

Deno.test("helpers, data, backups and what a manifest runs are not hooks, and no problem", async () => {
  using box = new Sandbox();
  const names =
    "setup.sh step.py common.sh session.py README.md lib/stop.sh stop/README.md stop/_shared.sh " +
    "stop/rules.json stop/a.sh~ stop/a.sh.bak stop/.a.sh.swp stop/lib/x.sh stop/a.d.ts notification.sh notifications.py";
  const { hooks, problems } = await read(box, {
    ...Object.fromEntries(
      names.split(" ").map((name) => [name, name.endsWith("json") ? "{}" : "#!/bin/sh\n"]),
    ),
    "m.toml": `[[hook]]\nname = "m"\nevents = ["stop"]\nsource = "notification.sh"
[[hook]]\nname = "n"\nevents = ["stop"]\ncommand = 'python3 "$NXTHOOKS_HOOK_DIR/notifications.py"'`,
  });
  assert.deepEqual([hooks.map(({ name }) => name), problems], [["m", "n"], []]);
});

Deno.test("what looks meant as a hook and cannot run is reported", async () => {
  const cases = {
    "before-tool.sh": /Did you mean "before_tool"/,
    "pre_tool_use.py": /Did you mean "PreToolUse"/,
    "Stop_/a.sh": /Did you mean "stop"/,
    "befor_tool/a.sh": /Did you mean "before_tool"/,
    "pre-tool-call-lint.sh": /folder named "pre-tool-call"/,
    "before_tool/guard.rb": /#! line/,
    "before_tool/guard": /#! line/,
    "before_tool/guard.yaml": /no front matter/,
    "before_tool/guard.toml": /top of hooks\.d/,
    "guard.hooks.ts": /\.hook\.ts/,
  };
  for (const [name, message] of Object.entries(cases)) {
    using box = new Sandbox();
    const { hooks, problems } = await read(box, { [name]: "[[hook]]\n" });
    assert.deepEqual([hooks, problems.length], [[], 1], name);
    assert.match(problems[0], message);
  }
});

Deno.test("no code of a folder that is not trusted runs", async () => {
  using box = new Sandbox();
  box.write(
    ".nxt/hooks.d/a.hook.ts",
    `Deno.writeTextFileSync(${JSON.stringify(box.path("ran"))}, "");`,
  );
  await box.dispatch("before_tool", { tool_name: "Read" });
  for (const command of ["list", "check", "trust"]) await box.run([command]);
  assert.equal(box.exists("ran"), false);
});

Deno.test("front matter reads the same however it is saved", () => {
  const text = matter("tools:\n  - Write\ntimeout: 900", "one\ntwo");
  const entry = parsed(text);
  assert.partialDeepStrictEqual(entry, {
    matchers: ["Write"],
    timeout_ms: 900,
    command: "one\ntwo",
  });
  const fenced = text.replace("one\ntwo", "Some prose.\n\n```sh\none\ntwo\n```\nMore.");
  for (
    const variant of [
      text.replaceAll("\n", "\r\n"),
      `\n${text}`,
      text.replaceAll("---", "--- "),
      fenced,
    ]
  ) {
    assert.deepEqual(parsed(variant), entry);
  }
});

Deno.test("a mistake in front matter is named, and the hook does not run on more than was meant", () => {
  for (
    const [text, message] of [
      [matter("tool: [Write]"), /"tool"\. Did you mean "tools"/],
      [matter("tools:"), /"tools" must be/],
      [matter("tools: *_file"), /quotes/],
      [matter("tools: [“Write”]"), /curly/],
      [matter("enabled: true\ndescription: a: b"), /line 3/],
      [matter("tools:\n  -Write\n  -Edit"), /must be a list/],
      [matter("timeout: 5s"), /"timeout" must be a number/],
      [matter("block: No"), /Keep one/],
      [matter("", ""), /Write a command/],
      ["---\ntools: [Write]\nexit 2\n", /never ends/],
    ]
  ) {
    const { parts, complaints } = parseFrontMatter(text, FILE);
    assert.equal(parts.size, 0, text);
    assert.match(complaints[0].message, message);
  }
});

Deno.test("any text gives a hook or an error", async () => {
  const pieces = [
    "---\n",
    "tools: ",
    "[",
    "*a",
    "&a ",
    "- ",
    "\n",
    "\t",
    "exit 2",
    "```\n",
    "enabled: true\n",
    '"',
  ];
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((some) =>
    some.join("")
  );
  await fc.assert(
    fc.property(texts, (text) => {
      const { parts, complaints } = parseFrontMatter(`---\n${text}`, FILE);
      return parts.size === 1 || complaints.some(({ severity }) => severity === "error");
    }),
    { seed: 1, numRuns: 1000 },
  );
});

Deno.test("front matter that stops parsing stays in force", async () => {
  using box = new Sandbox();
  const good = await read(box, { "before_tool/a.md": matter("tools: [Bash]") });
  const broken = await read(box, { "before_tool/a.md": matter("tools: [Bash", "exit 0") });
  assert.deepEqual([broken.hooks, good.hooks.length], [good.hooks, 1]);
  assert.match(broken.problems[0], /not valid YAML.*last good version/);
});
