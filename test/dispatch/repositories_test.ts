// Guards follow the file: into siblings, work trees and packages, wherever the session began.
import assert from "node:assert/strict";
import { bash, Sandbox, write } from "../support/sandbox.ts";
import { assertDecisions, posix, projectHook, send } from "./support.ts";

const WHERE = 'echo "$(pwd -P) $CLAUDE_PROJECT_DIR" >> "$NXTHOOKS_CWD/where.txt"';

function repositories(box: Sandbox, ...names: string[]) {
  for (const name of names) box.write(`${name}/.git/HEAD`, "ref: refs/heads/main\n");
}

const from = (box: Sandbox, folder: string) => (call: string | object) => ({
  ...typeof call === "string" ? bash(call) : call,
  cwd: box.path(folder),
  session_id: folder,
});

async function withWorkTree(box: Sandbox) {
  const script = `git init -b main; git add .
    git -c user.name=a -c user.email=a@example.com commit --allow-empty -m start
    git worktree add -b topic ../topic`;
  assert.equal((await box.exec(["sh", "-ec", script])).code, 0);
  await send(box, { prompt: "go" }, { event: "prompt_submit" });
}

Deno.test("a sibling's trusted rule holds from beside it and from above", posix, async () => {
  using box = new Sandbox();
  repositories(box, "api", "web", "free");
  await projectHook(box, "api", { paths: "migrations/**", block: "api" });
  await projectHook(box, "web", { paths: "migrations/**", runs: "npm publish", block: "web" });
  Deno.symlinkSync(box.path("web/migrations"), box.path("api/link"));
  box.write("web/migrations/0.sql", "");
  Deno.symlinkSync(box.home, box.path("web/migrations/out"));
  const [inApi, above] = [from(box, "api"), from(box, ".")];

  assert.equal((await send(box, inApi(write("../web/migrations/1.sql")))).verdict.reason, "web");
  await assertDecisions(box, {
    block: [
      above(write("web/migrations/1.sql")),
      above("rm -r api/migrations"),
      above("cd web && npm publish"),
      above("rm -rf ."),
      above("rm web/migrations/$name"),
      above("rm web/migrations/out"),
      inApi("echo x > link/1.sql"),
    ],
    none: [inApi("npm publish"), inApi(write("../web/a.sql")), above(write("free/migrations/1"))],
  });

  Deno.removeSync(box.path("web/.nxt"), { recursive: true });
  await assertDecisions(box, { block: [above(write("web/migrations/1.sql"))] });
});

Deno.test("another project's runs hold for the commands that reach it", posix, async () => {
  using box = new Sandbox();
  repositories(box, "api", "web");
  await projectHook(box, "web", { runs: ["git push", "npm publish"], block: "web" });
  const [inApi, above] = [from(box, "api"), from(box, ".")];
  await assertDecisions(box, {
    block: [
      inApi("git push; git -C ../web push"),
      inApi("git --git-dir=../web/.git push"),
      inApi("GIT_DIR=../web/.git git push"),
      inApi("cd ../web && git push; fi"),
      inApi("npm publish ../web"),
      above("npm --workspace=web publish"),
      inApi(`python -c "import subprocess; subprocess.run(['git', 'push'], cwd='../web')"`),
      inApi(`node -e "process.chdir('../web'); execSync('git push')"`),
      above("for d in */; do (cd $d; git push); done"),
      above("for d in *; do git -C $d push; done"),
    ],
    none: [
      inApi("git -C ../web status && git push"),
      inApi("cat ../web/package.json; npm publish"),
      inApi(`node -e "execSync('ls', { cwd: '../web' }); execSync('git push')"`),
      above("for d in a*; do git -C $d push; done"),
    ],
  });
});

Deno.test("a call on a folder above several repositories meets their rules", posix, async () => {
  using box = new Sandbox();
  repositories(box, "api", "web");
  box.write("web/customers/a.csv", "Ada\n");
  box.write("api/migrations/1.sql", "");
  await projectHook(box, "web", { paths: "customers/**", block: "web" });
  box.hook("mine", { paths: "migrations/**", actions: "delete", ask: "mine" });
  await assertDecisions(box, {
    block: ["grep -r Ada .", "rg Ada", "tar cf ../all.tar ."],
    ask: ["find . -name '*.sql' -delete"],
    none: ["grep -r Bob .", "find . -name '*.log' -delete"],
  });
});

Deno.test("a parent's rule holds in a session that starts in its submodule", posix, async () => {
  using box = new Sandbox();
  repositories(box, "web", "web/lib");
  await projectHook(box, "web", { paths: "lib/locked/**", block: "web" });
  const inLib = from(box, "web/lib");
  await assertDecisions(box, { block: [inLib(write("locked/a"))], none: [inLib(write("a"))] });
});

