// What the Python NxtHooks left on a machine. Its library stays until uninstall: users' hooks may
// import or run it.
import forwarder from "../../shims/run_nxthooks.py" with { type: "text" };
import { listOf } from "../core/json.ts";
import { basename, dirname, isInside, join } from "../core/paths.ts";
import { lstat, readText, realPath } from "../system/files.ts";
import { sha256 } from "../system/hash.ts";
import type { Machine } from "../system/machine.ts";
import { type Edit, ensureFile, ensureGone } from "../system/settings/edit.ts";
import { readStore } from "../system/store.ts";
import type { Finding } from "./finding.ts";
import { filesBelow } from "./runtime.ts";

const RUNNER = "lib/run_nxthooks.py";
const INVENTORY = ".nxthooks-runtime.json";

const UNRECORDED_SHIM = /\nfrom nxthooks\._vendor\.\w+\.hook import main\nsys\.exit\(main\(\)\)\n$/;

export const TAKEOVER: Finding = {
  level: "note",
  subject: "takeover",
  message: "took over from the Python NxtHooks. Hooks now run side by side, where they ran " +
    "one after another by name",
  fix: "where one hook must finish before another starts, give the later one a higher `order`",
};

/**
 * Makes the Python runner start us. Agents that are running have the old plugins loaded, and those
 * call it.
 */
export function planForwarder(oldRoot: string, root: string): Edit[] {
  const text = forwarder.replace('"@PROGRAM@"', () => JSON.stringify(`${root}/bin/nxthooks`));
  return lstat(`${oldRoot}/${RUNNER}`) ? ensureFile(`${oldRoot}/${RUNNER}`, text) : [];
}

export function hasPythonRuntime(root: string): boolean {
  return [RUNNER, INVENTORY].some((name) => lstat(`${root}/${name}`));
}

/**
 * Removes the files in the Python runtime's inventory, and the bytecode. A script that the user put
 * among them stays.
 */
export function pythonRuntimeRemovals(root: string): Edit[] {
  if (!hasPythonRuntime(root)) return [];
  const library = `${root}/lib/nxthooks`;
  const listed = listOf(readStore(`${root}/${INVENTORY}`).files).map((name) =>
    join(root, String(name))
  )
    .filter((path) => isInside(path, library) || isInside(path, `${root}/lib/_framework/nxtoskit`))
    .map((path) => `${realPath(dirname(path))}/${basename(path)}`)
    .filter((path) => isInside(path, realPath(`${root}/lib`)));
  const bytecode = [`${root}/lib`, ...listed.map(dirname)].map((folder) => `${folder}/__pycache__`);
  const copy = realPath(library);
  const emptied = filesBelow(copy).every((name) => listed.includes(`${copy}/${name}`));
  const rest = [
    "bin/cc-dispatch.sh",
    "bin/codex-dispatch.sh",
    "PYTHON",
    "VERSION",
    RUNNER,
    INVENTORY,
  ];
  const link = emptied && lstat(library)?.isSymlink ? [library] : [];
  return ensureGone(
    ...new Set([...bytecode, ...listed]),
    ...link,
    ...rest.map((name) => `${root}/${name}`),
  );
}

/**
 * Removes the scripts of the Python version's three built-ins, where they are still as it wrote
 * them, and its pane in NxtOS.
 */
export async function pythonShimRemovals(machine: Machine): Promise<Edit[]> {
  const scripts = [
    `${machine.folder("data", "grep")}/bin/nxtgrep-hook.py`,
    `${machine.folder("data", "lint")}/bin/nxtlint-hook.py`,
    `${machine.folder("state", "git")}/snapshots/bin/snapshot-save-hook.py`,
  ];
  const paths = [`${machine.folder("data", "os")}/plugins/nxthooks/plugin.yaml`];
  for (const script of scripts) {
    const record = `${dirname(script)}/.${basename(script)}.nxtos-owned.json`;
    const [text, recorded] = [readText(script), readStore(record).sha256];
    // Release 0.1.0 kept no record.
    const ours = text === undefined ||
      (recorded ? recorded === await sha256(text) : UNRECORDED_SHIM.test(text));
    if (ours) paths.push(script, record);
  }
  return ensureGone(...paths);
}
