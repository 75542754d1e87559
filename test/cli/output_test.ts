// The main commands' whole output, as a new user meets it. Read the files in output/ as they would.
import { outputTest } from "./transcript.ts";

const TEAM_RULE = `[[hook]]
name = "no-publish"
events = ["before_tool"]
runs = ["npm publish"]
block = "Releases come from CI."
examples = { match = ["npm publish --tag next"], pass = ["npm pack"] }
`;

outputTest("help", async (user) => {
  await user.run("--help");
  await user.run("help", "new");
  await user.run("instal");
  await user.run("try");
  await user.run("try", "bash", "git", "push", "-f");
});

outputTest("setting up", async (user, box) => {
  box.write("~/.codex/config.toml", "");
  await user.run("doctor");
  await user.run("install");
  await user.run("install", "--approve");
  await user.run("verify");
  await user.run("doctor");
  for (const command of ["list", "check", "test", "log", "replay", "snapshots", "undo", "import"]) {
    await user.run(command);
  }
  await user.run("uninstall");
});

outputTest("stops and undo", async (user, box) => {
  await box.run(["install"]);
  box.write("src/app.ts", "// never committed\n");
  await user.agentRuns("rm -r src", () => Deno.removeSync(box.path("src"), { recursive: true }));
  await user.run("snapshots");
  await user.run("snapshots", "diff");
  await user.run("undo");
  await user.run("undo", "--yes");
  await user.agentRuns("git reset --hard", undefined, "codex");
  await user.run("allow", "--yes");
  await user.run("log");
  await user.run("stats");
});

outputTest("writing a hook", async (user, box) => {
  await box.run(["install"]);
  await user.run("new", "my-guard");
  box.write(`${box.hooksDirectory}/my-guard.toml`, TEAM_RULE);
  user.note("The example is replaced by a rule against `npm publish`");
  await user.run("try", "bash", "cd api && npm publish > out.log");
  await user.run("try", "bash", "ls", "--expect", "block");
  await user.run("test");
  await user.run("check", "--all");
  await user.run("disable", "no-publish", "--for", "10m");
  await user.run("list");
  await user.run("enable", "no-publish");
  await user.run("disable", "git-remote");
});

outputTest("mistakes", async (user, box) => {
  await box.run(["install"]);
  box.hook("typo", { run: ["npm publish"], block: "No." });
  box.hook("crash", { script: "echo 'no such module' >&2; exit 1" });
  user.note("One hook has a misspelt key, and another crashes");
  await user.agentRuns("ls");
  await user.run("check");
  await user.run("test");
  await user.run("try", "bash", "ls");
  await user.run("log", "--failed");
  await user.run("doctor");
  await user.run("disable", "crsh");
});

outputTest("a team", async (user, box) => {
  await box.run(["install"]);
  box.write(".nxt/hooks.d/team.toml", TEAM_RULE);
  user.note("The clone has a project hook");
  await user.run("check", "--strict");
  await user.run("trust");
  await user.run("trust", "--yes");
  await user.run("test");
  box.write(".nxt/hooks.d/team.toml", TEAM_RULE.replace('publish"]', 'publish", "yarn publish"]'));
  user.note("A pull changes it");
  await user.run("test");
  await user.run("trust", "--yes");
  box.write("~/guards/hooks.d/team.toml", TEAM_RULE);
  await user.run("add", "../home/guards", "--yes");
  await user.run("update");
  await user.run("remove", "guards");
});
