import type { JsonObject } from "../../core/json.ts";
import type { Machine } from "../../system/machine.ts";

/** A tool call that a transcript records, in the words that a hook of that harness would hear. */
export interface PastCall {
  /** With the time, it tells a call from its copy in a resumed session. */
  readonly id: string;
  /** In ISO 8601. */
  readonly time: string;
  readonly session: string;
  /** Where the session began, if its first call may have run elsewhere. It decides the project. */
  readonly startDirectory?: string;
  readonly cwd: string;
  readonly tool: string;
  readonly input: unknown;
}

/** How `nxthooks replay` reads the transcripts that a harness keeps, as lines of JSON. */
export interface Transcripts {
  folders(machine: Machine): string[];
  /** A line that holds none of these texts is not worth parsing. */
  readonly markers: readonly string[];
  /** Starts on one transcript. The result takes its lines in order, and gives the calls of each. */
  open(): (line: JsonObject) => PastCall[];
}
