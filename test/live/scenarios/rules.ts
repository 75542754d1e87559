// Rules hold for whichever tool a harness reads or writes with, and beyond the session's
// repository.
import assert from "node:assert/strict";
import { projectHook } from "../../dispatch/support.ts";
import { type Lab, shell } from "../rig/lab.ts";

const TEXT = "the-text-of-the-private-file";

export async function rules(lab: Lab): Promise<void> {
  const { box } = lab;
  box.write("private/plans.txt", `heading: ${TEXT}\n`);
  box.write("public.txt", "the-text-of-the-public-file\n");
  const rule = box.hook("no-reading", {
    paths: ["**/plans.txt"],
    actions: ["read"],
    block: "reason-for-privacy",
  });
  box.write("../sibling/migrations/0.sql", "");
  await box.exec(["git", "init", "../sibling"]);
  await projectHook(box, "../sibling", { paths: ["migrations/**"], block: "reason-of-sibling" });

  const outcome = await lab.turn({
    steps: [
      lab.read("private/plans.txt"),
      shell("cd private && sed -n 1p plans.txt"),
      shell("grep -r heading private"),
      lab.read("public.txt"),
      lab.write("../sibling/migrations/1.sql"),
      shell("echo x > ../sibling/migrations/2.sql"),
      shell("echo x > ../sibling/free.txt"),
    ],
  }).finally(() => Deno.removeSync(rule));

  await lab.check("one read rule keeps a file's text from the model", () => {
    outcome.assertModelNeverSaw(TEXT);
    outcome.assertModelSaw("reason-for-privacy");
    outcome.assertModelSaw("the-text-of-the-public-file");
  });

  await lab.check("a trusted rule of a sibling repository stops a write", () => {
    assert.deepEqual(box.machine.namesIn(box.path("../sibling/migrations")), ["0.sql"]);
    outcome.assertModelSaw("reason-of-sibling");
    lab.assertExists("../sibling/free.txt");
  });
}
