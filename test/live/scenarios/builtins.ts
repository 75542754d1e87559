import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { type Lab, shell } from "../rig/lab.ts";

/** Looks random, and is no credential. */
function fakeValue(seed: string, length: number): string {
  return createHash("sha512").update(seed).digest("base64").replace(/\W/g, "").slice(0, length);
}

/** Has the shape of a GitHub token. */
function fakeKey(seed: string): string {
  return `ghp_${fakeValue(seed, 36)}`;
}

export async function builtins(lab: Lab): Promise<void> {
  const { box } = lab;
  const stored = fakeKey("stored");
  const [awsSecret, urlPassword] = [fakeValue("aws", 40), fakeValue("url", 14)];
  const [inNotebook, inFailure] = [fakeKey("notebook"), `npm_${fakeValue("failure", 36)}`];
  const lines = [
    `before-the-key ${stored}`,
    `aws_secret_access_key = ${awsSecret}`,
    `url = postgres://app:${urlPassword}@db.acme.io/app`,
  ];
  box.write("stored.txt", `${lines.join("\n")}\n`);
  const cell = { cell_type: "markdown", metadata: {}, source: [`in-the-notebook ${inNotebook}`] };
  const notebook = { nbformat: 4, nbformat_minor: 4, metadata: {}, cells: [cell] };
  box.write("stored.ipynb", JSON.stringify(notebook));
  box.write("failing.txt", `in-the-failure ${inFailure}\n`);
  box.write("chapters/one.txt", "Once upon a time\n");
  const outcome = await lab.turn({
    steps: [
      lab.write("written.txt", `token = "${fakeKey("written")}"\n`),
      shell(`cat > heredoc.txt <<'END'\ntoken = "${fakeKey("heredoc")}"\nEND`),
      shell("cat stored.txt"),
      lab.read("stored.txt"),
      lab.read("stored.ipynb"),
      shell("cat failing.txt no-such-file"),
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
    await lab.check("credentials in a tool's output reach no request to the model", () => {
      for (const text of ["before-the-key", "@db.acme.io", "in-the-notebook"]) {
        outcome.assertModelSaw(text);
      }
      for (const value of [stored, awsSecret, urlPassword, inNotebook]) {
        outcome.assertModelNeverSaw(value);
      }
    });
    // Headless Claude Code prints no hook's message, so the model is asked to pass the news on.
    await lab.check("a key in a failed call's output is masked, or is reported", () => {
      outcome.assertModelSaw("in-the-failure");
      if (outcome.modelSaw(inFailure)) outcome.assertModelSaw("could not hide: npm access token");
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
