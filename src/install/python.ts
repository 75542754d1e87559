// What the Python NxtHooks left on a machine. Its library stays until uninstall: users' hooks may import or run it.
import forwarder from "../../shims/run_nxthooks.py" with { type: "text" };
import { listOf, objectOf, parseJson } from "../core/json.ts";
import { basename, dirname } from "../core/paths.ts";
import { listDirectory, lstat, readBytes, readText } from "../system/files.ts";
import { sha256 } from "../system/hash.ts";
import type { Machine } from "../system/machine.ts";
import type { Finding } from "./finding.ts";
import { type Edit, ensureFile, ensureGone } from "./steps.ts";

const RUNNER = "lib/run_nxthooks.py";
const INVENTORY = ".nxthooks-runtime.json";

export const TAKEOVER: Finding = {
  level: "note",
  subject: "takeover",
  message: "took over from the Python NxtHooks. Hooks now run side by side, where they ran one after another by name",
  fix: "where one hook must finish before another starts, give the later one a higher `order`",
};

/** Agents that are running have the old plugins loaded, and those start the old runner. It now starts us. */
export function planForwarder(root: string): Edit[] {
  return lstat(`${root}/${RUNNER}`) ? ensureFile(`${root}/${RUNNER}`, forwarder) : [];
}

export function pythonRuntimeRemovals(root: string): Edit[] {
  if (!lstat(`${root}/${RUNNER}`) && !lstat(`${root}/${INVENTORY}`)) return [];
  const listed = listOf(objectOf(parseJson(readText(`${root}/${INVENTORY}`))).files);
  const copies = listDirectory(`${root}/lib`).map(({ name }) => name).filter((name) => name.startsWith(".nxthooks-"));
  const library = [...copies, "nxthooks", "_framework/nxtoskit", "__pycache__"].map((name) => `lib/${name}`);
  const shims = ["bin/cc-dispatch.sh", "bin/codex-dispatch.sh"].filter((name) =>
    listed.length === 0 || listed.includes(name)
  );
  return ensureGone(...[...library, ...shims, "PYTHON", "VERSION", RUNNER, INVENTORY].map((name) => `${root}/${name}`));
}

/** The scripts of its three built-ins, where they are still as it wrote them, and its pane in NxtOS. */
export async function pythonShimRemovals(machine: Machine): Promise<Edit[]> {
  const scripts = [
    `${machine.folder("data", "grep")}/bin/nxtgrep-hook.py`,
    `${machine.folder("data", "lint")}/bin/nxtlint-hook.py`,
    `${machine.folder("state", "git")}/snapshots/bin/snapshot-save-hook.py`,
  ];
  const paths = [`${machine.folder("data", "os")}/plugins/nxthooks/plugin.yaml`];
  for (const script of scripts) {
    const record = `${dirname(script)}/.${basename(script)}.nxtos-owned.json`;
    const bytes = readBytes(script);
    if (!bytes || objectOf(parseJson(readText(record))).sha256 === await sha256(bytes)) paths.push(script, record);
  }
  return ensureGone(...paths);
}