Deno.test("a package's rule holds in a work tree that lacks its .nxt", posix, async () => {
  using box = new Sandbox();
  box.write("packages/pay/ledger/a", "");
  await withWorkTree(box);
  await projectHook(box, "packages/pay", { paths: "ledger/**", block: "pay" });
  const inTopic = from(box, "../topic");
  await assertDecisions(box, {
    block: [
      write("../topic/packages/pay/ledger/b"),
      inTopic(write("packages/pay/ledger/b")),
      inTopic("rm -r packages"),
    ],
    none: [inTopic(write("packages/pay/b"))],
  });
});

Deno.test("a call that a hook sends into a sibling meets its rules", posix, async () => {
  using box = new Sandbox();
  repositories(box, "api", "web");
  await projectHook(box, "web", { paths: "migrations/**", block: "web" });
  box.hook("rewrite", { script: `echo '{"updatedInput":{"command":"rm ../web/migrations/1"}}'` });
  assert.equal((await send(box, from(box, "api")("ls"))).verdict.reason, "web");
});

Deno.test("the user's relative globs start at each repository that is in scope", async () => {
  using box = new Sandbox();
  repositories(box, "api", "web");
  box.hook("guard", { paths: ["deploy/**", "**/*.sql", "!test/**"], block: "no" });
  const [inApi, above] = [from(box, "api"), from(box, ".")];
  await assertDecisions(box, {
    block: [inApi(write("../web/deploy/a")), above(write("web/deploy/a"))],
    none: [above(write("web/src/deploy/a")), above(write("web/test/a.sql")), inApi("rm -r ../web")],
  });
  box.config('[scope]\ninclude = ["*/web"]');
  await assertDecisions(box, {
    block: [inApi(write("../web/deploy/a"))],
    none: [inApi(write("deploy/a"))],
  });
});

Deno.test("a repository that waits for trust is mentioned once, and does not run", async () => {
  using box = new Sandbox();
  repositories(box, "api", "web");
  await projectHook(box, "web", { block: "web", trusted: false });
  const call = from(box, "api")(write("../web/a"));
  const { decision, message } = (await send(box, call)).verdict;
  assert.equal(decision, undefined);
  assert.match(message, /The hooks in \S+\/web\/\.nxt are not trusted.*in that folder/);
  assert.equal((await send(box, call)).verdict.message, "");
});

Deno.test("a package's hooks judge the calls that reach the package", async () => {
  using box = new Sandbox();
  repositories(box, ".");
  const keys = { paths: "ledger/**", runs: "npm publish", block: "pay" };
  await projectHook(box, "packages/pay", keys);
  await assertDecisions(box, {
    block: [
      write("packages/pay/ledger/a"),
      "cd packages/pay && npm publish",
      "rm -rf packages",
      from(box, "packages/pay")(write("ledger/a")),
    ],
    none: [write("ledger/a"), write("packages/shop/ledger/a"), "npm publish"],
  });
});

Deno.test("a project's hook sees its own repository as the project", posix, async () => {
  using box = new Sandbox();
  repositories(box, "api", "web");
  box.write("web/.nxt/hooks.d/before_tool/script.sh", WHERE);
  await projectHook(box, "web", { command: WHERE });
  await send(box, from(box, "api")(write("../web/a")));
  assert.equal(box.read("api/where.txt"), `${box.path("web")} ${box.path("web")}\n`.repeat(2));
});

Deno.test("a command starts in the work tree that the call is in", posix, async () => {
  using box = new Sandbox();
  const command = '[ "$(git branch --show-current)" != main ] || exit 2';
  box.hook("not-on-main", { command });
  await withWorkTree(box);
  const topic = box.path("../topic");
  await assertDecisions(box, {
    block: ["git commit", write("a"), { ...write(box.path("a")), cwd: topic }],
    none: [
      { ...bash("git commit"), cwd: topic },
      "cd ../topic && git commit",
      "git -C ../topic commit",
      write("../topic/a"),
    ],
  });
});

Deno.test("a project's hook runs once, for the work tree that the call is in", posix, async () => {
  using box = new Sandbox();
  await projectHook(box, ".", { matchers: "Bash", command: WHERE });
  await withWorkTree(box);
  const topic = box.path("../topic");
  const { verdict } = await send(box, { ...bash("ls"), cwd: topic });
  assert.deepEqual([box.read(`${topic}/where.txt`), verdict.message], [`${topic} ${topic}\n`, ""]);
});

Deno.test("a sibling's hooks hear what a script changed there", posix, async () => {
  using box = new Sandbox();
  for (const name of ["api", "web"]) await box.exec(["git", "init", name]);
  const command = 'echo "$NXTHOOKS_EVENT $*" >> ../heard.txt';
  await projectHook(box, "web", { events: ["after_tool", "stop"], paths: "*.sql", command });
  const inApi = from(box, "api");
  const call = { ...inApi("cd ../web && ./generate"), tool_use_id: "1" };
  await box.dispatch("prompt_submit", inApi({ prompt: "go" }));
  await box.dispatch("before_tool", call);
  const made = box.write("web/1.sql", "select 1;\n");
  await box.dispatch("after_tool", call);
  await box.dispatch("stop", inApi({}));
  assert.equal(box.read("heard.txt"), `after_tool ${made}\nstop ${made}\n`);
});
