import type { EventName } from "./events.ts";

export type Tier = "builtin" | "library" | "user" | "project";
export type Policy = "enforce" | "advise" | "off";

/** What a hook does when it is selected. */
export type Action =
  | { readonly kind: "source"; readonly path: string; readonly args: readonly string[] }
  | { readonly kind: "command"; readonly posix?: string; readonly windows?: string }
  | { readonly kind: "rule"; readonly block?: string; readonly ask?: string; readonly context?: string }
  | { readonly kind: "builtin"; readonly id: string };

/** A glob as written, and the regular expression that it was compiled to when the directory was read. */
export interface Glob {
  readonly text: string;
  readonly regex: string;
}

/** Every way of writing a hook is read into this. It is plain data, so the directory can be cached as JSON. */
export interface Hook {
  readonly name: string;
  readonly tier: Tier;
  /** The file that declares it; empty for a built-in. */
  readonly origin: string;
  readonly description: string;
  readonly action: Action;

  readonly events: readonly EventName[];
  readonly matchers: readonly Glob[];
  readonly matcher?: string;
  readonly paths: readonly Glob[];
  readonly commands: readonly string[];
  /** Harnesses that the hook opts out of. */
  readonly offFor: readonly string[];
  readonly enabled: boolean;
  /** Also runs at the start of a turn, before any tool is known, where the harness offers that. */
  readonly preflight: boolean;

  readonly policy: Policy;
  readonly fail: "open" | "closed";
  /** 0 leaves only the harness's own limit. */
  readonly timeoutMs: number;
  readonly order: number;
  readonly approve: boolean;
  readonly async: boolean;
  /** Another installer that supplies the source. */
  readonly provider?: string;
}
