// Every harness, installed by the real program, and then read and called as its model says the
// harness would.
import assert from "node:assert/strict";
import { type EventName, EVENTS, isPortable } from "../../src/core/events.ts";
import { supportFor } from "../../src/harnesses/harness.ts";
import { listDirectory, remove } from "../../src/system/files.ts";
import { type Subject, subject, SUBJECTS } from "../support/harnesses/mod.ts";
import { PROJECT } from "../support/harnesses/model.ts";
import { Sandbox } from "../support/sandbox.ts";

const ignore = Deno.build.os === "windows";
const COMMAND_HARNESSES = SUBJECTS.filter(({ model }) => model.registered);

const GROUP = '[{ "hooks": [{ "type": "command", "command": "their-guard é" }] }]';
const settings = (event: string, more = "") =>
  `{\r\n\t${more}"hooks": { "${event}": ${GROUP} }\r\n}`;

/** Someone who has a hook of their own before each tool, everywhere. */
const THEIR_FILES = {
  ".claude/settings.json": settings("PreToolUse"),
  ".codex/hooks.json": settings("PreToolUse"),
  ".gemini/settings.json": settings("BeforeTool", "// Mine.\r\n\t"),
  ".copilot/config.json": "{}",
  ".qwen/settings.json": settings("PreToolUse", "// Mine.\r\n\t"),
  ".factory/settings.json": settings("PreToolUse"),
  ".factory/hooks.json": `{ "Stop": ${GROUP} }\n`,
  ".grok/hooks/mine.json": settings("PreToolUse"),
  ".kimi-code/config.toml":
    '# Mine.\r\n[[hooks]]\r\nevent = "PreToolUse"\r\ncommand = "their-guard é"\r\n[loop]\r\nx = 1',
  ".vibe/hooks.toml": 'hooks = [{ name = "mine", type = "pre_tool", command = "their-guard é" }]\n',
  ".vscode/argv.json": "{}",
  "Documents/Cline/Hooks/TaskCancel": "#!/bin/sh\ntheir-guard\n",
  ".cursor/hooks.json": '{"version":1,"hooks":{"preToolUse":[{"command":"their-guard é"}]}}',
  ".gemini/config/hooks.json": `{ "mine": { "PreToolUse": ${GROUP} } }\n`,
  ".neox/settings.json": settings("PreToolUse"),
  ".config/muse/settings.json": settings("PreToolUse", '"schema_version": 1, '),
  ".config/poolside/settings.yaml":
    '# Mine.\nhooks:\n  PreToolUse:\n    - matcher: "*" # All.\n      command: their-guard é\n',
  ".compass/hooks/PreToolUse/mine.yaml": "---\nenabled: true\n---\ntheir-guard\n",
  ".config/opencode/opencode.json": "{}",
  ".pi/agent/settings.json": "{}",
  ".hermes/config.yaml": "# Mine.\nmodel: m\n",
};

function boxWith(files: Record<string, string>, programs: readonly string[] = []): Sandbox {
  const box = new Sandbox();
  Deno.mkdirSync(box.path("~/.config"));
  for (const [path, text] of Object.entries(files)) box.write(`~/${path}`, text);
  for (const program of programs) box.write(`${box.bin}/${program}`, "#!/bin/sh\nexit 1\n", 0o755);
  return box;
}

function boxWithEveryHarness(files: Record<string, string>): Sandbox {
  const box = boxWith(files);
  for (const { harness } of SUBJECTS) {
    const { programs, ambiguousWithout } = harness.setup(box.machine).presence;
    box.write(`${box.bin}/${programs[0]}`, "#!/bin/sh\nexit 1\n", 0o755);
    if (ambiguousWithout) box.write(`${ambiguousWithout}/theirs`, "");
  }
  return box;
}

async function run(box: Sandbox, ...args: string[]): Promise<void> {
  const { code, stdout, stderr } = await box.run(args);
  assert.equal(code, 0, stdout + stderr);
}

/** Every file and folder under the home, but for our own. */
function contents(box: Sandbox, folder = box.home): Record<string, string | undefined> {
  return Object.fromEntries(
    listDirectory(folder).flatMap(({ name, isDirectory }) => {
      const path = `${folder}/${name}`;
      if (["nxt", ".local", ".cache"].includes(name)) return [];
      return isDirectory
        ? [[path, "folder"], ...Object.entries(contents(box, path))]
        : [[path, box.read(path)]];
    }),
  );
}

