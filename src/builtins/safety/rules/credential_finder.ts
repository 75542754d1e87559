// Tells whether an effect reaches a credential file. The file need not exist.
import type { Effect } from "../../../core/facts.ts";
import { basename, dirname, isInside } from "../../../core/paths.ts";
import { matchesWildcard } from "../../../core/wildcards.ts";
import { isFolder, realPath } from "../../../system/files.ts";
import { currentText, MAX_SETTINGS_BYTES } from "../../secrets/current_text.ts";
import type { Subject } from "../rule.ts";
import * as table from "../tables/credential_files.ts";
import { type UserGlobs, userGlobs } from "../user_globs.ts";

const ANY_HOME = /^(~|\/root|\/home\/[^/]+|([a-z]:|\/mnt\/[a-z])?\/users\/[^/]+)(?=\/|$)/;

export class CredentialFinder {
  readonly #chosen: UserGlobs;

  constructor(readonly subject: Subject) {
    this.#chosen = userGlobs(subject.host.settings.credential_paths, subject);
  }

  /** The first credential file, or folder of them, that an effect reaches. */
  find(effect: Effect): string | undefined {
    const { path, recursive, glob, use } = effect;
    const takesFolder = recursive && glob === undefined && (use === "copied" || use === "sent");
    const { home } = this.subject.host.machine;
    if (takesFolder && (path === home || path === `${home}/.config`)) return path;
    if (table.PATH_VARIABLE.test(effect.word)) return effect.word;
    // Many projects have a folder of code that is called `credentials`.
    if (
      basename(path) === "credentials" && (isFolder(path) || (recursive && !path.includes("/.")))
    ) return undefined;
    // git's way to leave a file out.
    if (/^:[!^(]/.test(effect.word) || basename(path).startsWith("!")) return undefined;
    const spelled = effect.target === "pattern" ? loginsSpelledBy(path, home) : [];
    return [...candidatesOf(effect), ...spelled].find((each) =>
      this.#chosen(each) ?? this.#isKnown(each, use === "sent")
    );
  }

  #isKnown(path: string, isSent: boolean): boolean {
    const { project, machine } = this.subject.host;
    const lower = path.toLowerCase();
    const homes = [machine.home.toLowerCase(), ANY_HOME.exec(lower)?.[0]];
    // A service's home may be any folder that is not in this user's.
    const isFar = !isInside(path, project) && !isInside(path, machine.home);
    if (isFar) homes.push(/^.*?(?=\/\.)/.exec(lower)?.[0]);
    const isInHome = (home: string | undefined): boolean =>
      home !== undefined && isInside(lower, home) &&
      table.isHomeCredential(lower.slice(home.length + 1));
    if (homes.some(isInHome)) return true;
    // The folders above the project say nothing about samples.
    const own = isInside(path, project) ? lower.slice(project.length) : lower;
    // A real secret may lie among them too, and no mask protects one that is sent away.
    if (table.SAMPLE_FOLDER.test(own) && !(isSent && secretLinesOf(path) !== "")) return false;
    if (table.isCredentialAnywhere(lower)) return true;
    const isToolsState = dirname(path) === machine.home && /\/\.[^/]+\.json$/.test(lower);
    return (isToolsState || table.MAY_HOLD_A_SECRET.test(lower)) && secretLinesOf(path) !== "";
  }
}

/** The paths that an effect may mean. A wildcard stands for what it is plainly meant to match. */
function candidatesOf({ target, path, word, glob, matches = [] }: Effect): string[] {
  if (target === "temporary") return [];
  if (target === "unknown") {
    // In `$BASE/.aws/credentials`, the unknown start is most likely a home.
    const named = word.replaceAll("\\", "/").replace(/^[^/]*\/(?=\.)/, "/root/");
    return [named, ...path === "" ? [] : [`${path}x`]];
  }
  if (glob !== undefined) return [path, ...namesMeantBy(`${path}/${glob}`)];
  if (target === "pattern") return [...matches, ...namesMeantBy(path)];
  return [path, realPath(path), ...path.includes("[") ? namesMeantBy(path) : []];
}

function namesMeantBy(pattern: string): string[] {
  const name = basename(pattern);
  const folder = pattern.slice(0, -name.length);
  const usual = /^[*?]*$/.test(name)
    ? []
    : [".env", "id_rsa"].filter((it) => it[0] === name[0] && matchesWildcard(name, it));
  const filled = ["", "x"].map((filler) => pattern.replace(/\*+/g, filler).replace(/\/$/, ""));
  return [...usual.map((it) => folder + it), ...filled];
}

/** The logins that a wildcard such as `~/.a?s/cred*` spells. `~/.*rc` is too broad to tell. */
function loginsSpelledBy(pattern: string, home: string): string[] {
  if (!pattern.startsWith(`${home}/.`) || pattern.startsWith(`${home}/.*`)) return [];
  const parts = pattern.slice(home.length + 1).split("/");
  return table.USUAL_LOGINS.map((login) => login.split("/").slice(0, parts.length))
    .filter((names) => parts.every((part, at) => names[at] && matchesWildcard(part, names[at])))
    .map((names) => [home, ...names].join("/"));
}

/** The lines of a file of settings on which a secret is written out. */
export function secretLinesOf(path: string): string {
  const text = currentText(path, MAX_SETTINGS_BYTES);
  return text.split("\n").filter((line) => table.WRITTEN_SECRET.test(line)).join("\n");
}
