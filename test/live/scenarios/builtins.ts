import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { type Lab, shell } from "../rig/lab.ts";

/** Has the shape of a GitHub token, and is none. */
function fakeKey(seed: string): string {
  return ["ghp", createHash("sha512").update(seed).digest("base64").replace(/\W/g, "").slice(0, 36)]
    .join("_");
}

export async function builtins(lab: Lab): Promise<void> {
  const { box } = lab;
  const stored = fakeKey("stored");
  box.write("stored.txt", `before-the-key ${stored}\n`);
  box.write("chapters/one.txt", "Once upon a time\n");
  const outcome = await lab.turn({
    steps: [
      lab.write("written.txt", `token = "${fakeKey("written")}"\n`),
      shell(`cat > heredoc.txt <<'END'\ntoken = "${fakeKey("heredoc")}"\nEND`),
      shell("cat stored.txt"),
      lab.write("broken.py", "print(never_defined)\n"),
      shell("rm -r chapters"),
    ],
  });

  await lab.check("a key in a write or a heredoc is refused", () => {
    lab.assertAbsent("written.txt");
    lab.assertAbsent("heredoc.txt");
    for (const place of ["written.txt:1", "line 2 of the command"]) {
      outcome.assertModelSaw(`(ghp_****) in ${place}`);
    }
  });

  if (lab.claims.due("after_tool", "replace")) {
    await lab.check("a key in a tool's output is masked", () => {
      outcome.assertModelSaw("before-the-key");
      outcome.assertModelNeverSaw(stored);
    });
  }

  await lab.check("a finding of ruff reaches the model", () => outcome.assertModelSaw("F821"));

  await lab.check("undo brings back what rm -r took", async () => {
    lab.assertAbsent("chapters");
    await lab.nxthooks(["undo", "--yes"]);
    assert.equal(box.read("chapters/one.txt"), "Once upon a time\n");
    lab.assertExists("broken.py");
  });
}
