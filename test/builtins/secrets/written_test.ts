// Credentials that a script writes, through a real dispatch before and after the command.
import assert from "node:assert/strict";
import { dispatch } from "../../../src/dispatch/dispatch.ts";
import { bash, Sandbox } from "../../support/sandbox.ts";
import { githubToken } from "./fakes.ts";
import { filesHolding } from "./hook.ts";

const ignore = Deno.build.os === "windows";
const token = githubToken();
const GIT = "git -c user.name=t -c user.email=t@example.org";
let calls = 0;

async function project(box: Sandbox, setup = "true") {
  box.write("~/token", token);
  box.write("~/second", githubToken());
  box.write("app.py", "x = 1\n");
  box.write("old.py", `key = "${token}"\n`);
  box.write(".gitignore", ".env\n");
  box.write(".env", `TOKEN=${token}\n`);
  await box.exec(["sh", "-c", `git init -qb main && git add . && ${GIT} commit -qm a && ${setup}`]);
}

/** Runs the command between the two events, and gives the verdict after it. */
async function agentRuns(box: Sandbox, command: string) {
  const payload = {
    session_id: "s",
    cwd: box.project,
    tool_use_id: `${++calls}`,
    ...bash(command),
  };
  const send = (event: "before_tool" | "after_tool") =>
    dispatch({
      harness: "claude-code",
      event,
      payload,
      chooseHooks: (hooks) => hooks.filter(({ name }) => /secret|snap/.test(name)),
    }, box.machine);
  await send("before_tool");
  assert.equal((await box.exec(["sh", "-c", command])).code, 0, command);
  return (await send("after_tool")).verdict;
}

Deno.test(
  "a credential that a script wrote is told, and can be taken back",
  { ignore },
  async () => {
    using box = new Sandbox();
    await project(box);
    box.write("generate.sh", `echo "key = '$(cat ~/token)'" >> app.py; echo fine > other.txt\n`);
    const { context, message } = await agentRuns(box, "sh generate.sh");
    const news =
      "This call wrote a credential: GitHub personal access token (ghp_****) in app.py:2.";
    const [, undo = ""] = /`nxthooks (undo .*)` takes that back/.exec(message) ?? [];
    assert.equal(message, `[nxthooks] ${news} \`nxthooks ${undo}\` takes that back.`);
    assert.ok(context.startsWith(news) && context.includes(undo));
    // Snapshots hold the project's files, and nothing else of ours holds the value.
    const holders = filesHolding(token, box.machine.folder("state"));
    assert.deepEqual(holders.filter((path) => !path.includes("/git/objects/")), []);

    await box.run([...undo.split(" "), "--yes"]);
    assert.deepEqual([box.read("app.py"), box.read("other.txt")], ["x = 1\n", "fine\n"]);
  },
);

Deno.test("a credential that leaves the file where it belongs is told", { ignore }, async () => {
  using box = new Sandbox();
  await project(box);
  assert.match((await agentRuns(box, "cp .env copy.txt")).message, /in copy\.txt:1/);
  assert.match((await agentRuns(box, "mv .env moved.txt")).message, /in moved\.txt:1/);
});

Deno.test("old credentials, git's files and a .env are no news", { ignore }, async () => {
  using box = new Sandbox();
  const branch = `git switch -qc b && cp old.py theirs.py && git add . && ${GIT} commit -qm b`;
  await project(box, `${branch} && git switch -q main`);
  const quiet = [
    "echo y = 2 >> old.py",
    "git switch -q b",
    "mv old.py renamed.py",
    'echo "OTHER=$(cat ~/second)" >> .env',
  ];
  for (const command of quiet) assert.equal((await agentRuns(box, command)).message, "", command);
});
