// The commands on the user's PATH.
import { dirname, isInside } from "../core/paths.ts";
import { attempt, lstat, realPath, remove } from "../system/files.ts";
import { findPrograms } from "../system/which.ts";
import type { Finding } from "./finding.ts";
import type { Installation } from "./installation.ts";
import type { Program } from "./runtime.ts";
import { COMMANDS } from "./shims.ts";
import type { Step } from "./steps.ts";

function linkFolder({ machine }: Installation): string {
  return `${machine.home}/.local/bin`;
}

/** Our links, into this root or an earlier one. */
export function ourLinks(installation: Installation): string[] {
  const roots = [installation.root, ...installation.ledger.roots];
  return Object.keys(COMMANDS).flatMap((name) => {
    const link = `${linkFolder(installation)}/${name}`;
    const target = attempt(() => Deno.readLinkSync(link));
    return roots.some((root) => target === `${root}/bin/${name}`) ? [link] : [];
  });
}

/**
 * Every `nxthooks` on PATH that is not the wired one. A package runner's folder is on PATH for one
 * run only.
 */
function otherCopies(installation: Installation): string[] {
  const ours = ourLinks(installation);
  return [...new Set(findPrograms("nxthooks", installation.machine))].filter((path) =>
    !ours.includes(path) && !path.includes("/node_modules/.bin/") &&
    !isInside(realPath(path), realPath(`${installation.root}/bin`))
  );
}

export function planLinks(installation: Installation): Step[] {
  if (installation.machine.os === "windows") return [];
  const ours = ourLinks(installation);
  const wanted = otherCopies(installation).length === 0;
  return Object.keys(COMMANDS).flatMap((name): Step[] => {
    const [path, target] = [
      `${linkFolder(installation)}/${name}`,
      `${installation.root}/bin/${name}`,
    ];
    if (realPath(dirname(path)) === realPath(dirname(target))) return [];
    if (ours.includes(path) ? Deno.readLinkSync(path) === target : !wanted || lstat(path)) {
      return [];
    }
    function run(): void {
      Deno.mkdirSync(dirname(path), { recursive: true });
      remove(path);
      Deno.symlinkSync(target, path);
    }
    return [{ action: "link", path, run }];
  });
}

export function checkPath(installation: Installation, { executable, entry }: Program): Finding[] {
  // The running program may be on PATH itself, or through its package's launcher.
  const isThisProgram = (path: string): boolean =>
    entry
      ? isInside(realPath(path), realPath(dirname(dirname(dirname(entry)))))
      : realPath(path) === executable;
  const rivals = otherCopies(installation).filter((path) => !isThisProgram(path));
  const findings = rivals.map((path): Finding => ({
    level: "warn",
    subject: "command",
    message: `another nxthooks is on PATH at ${path}, and its \`install\` would replace this one`,
    fix: "remove it, unless it is this version",
  }));
  // Before an install there is no folder to add.
  const isInstalled = lstat(`${installation.root}/bin`) !== undefined;
  if (isInstalled && findPrograms("nxthooks", installation.machine).next().done) {
    const folder = ourLinks(installation).length > 0
      ? linkFolder(installation)
      : `${installation.root}/bin`;
    findings.push({
      level: "note",
      subject: "command",
      message: "nxthooks is not on PATH",
      fix: `add ${folder} to PATH`,
    });
  }
  return findings;
}
