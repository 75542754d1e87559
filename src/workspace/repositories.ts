// Which repositories a call runs in or touches, and which folders of theirs hold hooks.
import type { Call, FileChange } from "../core/call.ts";
import type { Command } from "../core/facts.ts";
import { memoize } from "../core/memoize.ts";
import {
  basename,
  dirname,
  isInside,
  MAX_PATH_LENGTH,
  resolvePath,
  upFrom,
} from "../core/paths.ts";
import { attempt, listDirectory, lstat, realPath, stat } from "../system/files.ts";
import type { Machine } from "../system/machine.ts";
import { repositoryOf } from "../system/project.ts";

const MAX_SEARCHED_FOLDERS = 20_000;
/** Folders that hold other people's code or a build's output, and never the project's packages. */
const NOT_SEARCHED = /^(\..*|node_modules|vendor|venv|target|dist|build|__pycache__)$/;

interface Location {
  /** The path with its links resolved. */
  readonly real: string;
  /** That path or, where it does not exist, the nearest folder above it that may. */
  readonly nearest: string;
}

function has(folder: string, name: string): boolean {
  return attempt(() => lstat(`${folder}/${name}`)) !== undefined;
}

/** Looks at each folder once, so it must not outlive the files that it has seen. */
export class Repositories {
  constructor(readonly machine: Machine) {}

  readonly realPath = (path: string): string => this.#locate(path).real;
  /** A folder's name in the main work tree of its repository. */
  readonly mainNameOf = memoize((folder: string): string =>
    attempt(() => repositoryOf(folder, this.machine)) ?? folder
  );
  readonly #isWorkTree = memoize((folder: string): boolean => has(folder, ".git"));
  readonly #treesIn = memoize((folder: string): string[] =>
    (attempt(() => [...Deno.readDirSync(folder)]) ?? []).map(({ name }) => `${folder}/${name}`)
      .filter((path) => this.#isWorkTree(path))
  );
  readonly #hasHooks = memoize((folder: string): boolean => has(folder, ".nxt"));

