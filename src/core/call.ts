import type { Ability } from "./abilities.ts";
import type { EventName } from "./events.ts";
import type { ShellDialect, ShellFacts } from "./facts.ts";
import type { JsonObject } from "./json.ts";
import type { Answer } from "./verdict.ts";

export interface FileChange {
  readonly path: string;
  readonly action: "read" | "write" | "edit" | "delete";
  /** A wildcard in a shell command matched the file on disk. */
  readonly by_wildcard?: true;
  /** The source of a file that is written by a move or a copy. */
  readonly from?: string;
  /** If the path is a folder, what lies below it is meant too: `rm -r`, `grep -r`. */
  readonly recursive?: true;
  /** Of what lies below, only the files that match this. With no slash, it matches names. */
  readonly glob?: string;
}

/** A change that was found on disk. */
export interface ChangedFile {
  readonly path: string;
  /** A new file is a "write", and a changed one an "edit". */
  readonly action: "write" | "edit" | "delete";
}

/** What built-ins can ask about `changed`. */
export interface ChangeDetails {
  /** The paths that git itself brought in, as by a checkout or a pull. */
  fromGit(): Promise<ReadonlySet<string>>;
  earlierText(path: string): Promise<string | undefined>;
  /** The command that takes back what the call did to these paths. */
  undoCommand(paths: readonly string[]): string;
  /** Counts what hooks have since done to the changed files as the call's own work. */
  amend(): Promise<void>;
}

/** One use of a tool, in the portable vocabulary. A patch or a batch holds several. */
export interface ToolUse {
  readonly name: string;
  readonly input: JsonObject;
  /** A shell call has none until it is analysed. */
  readonly files: readonly FileChange[];
  /** How and where a shell call's `input.command` runs. */
  readonly shell?: { readonly dialect: ShellDialect; readonly cwd: string };
  /** What a shell call does, once it is analysed. */
  readonly facts?: ShellFacts;
  /** Stands for a whole patch or batch, in the harness's own vocabulary. */
  readonly whole?: true;
}

export interface ToolCall {
  /** The name and arguments that the harness sent, untouched. */
  readonly native: string;
  readonly args: unknown;
  /** The uses that the call holds: one, or one for each part of a patch or a batch. */
  readonly uses: readonly ToolUse[];
  /** A patch or a batch, which a hook may ask to see whole. */
  readonly split: boolean;
  /** The same call with another input: a portable one, or a split call's native arguments. */
  withInput(input: JsonObject): ToolCall;
}

/** One event from a harness, decoded. */
export interface Call {
  readonly event: EventName;
  readonly raw: JsonObject;
  readonly cwd: string;
  readonly sessionId: string;
  /** The session's first directory, where the harness names it. */
  readonly startDirectory?: string;
  /** The harness names no first directory, so each event's own decides the project. */
  readonly projectFromCwd?: boolean;
  /** The session's other events name no session, so their waiting text is kept by directory. */
  readonly sessionFromCwd?: boolean;
  readonly prompt?: string;
  readonly tool?: ToolCall;
  readonly toolCallId?: string;
  /** The tool's result, or its error, as text. */
  readonly output?: string;
  readonly success?: boolean;
  /** Further top-level keys of the envelope, such as `transcript_path` and `agent_id`. */
  readonly fields: JsonObject;
  /** What the call, or at a stop the whole turn, changed on disk. Absent when that is not known. */
  readonly changed?: readonly ChangedFile[];
  readonly changeDetails?: ChangeDetails;
  /** What went wrong or was left out while `changed` was found. The snapshot hook tells it. */
  readonly snapshotReport?: Answer;
  /** The work trees that the call runs in or touches. The session's project comes first. */
  readonly repositories?: readonly string[];
  /** The `repositories` that `[scope]` leaves out. */
  readonly outOfScope?: readonly string[];
  /** Abilities of the event that this one call lacks. */
  readonly cannot?: readonly Ability[];
  /** The tool's native name, where the harness's table lacks it. Its uses are then a guess. */
  readonly unknownTool?: string;
  /** Why the payload seems to be another program's than the wired one. It holds key names only. */
  readonly unknownCaller?: string;
  /** Why hooks cannot be shown the whole call. It then counts as a call that is too large. */
  readonly incomplete?: string;
  /** It came through a second wiring, which counts only while the session's first one is silent. */
  readonly isBackup?: boolean;
  /** A repeat or a false alarm: no hook runs. "deliver-only" still delivers waiting context. */
  readonly ignore?: boolean | "deliver-only";
}