function registered(box: Sandbox, { model }: Subject, event: EventName = "before_tool") {
  const native = isPortable(event) ? model.events[event]! : event.split(":")[1]!;
  const all = model.registered!(native, (path) => box.read(`~/${path}`));
  const isOurs = ({ command }: { command: string }) => command.includes("NXT=hooks/");
  return { ours: all.filter(isOurs), theirs: all.filter((entry) => !isOurs(entry)) };
}

/**
 * Runs our stanza for a tool call, with only HOME and PATH set, as the harnesses that clear the
 * environment do.
 */
async function callStanza(box: Sandbox, one: Subject, payload: unknown, event?: EventName) {
  const stdin = JSON.stringify(payload).replaceAll(PROJECT, box.project);
  const line = [
    "env",
    "-i",
    `HOME=${box.home}`,
    `PATH=${box.env.PATH}`,
    "sh",
    "-c",
    registered(box, one, event).ours[0]!.command,
  ];
  const { code, stdout, stderr } = await box.exec(line, { stdin, cwd: box.root });
  return one.model.read({ code: code ?? 1, stdout, stderr }, "before_tool", JSON.parse(stdin));
}

const callShell = (box: Sandbox, one: Subject, command: string) =>
  callStanza(box, one, one.model.shell(command));

for (const [home, files] of [["a used home", THEIR_FILES], ["a new home", {}]] as const) {
  Deno.test(
    `all harnesses in ${home}: install, install again, uninstall`,
    { ignore },
    async (t) => {
      using box = boxWithEveryHarness(files);
      const everyEvent = COMMAND_HARNESSES.flatMap((one) =>
        EVENTS.filter((event) => supportFor(one.harness, event)).map((event) => ({ one, event }))
      );
      const original = contents(box);
      const theirs = everyEvent.map(({ one, event }) => registered(box, one, event).theirs);
      await run(box, "install", "--approve");

      await t.step(
        "each event has one stanza, with the timeout that the dispatcher counts on",
        () => {
          for (const { one, event } of everyEvent) {
            const seconds = supportFor(one.harness, event)!.timeoutSeconds ??
              one.harness.timeoutSeconds;
            const waits = registered(box, one, event).ours.map((entry) => entry.seconds);
            assert.deepEqual(waits, [seconds], `${one.harness.id} ${event}`);
          }
        },
      );
      await t.step("the user's own hooks still run", () => {
        assert.deepEqual(
          everyEvent.map(({ one, event }) => registered(box, one, event).theirs),
          theirs,
        );
      });
      await t.step("a second install changes nothing", async () => {
        const installed = contents(box);
        await run(box, "install", "--approve");
        assert.deepEqual(contents(box), installed);
      });
      await t.step("uninstall gives back the same bytes", async () => {
        await run(box, "uninstall");
        assert.deepEqual(contents(box), original);
      });
    },
  );
}

Deno.test("one rule guards every command harness through its stanza", { ignore }, async (t) => {
  using box = boxWithEveryHarness({});
  box.env.XDG_STATE_HOME = `${box.root}/state`;
  box.env.NXT_CONFIG_HOME = `${box.root}/config`;
  box.hook("no-force", { matchers: ["Bash"], commands: ["--force"], block: "No force." });
  await run(box, "install", "--approve");

  await t.step("it blocks, and lets other calls be", async () => {
    for (const one of COMMAND_HARNESSES) {
      assert.match(
        (await callShell(box, one, "git push --force")).block ?? "",
        /No force\./,
        one.harness.id,
      );
      assert.deepEqual(await callShell(box, one, "git status"), {}, one.harness.id);
    }
  });
  for (const part of ["versions", "bin"]) {
    await t.step(`with the runtime's ${part} folder gone, nothing is blocked`, async () => {
      remove(`${box.machine.folder("data")}/${part}`);
      for (const one of COMMAND_HARNESSES) {
        const { message: _notice, ...effect } = await callShell(box, one, "git status");
        assert.deepEqual(effect, {}, one.harness.id);
      }
    });
  }
});

Deno.test("droid: hooks in the older file keep running, and so do ours", { ignore }, async () => {
  using box = boxWith({ ".factory/hooks/hooks.json": `{ "PreToolUse": ${GROUP} }` }, ["droid"]);
  await run(box, "install");
  const { ours, theirs } = registered(box, subject("droid"));
  assert.deepEqual([ours.length, theirs.length], [1, 1]);
});

