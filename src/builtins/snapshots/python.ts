// Reads the stores of the Python NxtHooks: a bare repository with one commit for each snapshot.
import { type JsonObject, objectOf, parseJson, textOf } from "../../core/json.ts";
import { isInside } from "../../core/paths.ts";
import { attempt, listDirectory, readText, stat } from "../../system/files.ts";
import { sha256 } from "../../system/hash.ts";
import { linesOf } from "../../system/git.ts";
import { readTree } from "../../workspace/changes/archive.ts";
import { keyOf } from "../../workspace/changes/keys.ts";
import type { Store } from "../../workspace/changes/store.ts";
import { git } from "../../workspace/changes/store_git.ts";
import { View } from "../../workspace/changes/view.ts";

export interface PythonSnapshot {
  readonly id: string;
  readonly time: number;
  readonly label: string;
  readonly session: string;
  /** The folder that it covers: the agent's directory then, which may lie inside the project. */
  readonly root: string;
  readonly source: string;
}

export async function pythonSnapshots(store: Store): Promise<PythonSnapshot[]> {
  const { machine, project } = store;
  const home = machine.pathFrom("NXTOS_SNAPSHOTS_HOME") ??
    `${machine.folder("state", "git")}/snapshots`;
  const ownName = (await sha256(project)).slice(0, 16);
  const snapshots: PythonSnapshot[] = [];
  for (const { name } of listDirectory(home)) {
    const [source, sidecars] = [`${home}/${name}/shadow`, `${home}/${name}/meta`];
    if (!stat(source)) continue;
    const sidecar = (file?: string): JsonObject =>
      objectOf(parseJson(attempt(() => readText(`${sidecars}/${file}`))));
    const root = name === ownName
      ? project
      : textOf(sidecar(listDirectory(sidecars)[0]?.name).root);
    if (!isInside(root, project)) continue;
    const args = ["rev-list", "--all", "--format=%H %ct %s"];
    const { stdout } = await git(store, args, { env: { GIT_DIR: source } });
    for (const row of linesOf(stdout)) {
      const [, id, committed, subject] = /^([0-9a-f]+) (\d+) ?(.*)/.exec(row) ?? [];
      if (!id) continue;
      const { label, session, created } = sidecar(`${id}.json`);
      const time = 1000 * (typeof created === "number" ? created : Number(committed));
      snapshots.push({
        id,
        time,
        label: textOf(label, subject),
        session: textOf(session),
        root,
        source,
      });
    }
  }
  return snapshots;
}

/** It never says that a file was absent, as it kept no record of what it skipped. */
export async function pythonView(
  store: Store,
  { id, root, source }: PythonSnapshot,
): Promise<View> {
  const files = [...await readTree(store, id, { source })];
  return View.of(files.map(([key, entry]) => [keyOf(store, `${root}/${key}`), entry]));
}
