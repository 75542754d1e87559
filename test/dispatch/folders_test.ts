// A rule on a file holds for a call that names only its folder, a part of its path, or a patch.
import assert from "node:assert/strict";
import { FolderWalk } from "../../src/workspace/folder_walk.ts";
import { Sandbox } from "../support/sandbox.ts";
import { assertDecisions, posix, send } from "./support.ts";

const CHANGES = ["write", "edit", "delete"];

Deno.test("a search finds its line in any guarded file, however many or large", async () => {
  using box = new Sandbox();
  for (let at = 0; at < 300; at++) box.write(`customers/${at}.csv`, "a\n");
  box.write("customers/deep/last.csv", `${"a\n".repeat(600_000)}Ada (UK)\n`);
  box.hook("guard", { paths: "customers/**", block: "no" });
  await assertDecisions(box, {
    block: ["grep -r Ada .", "rg 'Ada \\(U.\\)'", "grep -r '\\<Ada\\>' ."],
    none: ["grep -r Bob ."],
  });
});

Deno.test("a folder that is too large to look through never passes", posix, async () => {
  using box = new Sandbox();
  Deno.truncateSync(box.write("customers/all.csv", ""), 65 * 2 ** 20);
  box.hook("guard", { paths: "customers/**", block: "no" });
  const { verdict } = await send(box, "grep -r Ada .");
  assert.equal(verdict.decision, "block");
  assert.match(verdict.reason, /has over 64 MiB of guarded files.*Name a smaller folder/);
  box.hook("guard", { paths: "customers/**", ask: "sure?" });
  await assertDecisions(box, { ask: ["grep -r Ada ."], none: ["grep -r Ada src"] });

  const walk = new FolderWalk(() => false, 1);
  assert.deepEqual([...walk.filesBelow(box.project, false)], []);
  assert.equal(walk.excess, "over 1 entries");
});

Deno.test("a call that leaves the guarded files out passes", async () => {
  using box = new Sandbox();
  box.write("api/.env", "KEY=1\n");
  box.hook("guard", { paths: "**/.env", actions: "read", block: "no" });
  await assertDecisions(box, {
    block: [
      "rg --hidden KEY",
      "grep -r KEY --exclude=api .",
      "grep -r KEY --exclude-dir=.env .",
      "grep -r KEY --exclude=.env .; grep -r KEY .",
      "rsync -a --exclude /.env . /tmp/x",
      "rsync -a --include .env --exclude '.*' . /tmp/x",
    ],
    none: [
      "grep -r KEY --exclude='.env*' .",
      "grep -r KEY --exclude-dir=api .",
      "rg --hidden -g '!.env' KEY",
      "tar cf /tmp/a.tar --exclude=.env .",
      "rsync -a --exclude api/ . /tmp/x",
    ],
  });
});

Deno.test("installed files count only for a glob that names their folder", async () => {
  using box = new Sandbox();
  box.write("api/node_modules/a/test.pem", "");
  box.hook("keys", { paths: "**/*.pem", block: "no" });
  box.hook("modules", { paths: "**/node_modules/**", ask: "sure?" });
  await assertDecisions(box, { ask: ["rm -r api"] });
});

Deno.test("a path with an unknown part counts by the rest of it", async () => {
  using box = new Sandbox();
  box.hook("guard", {
    paths: ["deploy/production/**", "~/.ssh/**"],
    actions: CHANGES,
    block: "no",
  });
  await assertDecisions(box, {
    block: ["rm $ROOT/deploy/production/a", "rm deploy/$stage/app.yml", "rm $THEIRS/.ssh/config"],
    none: ["rm $OUT/a.json", "rm $a/$b/app.yml", "rm deploy/$name", "rm $ROOT/deploy/staging/a"],
  });
});

Deno.test("a patch file counts by the files that it changes", async () => {
  using box = new Sandbox();
  box.write("edit.diff", "--- a/deploy/a\r\n+++ b/deploy/a\r\n@@ -1 +1 @@\r\n-a\r\n+b\r\n");
  box.write("move.diff", "diff --git a/deploy/a b/b\nrename from deploy/a\nrename to b\n");
  box.write("other.diff", "--- a/src/a\n+++ b/src/a\n@@ -1 +1 @@\n-a\n+b\n");
  box.hook("guard", { paths: "deploy/**", actions: CHANGES, block: "no" });
  await assertDecisions(box, {
    block: [
      "git apply other.diff edit.diff",
      "git apply move.diff",
      "patch -p1 < edit.diff",
      "patch -p1 -i edit.diff",
      "cat edit.diff | git apply",
    ],
    none: ["git apply other.diff", "git apply --check edit.diff", "git apply missing.diff"],
  });
});

Deno.test("a change to the files that a search lists counts by what it would find", async () => {
  using box = new Sandbox();
  box.write("migrations/1.sql", "old_name\n");
  box.write(".env", "hidden_name\n");
  box.hook("guard", { paths: ["migrations/**", ".env"], actions: CHANGES, block: "no" });
  await assertDecisions(box, {
    block: [
      "rg -l old_name | xargs sed -i s/a/b/",
      "sed -i s/a/b/ $(git grep -l old_name)",
      "grep -rl hidden_name . | xargs perl -pi -e s/a/b/",
      "git ls-files '*.sql' | xargs rm",
    ],
    none: [
      "rg -l other | xargs sed -i s/a/b/",
      "rg -l hidden_name | xargs sed -i s/a/b/",
      "rg -l old_name -g '!migrations' | xargs sed -i s/a/b/",
      "rg -l old_name | grep -v migrations | xargs sed -i s/a/b/",
      "git ls-files '*.ts' | xargs rm",
    ],
  });
});

Deno.test("a file counts when a loop, a listing or a copy from elsewhere names it", async () => {
  using box = new Sandbox();
  box.write("notes", "Ada\n");
  box.hook("guard", { paths: "**/notes", block: "no" });
  await assertDecisions(box, {
    block: [
      "python -c \"for f in ['a', 'notes']: open(f, 'w')\"",
      "node -e \"for (const f of ['a', 'notes']) fs.rmSync(path.join('.', f))\"",
      "cat $(ls notes)",
      "git grep Ada",
      "git stash push -- notes",
    ],
    none: ["python -c \"for f in ['a', 'notes']: print(f)\"", "git grep Bob", "git grep Ada -- a"],
  });
  box.hook("guard", { paths: "**/*.pem", block: "no" });
  box.write("key.pem", "");
  await assertDecisions(box, { block: ["docker cp box:/key key.pem"] });
});

Deno.test("a long text that does not parse is judged, not refused", async () => {
  using box = new Sandbox();
  box.hook("guard", { paths: ".env", actions: "delete", block: "no" });
  const prose = `echo '${"make a test of git ".repeat(1000)}`;
  await assertDecisions(box, { block: [`${prose} rm .env`], none: [prose] });
});