  /** A command may name thousands of deep folders that do not exist. Each costs one look-up. */
  readonly #locate = memoize((path: string): Location => {
    const parent = dirname(path);
    const isTopOrTooLong = parent === path || path.length > MAX_PATH_LENGTH;
    const info = isTopOrTooLong ? undefined : attempt(() => lstat(path));
    if (isTopOrTooLong || info) {
      const real = realPath(path);
      const dangles = info?.isSymlink && !attempt(() => stat(path));
      return { real, nearest: dangles ? dirname(real) : real };
    }
    const above = this.#locate(parent);
    return { real: `${above.real.replace(/\/$/, "")}/${basename(path)}`, nearest: above.nearest };
  });

  /** The work tree around a path, or the project for a path in it. Undefined outside both. */
  around(path: string, project: string): string | undefined {
    return upFrom(path, project).find((it) => it === project || this.#isWorkTree(it));
  }

  /** The project, and then each other work tree that the call runs in or touches. */
  of(call: Call, project: string): string[] {
    const trees = this.#foldersOf(call, project).flatMap((folder) =>
      this.around(folder, project) ?? []
    );
    return [...new Set([project, ...trees])];
  }

  /** The work trees just below each folder that a call takes whole and that lies in none. */
  below(call: Call): string[] {
    return this.#wholeFoldersOf(call).filter((folder) => this.around(folder, "") === undefined)
      .flatMap((folder) => this.#treesIn(folder));
  }

  /**
   * The folders other than the project whose hooks have a say in the call: those with a `.nxt` or
   * with trust that lie above one of its paths, and trusted ones that it names or takes whole.
   */
  hookRootsOf(call: Call, project: string, trustedInMain: readonly string[]): string[] {
    const trusted = this.#inEachTree(trustedInMain, call.repositories ?? [project], project);
    const above = new Set(
      this.#foldersOf(call, project).flatMap((it) => upFrom(it, project)),
    );
    above.delete(project);
    const around = [...above].filter((it) => this.#hasHooks(it) || trusted.includes(it));
    const others = trusted.filter((root) => root !== project);
    if (others.length === 0) return around;
    const wholeFolders = this.#wholeFoldersOf(call);
    const commands = call.tool?.uses.flatMap(({ facts }) => facts?.commands ?? []) ?? [];
    const named = commands.filter(({ reach }) => reach === "unknown")
      .flatMap((command) => this.pathsNamedBy(command));
    // A submodule's files are its parent's too. A work tree has its own copy of the hooks.
    const encloses = (root: string): boolean =>
      call.tool !== undefined && isInside(project, root) && root !== this.mainNameOf(project);
    const reached = others.filter((root) =>
      encloses(root) || named.some((path) => isInside(path, root)) ||
      wholeFolders.some((folder) => isInside(root, folder))
    );
    return [...new Set([...around, ...reached])];
  }

  /** A command's words, each read as a path. `npm publish ../web` names a folder that way. */
  pathsNamedBy({ args, path, cwd }: Command): string[] {
    const words = args.map(({ text }) => text.replace(/^-[\w-]+=/, "")).concat(path ?? []);
    return [...new Set(words)].filter((word) => word.length <= MAX_PATH_LENGTH)
      .map((word) => this.realPath(resolvePath(word, { ...this.machine, cwd })));
  }

  /** Trust names a folder in the main work tree. This adds its twins in the linked `trees`. */
  #inEachTree(trusted: readonly string[], trees: readonly string[], project: string): string[] {
    if (trusted.length === 0) return [];
    const isAlone = trees.length === 1 && trusted.length === 1 && trusted[0] === project;
    const twins = isAlone ? [] : trees.flatMap((tree) => {
      const main = this.mainNameOf(tree);
      return trusted.filter((root) => isInside(root, main))
        .map((root) => tree + root.slice(main.length));
    });
    return [...new Set([...trusted, ...twins])];
  }

  #wholeFoldersOf(call: Call): string[] {
    return filesOf(call).filter(({ recursive }) => recursive).map((it) => this.realPath(it.path));
  }

  /** The folders that a call runs in or touches, but for the project's own top. */
  #foldersOf(call: Call, project: string): string[] {
    const uses = call.tool?.uses ?? [];
    const commands = uses.flatMap(({ facts }) => facts?.commands ?? []);
    const named = new Set([
      call.cwd,
      ...uses.map(({ shell }) => shell?.cwd ?? ""),
      ...commands.filter(({ elsewhere }) => !elsewhere).map(({ cwd }) => cwd),
      // The known start of a path such as `web/migrations/$name`.
      ...commands.flatMap(({ effects }) => effects).filter(({ target }) => target === "unknown")
        .map(({ path }) => path.slice(0, Math.max(0, path.lastIndexOf("/")))),
    ]);
    const folders = new Set<string>();
    for (const { path, recursive } of filesOf(call)) {
      const { real, nearest } = this.#locate(path);
      folders.add(recursive || real !== nearest ? nearest : dirname(real));
      // A link lies in one place and leads to another.
      if (real !== path) named.add(dirname(path));
    }
    for (const folder of named) {
      if (folder !== "" && folder !== project) folders.add(this.#locate(folder).nearest);
    }
    folders.delete(project);
    return [...folders];
  }
}

function filesOf({ tool, changed = [] }: Call): FileChange[] {
  return [...tool?.uses.flatMap(({ files }) => files) ?? [], ...changed];
}

/** The folders below a project that hold one of `marks`, as a monorepo's packages may. */
export function packagesIn(project: string, marks: readonly string[] = [".nxt"]): string[] {
  const folders = [project];
  const packages: string[] = [];
  for (const folder of folders) {
    const entries = attempt(() => listDirectory(folder)) ?? [];
    const holds = (wanted: string): boolean => entries.some(({ name }) => name === wanted);
    if (folder !== project && holds(".git")) continue;
    if (folder !== project && marks.some(holds)) packages.push(folder);
    for (const { name, isDirectory } of entries) {
      const hasRoom = folders.length < MAX_SEARCHED_FOLDERS;
      if (isDirectory && hasRoom && !NOT_SEARCHED.test(name)) folders.push(`${folder}/${name}`);
    }
  }
  return packages.sort();
}
