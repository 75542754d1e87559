import type * as z from "zod/mini";
import type { Ability } from "../core/abilities.ts";
import type { Call, FileChange } from "../core/call.ts";
import type { Hook } from "../core/hook.ts";
import type { JsonObject } from "../core/json.ts";
import type { Answer } from "../core/verdict.ts";
import type { Machine } from "../system/machine.ts";
import type { SnapshotSettings } from "../workspace/changes/settings.ts";

/** What a built-in declares. It is read with the directory, and never on an ordinary dispatch. */
export interface Declaration<Settings = unknown> {
  /** Manifest entries. One with no fixed answer runs the built-in's `run`. */
  hooks(machine: Machine): JsonObject[];
  /** Its table in config.toml. Parsing `{}` gives the defaults, and the result is plain JSON. */
  readonly settings?: z.ZodMiniType<Settings>;
}

/**
 * A built-in gets each call once, whole, inside the dispatcher. A throw is a failure of the hook.
 */
export type Run<Settings> = (call: Call, host: Host<Settings>) => Promise<Answer> | Answer;

export interface Host<Settings> {
  readonly machine: Machine;
  readonly harness: string;
  /** The session's project. `call.repositories` has the others that the call touches. */
  readonly project: string;
  /** The hook that is run, with the user's overrides. */
  readonly hook: Hook;
  /** Whether a file of the call, or something below it, matches the hook's `paths`. */
  matchesPaths(file: FileChange): boolean;
  /** A path with its links resolved. Each is looked up once for a dispatch. */
  realPath(path: string): string;
  readonly settings: Settings;
  /** The settings of snapshots, unless they are off. */
  readonly snapshots?: SnapshotSettings;
  /** What the harness obeys on this call. */
  readonly can: readonly Ability[];
  /** The time that the hook has. A built-in keeps to it by itself. */
  readonly timeoutMs: number;
  /** `doctor` or `try`: leave nothing behind. */
  readonly dry: boolean;
}
