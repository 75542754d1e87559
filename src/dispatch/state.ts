// What a dispatch reads from disk and keeps there. A dry run keeps it in memory instead.
import type { JsonObject } from "../core/json.ts";
import { memoize } from "../core/memoize.ts";
import type { Directory } from "../directory/directory.ts";
import { loadDirectory } from "../directory/load.ts";
import type { Machine } from "../system/machine.ts";
import { findProject } from "../system/project.ts";
import { readStore, updateStore } from "../system/store.ts";
import { Repositories } from "../workspace/repositories.ts";

/** Each look-up is made once, so a `State` must not outlive the files that it has seen. */
export class State {
  /** Whether nothing may be left behind: no record, snapshot or cache. */
  readonly dry: boolean;
  readonly repositories: Repositories;
  readonly #inMemory = new Map<string, JsonObject>();

  constructor(readonly machine: Machine, { dry }: { dry: boolean }) {
    this.dry = dry;
    this.repositories = new Repositories(machine);
  }

  readonly projectOf = memoize((folder: string): string => findProject(folder, this.machine));

  readonly directoryOf = memoize((project: string): Promise<Directory> =>
    loadDirectory(this.machine, project, { remember: !this.dry })
  );

  /** Reads one of our small JSON files. */
  read(path: string): JsonObject {
    return this.dry ? this.#inMemory.get(path) ?? {} : readStore(path);
  }

  /** Changes one of our small JSON files in place. `stored` is false when it cannot be written. */
  update<Result>(
    path: string,
    change: (value: JsonObject) => Result,
  ): { result: Result; stored: boolean } {
    if (!this.dry) return updateStore(path, change);
    const value = this.read(path);
    this.#inMemory.set(path, value);
    return { result: change(value), stored: true };
  }
}
