// Where a path lies, as far as deleting it goes.
import { dirname, isInside } from "../../../core/paths.ts";
import { realPath } from "../../../system/files.ts";
import { findWorkTree, isOtherWorkTree } from "../../../system/project.ts";
import type { Subject } from "../rule.ts";
import { isRebuilt, isRebuiltFarAway, isRebuiltNearby, TEMP_FOLDER } from "../tables/disposable.ts";
import type { UserGlobs } from "../user_globs.ts";
import { shortPath } from "./short_path.ts";

const TEMP_VARIABLES = ["TMPDIR", "TEMP", "TMP", "RUNNER_TEMP"];
const ROOT = /^([A-Za-z]:)?\/?$/;

export class Places {
  readonly home: string;
  /** The session's project, and the work tree that the call starts in. */
  readonly #projects: readonly string[];

  constructor(readonly subject: Subject, readonly userDisposable: UserGlobs) {
    const { host: { machine, project }, call } = subject;
    this.home = realPath(machine.home);
    // A home that is a repository of dotfiles is no project to an agent that only passes through.
    const current = findWorkTree(realPath(call.cwd || project));
    this.#projects = current && !this.holds(current, this.home) ? [project, current] : [project];
  }

  /** Whether `path` is `folder` or lies below it, as this system compares names. */
  holds(folder: string, path: string): boolean {
    if (this.subject.host.machine.os === "linux") return isInside(path, folder);
    return isInside(path.toLowerCase(), folder.toLowerCase());
  }

  isRoot(path: string): boolean {
    return ROOT.test(path);
  }

  holdsProject(path: string): boolean {
    return this.#projects.some((project) => this.holds(path, project));
  }

  /** The project, or the work tree of it, that a path lies in. */
  projectAround(path: string): string | undefined {
    const own = this.#projects.findLast((project) => this.holds(project, path));
    if (own) return own;
    const { machine, project } = this.subject.host;
    const tree = findWorkTree(path);
    return tree && isOtherWorkTree(tree, project, machine) ? tree : undefined;
  }

  /** Whether nothing of worth is at or below a path. */
  isDisposable(path: string): boolean {
    if (this.holds(path, this.home) || this.holdsProject(path)) return false;
    return this.userDisposable(path) ?? (this.#isRebuilt(path) || this.isTemporary(path));
  }

  /** Whether a path is or lies in a temp folder, and not in a home or a project that lies there. */
  isTemporary(path: string): boolean {
    const { machine } = this.subject.host;
    const folders = [
      TEMP_FOLDER.exec(path)?.[0],
      ...TEMP_VARIABLES.map((name) => machine.pathFrom(name)).map((it) => it && realPath(it)),
    ];
    const kept = [this.home, ...this.#projects, ...this.#projects.map(dirname)];
    return folders.some((temp) => {
      if (!temp || !this.holds(temp, path) || this.holds(temp, "/")) return false;
      if (temp === this.home || this.#projects.includes(temp)) return false;
      // Someone who works in /tmp/work/api keeps /tmp/work/web too.
      const keptInTemp = kept.filter((folder) => folder !== temp && this.holds(temp, folder));
      return !keptInTemp.some((folder) => this.holds(folder, path));
    });
  }

  name(path: string): string {
    return shortPath(path, this.subject.host.project, this.home);
  }

  /** Folders that hold the project or the home say nothing, even one that is called `build`. */
  #isRebuilt(path: string): boolean {
    let top = dirname(path);
    while (!this.isRoot(top) && !this.holds(top, this.home) && !this.holdsProject(top)) {
      top = dirname(top);
    }
    const below = path.slice(top.length).replace(/^\//, "");
    const isProject = this.#projects.includes(top) && top !== this.home;
    if (isProject) return isRebuilt(below);
    const isFar = this.isRoot(top) || top === dirname(this.home);
    return isFar && !this.#projects.some((project) => dirname(project) === top)
      ? isRebuiltFarAway(path.replace(/^[^/]*\//, ""))
      : isRebuiltNearby(below);
  }
}
