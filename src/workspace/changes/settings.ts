/** The `[snapshots]` table of config.toml. */
export interface SnapshotSettings {
  /** How long a tool call may wait for the project to be stored. */
  readonly wait_ms: number;
  readonly max_file_mb: number;
  readonly max_files: number;
  /** For each project. */
  readonly max_store_mb: number;
  readonly keep_days: number;
  /** Ignore rules in git's syntax, weaker than the project's own. */
  readonly exclude: readonly string[];
}

/** The built-in hook that takes the snapshots. While it is off, no change is recorded. */
export const SNAPSHOT_HOOK = "snapshot-save";

export const MEGABYTE = 2 ** 20;

/** The most that one look at a project may add to its store. The other half is for history. */
export function maxBytesAtOnce({ max_store_mb }: SnapshotSettings): number {
  return max_store_mb * MEGABYTE / 2;
}
