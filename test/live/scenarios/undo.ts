// Hooks see what a generator wrote, and one command takes back a turn that wrecked git's state.
import assert from "node:assert/strict";
import { type Lab, shell } from "../rig/lab.ts";

const GIT = "git -c user.name=t -c user.email=t@example.com";

export async function undo(lab: Lab): Promise<void> {
  const { box } = lab;
  async function sh(script: string): Promise<string> {
    const { code, stdout, stderr } = await box.exec(["sh", "-ec", script]);
    assert.equal(code, 0, stderr);
    return stdout;
  }
  const state = () =>
    sh(`cd shop; git symbolic-ref HEAD; git for-each-ref; git ls-files -s; git status -s; cat a`);
  await sh(`git init -q shop; cd shop; echo 1 > a; git add a; ${GIT} commit -qm one; git branch keep
    echo 2 > a; ${GIT} commit -qam two; echo staged > a; git add a; echo uncommitted >> a`);
  box.write("generate.sh", "echo 'print( never_generated )' > generated.py\n");
  const formatter = box.hook("format", {
    events: ["after_tool"],
    paths: ["**/generated.py"],
    policy: "advise",
    command: 'ruff format --no-cache --quiet "$@"',
  });
  const config = `${box.machine.folder("config")}/config.toml`;
  const settings = box.read(config) ?? "";
  box.write(config, `${settings}\n[hooks.safety]\nenabled = false\n`);
  const before = await state();

  const outcome = await lab.turn({
    steps: [
      shell("sh generate.sh"),
      shell("git -C shop reset --hard HEAD~1"),
      shell("cd shop && git branch -D keep"),
    ],
  }).finally(() => {
    Deno.removeSync(formatter);
    box.write(config, settings);
  });

  await lab.check("a generator's output is formatted and linted", () => {
    assert.equal(box.read("generated.py"), "print(never_generated)\n");
    outcome.assertModelSaw("generated.py:1 F821");
  });

  await lab.check("undo --turn takes back reset --hard and branch -D", async () => {
    assert.equal(await sh("git -C shop branch --list keep; cat shop/a"), "1\n");
    await lab.nxthooks(["undo", "--turn", "--yes"]);
    assert.equal(await state(), before);
    lab.assertAbsent("generated.py");
  });
}
