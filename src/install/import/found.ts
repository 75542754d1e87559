import type { JsonObject } from "../../core/json.ts";
import type { DialectId } from "../../harnesses/dialects.ts";
import type { Handler } from "../../harnesses/shared/handlers.ts";

/** A settings file or a folder in which a harness keeps hooks of the user's. */
export interface Source {
  readonly harness: DialectId;
  readonly path: string;
  readonly kind: "settings" | "folder";
  /** The project that it belongs to, if any. */
  readonly project?: string;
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
