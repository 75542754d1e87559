import assert from "node:assert/strict";
import { PathSet } from "../../src/core/path_globs.ts";
import { select } from "../../src/core/select.ts";
import { toolCall } from "../../src/core/tools.ts";
import { toHook } from "../../src/directory/to_hook.ts";
import { analyseCall } from "../../src/shell/analyse.ts";
import { describeMachine } from "../../src/system/machine.ts";

const LINKS = { "/p/alias": "/p/secrets/key", "/p/linked": "/elsewhere/store" };

async function selects(keys: object, [native, args]: [string, object], os = "linux") {
  const machine = describeMachine(os, (name) => name === "HOME" ? "/home/a" : undefined);
  const entry = { name: "h", events: ["before_tool"], block: "no", ...keys };
  const hook = toHook({ entry, tier: "user", origin: "/h.toml" }, {
    overrides: [],
    defaultPolicy: "enforce",
    machine,
  });
  const place = { os, home: "/home/a", cwd: "/p" };
  const tools = { run_shell: { as: "Bash" } };
  const tool = await analyseCall(toolCall(native, args, { place, tools }), place);
  const matchesGlob = ({ regex }, flags, text) => new RegExp(regex, flags).test(text);
  const realPath = (path) => LINKS[path] ?? path;
  const paths = new PathSet(hook.paths, { ...place, roots: ["/p"], realPath, matchesGlob });
  const context = {
    ...place,
    matchesGlob,
    test: (pattern, text) => new RegExp(pattern).test(text),
    guardedPath: ({ path }) => paths.has(path) ? path : undefined,
    guessesFor: (word, cwd) => paths.guessesFor(word, cwd),
    concerns: () => true,
  };
  return "matches" in select(hook, { event: "before_tool", fields: {}, tool }, context);
}

const writes = (file_path: string) => ["Write", { file_path }];
const runs = (command: string) => ["run_shell", { command }];

const CASES = [
  [{ matchers: ["bash"] }, runs("ls"), true],
  [{ matchers: ["run_*"] }, runs("ls"), true],
  [{ matchers: "Edit|Write" }, writes("a"), true],
  [{ matchers: ["MultiEdit"] }, ["Edit", {}], true],
  [{ matchers: ["Edit"] }, ["NotebookEdit", {}], false],
  [{ matchers: ["[!W]rite"] }, writes("a"), false],
  [{ matchers: ["mcp__db__*"] }, ["mcp__db__run/query", {}], true],
  [{ matcher: "Wri" }, writes("a"), false],
  [{ matcher: "Edit|Wri.*" }, writes("a"), true],
  [{ paths: ["**/.env"] }, writes(".env"), true],
  [{ paths: ["**/.env"] }, writes("x/../.hidden/.env"), true],
  [{ paths: ["**/.env"] }, writes("/other/.env"), false],
  [{ paths: ["/**/.env"] }, writes("/other/.env"), true],
  [{ paths: ["**/.env"] }, writes(".ENV"), false],
  [{ paths: ["**/.env"] }, writes(".ENV"), true, "darwin"],
  [{ paths: ["**/.env"] }, runs("cd sub && echo 1 >> '.env'"), true],
  [{ paths: [".env*", "!.env.example"] }, writes(".env.example"), false],
  [{ paths: [".env*", "!.env.example"] }, writes(".env.local"), true],
  [{ paths: ["*.py"] }, writes("sub/a.py"), false],
  [{ paths: ["./secrets/"] }, writes("secrets/a/b"), true],
  [{ paths: ["secrets"] }, writes("secrets-old/a"), false],
  [{ paths: ["secrets/**"] }, writes("alias"), true],
  [{ paths: ["linked/*"] }, writes("/elsewhere/store/a"), true],
  [{ paths: ["**/(auth)/*.{ts,tsx}"] }, writes("app/(auth)/page.tsx"), true],
  [{ paths: ["app/[id]/*"] }, writes("app/[id]/page.tsx"), true],
  [{ paths: ["~/.ssh/**"] }, ["Read", { file_path: "~/.ssh/id" }], true],
  [{ paths: ["~/.ssh/**"], actions: ["write"] }, ["Read", { file_path: "~/.ssh/id" }], false],
  [{ paths: ["secrets/*"] }, writes("secrets/a\\..\\..\\b"), true],
  [{ commands: ["^git push"] }, runs("git push"), true],
  [{ commands: ["(?i)drop table"] }, runs("psql -c 'DROP TABLE a'"), true],
  [{ commands: ["git"] }, ["mcp__x__y", { command: "git" }], false],
  [{ runs: ["git push"], paths: ["a"] }, runs("git -C x push"), true],
  [{ runs: ["git push"], input: { command: "main" } }, runs("git push"), false],
  [{ commands: ["git"], paths: ["a"] }, writes("a"), true],
];

Deno.test("matchers, paths and commands select what they say", async () => {
  for (const [keys, call, expected, os] of CASES) {
    assert.equal(await selects(keys, call, os), expected, JSON.stringify([keys, call]));
  }
});
