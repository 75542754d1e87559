import type { EventName } from "../core/events.ts";
import type { JsonObject } from "../core/json.ts";
import type { Syntax } from "../system/settings/syntax.ts";

/** The values of a variable that harnesses take for "on". */
export const SWITCHED_ON = /^\s*(1|true|yes|on)\s*$/i;

export interface Setup {
  readonly presence: Presence;
  readonly wiring: Wiring;
  /** Further wirings, for forms of the harness that do not load the plugin in `wiring`. */
  readonly hookFiles?: readonly StanzaFiles[];
  /**
   * What was found on disk that keeps the harness from running us. `verify` reports each as a gap.
   */
  readonly warnings?: readonly string[];
  /** The same, for what keeps it from running us in one project. */
  warningsIn?(project: string): readonly string[];
  /**
   * Any exit but 0 blocks the call, so the shim stays to turn a crash of the runtime into exit 0.
   */
  readonly blocksOnFailure?: boolean;
  /** What the name of its shim starts with, where that is not the harness's id. */
  readonly shimPrefix?: string;
  /** Settings under which the harness runs none of our hooks. */
  readonly offSwitches?: readonly OffSwitch[];
  /** The file in which the harness records what the user has approved. See `Harness.consent`. */
  readonly consentFile?: string;
  /** The files and folders that `Harness.policy` reads. */
  readonly policyPaths?: readonly string[];
  /** A payload in which the harness is about to run a shell command, for `doctor`. */
  shellPayload(command: string, cwd: string): JsonObject;
}

export type Wiring = Stanzas | StanzaFiles | OwnedFiles;

export interface Presence {
  readonly programs: readonly string[];
  /**
   * Other programs have the same name, so it counts only when this folder holds something that is
   * not ours.
   */
  readonly ambiguousWithout?: string;
  /** Files that the harness itself writes. */
  readonly files: readonly string[];
}

export interface OffSwitch {
  /** Absolute, or relative to the project. */
  readonly file: string;
  readonly syntax: Syntax;
  readonly key: readonly string[];
  /**
   * The value, or an item of the list, that turns us off. A table need only have these keys, and a
   * regular expression stands for the values that it matches.
   */
  readonly offWhen: unknown;
  /** Hooks in an administrator's policy run all the same. */
  readonly sparesManaged?: boolean;
}

/** One wired event, as a harness's entry needs it. */
export interface Stanza {
  readonly event: EventName;
  readonly native: string;
  /** The marked command line, valid in the shell that the harness uses on this machine. */
  readonly command: string;
  readonly timeoutSeconds: number;
}

/** What runs a command on Windows. */
export type WindowsShell = "bash" | "powershell" | "cmd";

/** Entries of ours in a file that the harness and the user also write. */
export interface Stanzas {
  readonly kind: "stanzas";
  readonly file: string;
  /**
   * With "json" the harness drops a file that has a comment; with "jsonc" it accepts comments, but
   * no trailing comma.
   */
  readonly syntax: "json" | "jsonc" | "yaml" | "toml";
  /**
   * The harness is known to read JSON that starts with a byte order mark. Codex and Gemini, for
   * two, do not.
   */
  readonly acceptsByteOrderMark?: boolean;
  /** Top-level keys that the file must hold. They are added where they are missing. */
  readonly required?: JsonObject;
  /** Where any other top-level key makes the harness drop the file. */
  readonly allowedKeys?: readonly string[];
  readonly windowsShell: WindowsShell;
  /** On Windows the harness mangles quotes, and starts a command in the folder of `file`. */
  readonly unquotedOnWindows?: boolean;
  /**
   * On Windows the harness may put `... | &` before the command, which must then not start with &.
   */
  readonly pipedOnWindows?: boolean;
  /**
   * What the entry for before_tool prints with the runtime gone, in place of the neutral answer.
   */
  readonly fallbackAnswer?: string;
  /** For a harness that reads the file in a way of its own. Undefined where it drops the file. */
  load?(text: string): JsonObject | undefined;
  /**
   * Where this file has a list for an event, the harness reads it in place of the one in `file`, so
   * we join it.
   */
  readonly overriddenBy?: { readonly file: string; list(native: string): readonly string[] };
  /** The keys that lead to the list for a native event. */
  list(native: string): readonly string[];
  /** Where all events share one list: the key under which an entry names its native event. */
  readonly eventKey?: string;
  /** The item to append to that list. It holds `command` exactly once. */
  entry(stanza: Stanza): JsonObject;
}

/**
 * One file per event, in folders that are not ours. A file there without our marker is someone
 * else's.
 */
export interface StanzaFiles {
  readonly kind: "stanza-files";
  readonly windowsShell: WindowsShell;
  /** The harness skips a file that it cannot execute. */
  readonly executable?: boolean;
  file(native: string): string;
  /** It holds `command` exactly once. */
  text(stanza: Stanza): string;
}

/**
 * Files that are ours alone: a folder stamped with `.nxt-managed`, or one file with a marker in a
 * comment line.
 */
export interface OwnedFiles {
  readonly kind: "folder" | "file";
  /** Absolute, or relative to the runtime's root. */
  readonly path: string;
  /** For a file: how the comment on its first line starts. */
  readonly comment?: { readonly start: string };
  /**
   * File names within the folder, and their text. A single file has the name "". The marker is
   * added to them.
   */
  contents(runtime: WiredRuntime): Promise<Readonly<Record<string, string>>>;
}

export interface WiredRuntime {
  readonly root: string;
  /**
   * The stable `nxthooks` under the root. It carries the resolved folders and starts the current
   * version.
   */
  readonly program: string;
}