Deno.test("cursor: a guard on one MCP server blocks, once, through the installed stanzas", {
  ignore,
}, async () => {
  using box = boxWith({}, ["cursor"]);
  box.hook("demo", { matchers: ["mcp__demo__*"], block: "Not that server." });
  await run(box, "install");
  const cursor = subject("cursor");
  const send = (event: EventName, name: string) =>
    callStanza(box, cursor, cursor.payloads[name], event);
  assert.deepEqual(await send("before_tool", "preToolUse-MCP"), {});
  assert.deepEqual(await send("cursor:beforeMCPExecution", "beforeMCPExecution"), {
    block: "Not that server.",
  });
});

const museHooks = (group: object) =>
  JSON.stringify({ schema_version: 1, hooks: { Stop: [group] } });

for (
  const [id, files, env, finding] of [
    [
      "muse",
      { ".config/muse/settings.json": museHooks({ note: "mine", hooks: [] }) },
      {},
      /has the key "note"/,
    ],
    [
      "muse",
      { ".config/muse/settings.json": museHooks({ hooks: [{ timeout: "5" }] }) },
      {},
      /"timeout":"5"/,
    ],
    [
      "cursor",
      { ".cursor/hooks.json": '{"version":1,"hooks":{"preToolUs":[]}}' },
      {},
      /event "preToolUs"/,
    ],
    [
      "pi",
      { ".pi/agent/settings.json": '{"extensions":["-extensions/nxthooks/index.ts"]}' },
      {},
      /off by extensions/,
    ],
    [
      "kimi",
      { ".kimi-code/config.toml": '[[hooks]]\nevent = "Stop"\ncommand = "x"\nname = "mine"\n' },
      {},
      /no hook in .* runs, because hooks.0 has the unknown key name/,
    ],
    [
      "grok",
      { ".grok/disabled-hooks": "global/nxthooks:pre_tool_use[0].hooks[0]\n" },
      {},
      /switched off in .*disabled-hooks/,
    ],
    [
      "code",
      { ".config/Code/User/settings.json": '{\n  // Mine.\n  "chat.useHooks": false,\n}' },
      {},
      /off by chat.useHooks/,
    ],
    ["kilo", {}, { KILO_PURE: "1" }, /off by KILO_PURE/],
    ["opencode", {}, { OPENCODE_PURE: "true" }, /off by OPENCODE_PURE/],
    ["hermes", {}, { HERMES_SAFE_MODE: "1" }, /off by HERMES_SAFE_MODE/],
  ] as const
) {
  Deno.test(`${id}: verify reports ${finding.source}`, { ignore }, async () => {
    using box = boxWith(files, [id]);
    await box.run(["install", "--approve"]);
    const { code, stdout } = await box.run(["verify", "--json"], { env });
    assert.equal(code, 1);
    assert.match(
      JSON.parse(stdout).findings.map(({ message }: { message: string }) => message).join("\n"),
      finding,
    );
  });
}

Deno.test(
  "hermes: the profile that is in use is the one that must be wired",
  { ignore },
  async () => {
    using box = boxWith({ ".hermes/profiles/work/config.yaml": "model: m\n" }, ["hermes"]);
    await run(box, "install", "--approve");
    box.write("~/.hermes/active_profile", "work\n");
    assert.equal((await box.run(["verify"])).code, 1);
    await run(box, "install", "--approve");
    await run(box, "verify");
    const plugins = ["~/.hermes/plugins/nxthooks", "~/.hermes/profiles/work/plugins/nxthooks"];
    assert.deepEqual(plugins.map((path) => box.exists(path)), [true, true]);
    await run(box, "uninstall");
    assert.deepEqual(plugins.map((path) => box.exists(path)), [false, false]);
  },
);

Deno.test(
  "a common program name or a shared folder is no sign of a harness",
  { ignore },
  async () => {
    for (
      const [files, programs] of [[{}, ["nova", "pool", "pi", "agent"]], [
        { ".compass/x": "", ".gemini/x": "" },
        [],
      ]] as const
    ) {
      using box = boxWith(files, programs);
      const original = contents(box);
      await box.run(["install"]);
      assert.ok(box.exists(`${box.machine.folder("data")}/bin/nxthooks`));
      assert.deepEqual(contents(box), original);
    }
  },
);
