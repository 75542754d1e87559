// Which files of a project trust covers. Nothing here runs any of them.
import { dirname, isInside, resolvePath } from "../../core/paths.ts";
import { attempt, readBytes, toText } from "../../system/files.ts";
import type { Machine } from "../../system/machine.ts";
import { PROJECT_PINS } from "../collections/pins.ts";
import { parseConfig } from "../config.ts";
import { type FileContent, isLitter, sortedByPath } from "../copies.ts";
import { parseManifest } from "../manifest.ts";
import type { Reader } from "../reader.ts";
import type { Entry, HookKeys } from "../schema.ts";
import { helpersOf, isScript } from "./helpers.ts";
import { filesNamedBy } from "./scripts.ts";

export const PROJECT_HOOKS = ".nxt/hooks.d";
export const PROJECT_CONFIG = ".nxt/hooks.toml";

export interface ProjectFile extends FileContent {
  /** No script names it. It is taken because it lies in the folder of one. */
  readonly isNeighbour?: boolean;
}

export type ProjectFiles = ReadonlyMap<string, ProjectFile>;

const MAX_FILES = 2000;
const MAX_BYTES = 64 * 1024 * 1024;
/** What a package manager installs is not the project's own, and runs only where it was put. */
const INSTALLED = /(^|\/)(node_modules|\.?venv)\//;

/** The hooks in `.nxt`, the scripts that they run, and those scripts' helpers. */
export async function gatherProjectFiles(
  project: string,
  machine: Machine,
  reader: Reader,
): Promise<ProjectFiles> {
  if (!attempt(() => reader.stat(`${project}/.nxt`))) return new Map();
  const gathering = new Gathering(project, machine, reader);
  await gathering.addNamed(`${project}/${PROJECT_CONFIG}`);
  await gathering.addNamed(`${project}/${PROJECT_PINS}`);
  await gathering.addTree(`${project}/${PROJECT_HOOKS}`);
  return await gathering.finish();
}

/** The files that trust would take for one more hook in `.nxt/hooks.d`. */
export async function gatherForHook(
  keys: HookKeys,
  { project, machine, reader }: { project: string; machine: Machine; reader: Reader },
): Promise<ProjectFiles> {
  const gathering = new Gathering(project, machine, reader);
  await gathering.addRunBy(keys, `${project}/${PROJECT_HOOKS}`);
  return await gathering.finish();
}

class Gathering {
  readonly #files = new Map<string, ProjectFile>();
  /** These are added last, so that a file which some script names never counts as a neighbour. */
  readonly #neighbours = new Set<string>();
  #addsNeighbours = false;
  #entries = 0;
  #bytes = 0;

  constructor(readonly project: string, readonly machine: Machine, readonly reader: Reader) {}

  async addTree(path: string): Promise<void> {
    const info = attempt(() => this.reader.stat(path));
    if (!info?.isDirectory) return await this.#addFile(path);
    this.#count(0);
    for (const name of this.reader.names(path)) {
      if (!isLitter(name)) await this.addTree(`${path}/${name}`);
    }
  }

  async addNamed(path: string): Promise<void> {
    if (!isInside(path, this.project) || INSTALLED.test(this.#nameOf(path))) return;
    await this.#addFile(path);
  }

  async addRunBy(keys: HookKeys, hookFolder: string): Promise<void> {
    const { project, machine } = this;
    if (keys.source) await this.addNamed(resolvePath(keys.source, { ...machine, cwd: hookFolder }));
    for (const path of filesNamedBy(keys, { project, machine, hookFolder })) {
      await this.addNamed(path);
    }
  }

  async finish(): Promise<ProjectFiles> {
    this.#addsNeighbours = true;
    for (const path of this.#neighbours) await this.addNamed(path);
    return sortedByPath(this.#files);
  }

  #nameOf(path: string): string {
    return path.slice(this.project.length + 1);
  }

  #count(bytes: number): void {
    this.#entries++;
    this.#bytes += bytes;
    if (this.#entries > MAX_FILES || this.#bytes > MAX_BYTES) {
      throw new Error(`they are more than ${MAX_FILES} files or 64 MiB`);
    }
  }

  async #addFile(path: string): Promise<void> {
    const name = this.#nameOf(path);
    if (this.#files.has(name)) return;
    const info = attempt(() => this.reader.stat(path));
    if (!info?.isFile) return;
    this.#count(info.size);
    const bytes = readBytes(path) ?? new Uint8Array();
    const executable = ((info.mode ?? 0) & 0o100) !== 0;
    this.#files.set(name, { bytes, executable, isNeighbour: this.#addsNeighbours });

    const text = toText(bytes);
    if (isScript(path, text)) {
      const { named, neighbours } = helpersOf({ path, text, root: this.project }, this.reader);
      neighbours.forEach((neighbour) => this.#neighbours.add(neighbour));
      for (const helper of named) await this.addNamed(helper);
    } else if (name.startsWith(".nxt/")) {
      for (const keys of await hooksIn(path, text)) await this.addRunBy(keys, dirname(path));
    }
  }
}

/** The `[hooks.NAME]` tables of a config file. */
export function overridesIn(text: string): Entry[] {
  return [...parseConfig(text, {}).parts].filter(([table]) => table.startsWith("hooks."))
    .map(([table, keys]) => ({ ...keys as HookKeys, name: table.slice("hooks.".length) }));
}

/** The hooks of a file, read by the parsers that will later run them, so that none is missed. */
async function hooksIn(path: string, text: string): Promise<HookKeys[]> {
  if (path.endsWith(`/${PROJECT_CONFIG}`)) return overridesIn(text);
  if (/\.toml$/i.test(path)) return [...parseManifest(text).parts.values()];
  if (!/\.(md|ya?ml)$/i.test(path)) return [];
  const { parseFrontMatter } = await import("../front_matter.ts");
  const file = { path, name: "any", spelling: "before_tool", style: "front matter" } as const;
  return [...parseFrontMatter(text, file).parts.values()];
}
