// Tells what a source holds that its collection lacks, since any of it may be a guard.
import { join } from "../../core/paths.ts";
import { type Files, isLitter } from "../../directory/copies.ts";
import { attempt, readText, toText } from "../../system/files.ts";
import { fieldsOf, runGit } from "../../system/git.ts";
import type { Machine } from "../../system/machine.ts";
import { entriesIn, type Revision } from "./revision.ts";

interface Taken {
  readonly folder: string;
  readonly files: Files;
  readonly machine: Machine;
}

export async function notesOnLeftOut(revision: Revision, taken: Taken): Promise<string[]> {
  const entries = entriesIn(revision, taken.folder);
  const paths = [...taken.files.keys()].map((path) => join(taken.folder, path));
  const submodules = entries.filter(({ kind }) => kind === "submodule");
  const brokenLinks = entries.filter(({ kind, path }) =>
    kind === "link" && !paths.some((file) => file === path || file.startsWith(`${path}/`))
  );
  const uncommitted = await findUncommitted(revision, taken);
  return [
    ...submodules.map(({ path }) => `The submodule ${path} is left out.`),
    ...brokenLinks.map(({ path }) => `The link ${path} leads to no file, and is left out.`),
    ...uncommitted ? [`Changes that are not committed, as to ${uncommitted}, are left out.`] : [],
  ];
}

/** A new or edited file. `git status` would start the filters that the repository names. */
async function findUncommitted(
  { workTree, entries }: Revision,
  { folder, files, machine }: Taken,
): Promise<string | undefined> {
  if (!workTree || !attempt(() => Deno.lstatSync(`${workTree}/.git`))) return undefined;
  const { stdout } = await runGit(
    ["ls-files", "-z", "--cached", "--others", "--exclude-standard"],
    {
      machine,
      environment: "configured",
      cwd: workTree,
    },
  );
  const start = folder && `${folder}/`;
  const kinds = new Map(entries.map(({ path, kind }) => [path, kind]));
  return fieldsOf(stdout).filter((path) => path.startsWith(start) && !isLitter(path)).find(
    (path) => {
      if (!kinds.has(path)) return true;
      const committed = files.get(path.slice(start.length));
      if (!committed || kinds.get(path) === "link") return false;
      // A checkout may have other line endings than the commit.
      const text = attempt(() => readText(`${workTree}/${path}`));
      return text?.replaceAll("\r", "") !== toText(committed.bytes).replaceAll("\r", "");
    },
  );
}
