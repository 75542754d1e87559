/** How `nxthooks import` finds the hooks that a user has written for one harness. */
export interface Importer {
  /** The files and folders that hold a project's hooks, relative to the project. */
  readonly projectPaths: readonly string[];
}
