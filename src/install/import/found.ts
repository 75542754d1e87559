import type { JsonObject } from "../../core/json.ts";
import type { DialectId } from "../../harnesses/dialects.ts";

/** A settings file or a folder in which a harness keeps hooks of the user's. */
export interface Source {
  readonly harness: DialectId;
  readonly path: string;
  readonly kind: "settings" | "folder";
  /** The project that it belongs to, if any. */
  readonly project?: string;
}

/** A handler in a settings file. Its position is not part of it, since that changes. */
export interface Handler {
  readonly event: string;
  /** Its matcher group, without the handlers. */
  readonly group: JsonObject;
  readonly handler: JsonObject;
}

/** One of the user's hooks, where its harness runs it. */
export interface Found {
  readonly source: Source;
  readonly file: string;
  /** The harness's own name for the event. */
  readonly event: string;
  /** What it runs, for people. */
  readonly runs: string;
  /** As a manifest has it. */
  readonly keys: JsonObject;
  /** Why it stays where it is. */
  readonly stays?: string;
  /** In a settings file: what is taken out. */
  readonly handler?: Handler;
  /** In a folder: the name under which the harness no longer sees the file. */
  readonly aside?: string;
}
