import type { FileChange } from "./call.ts";
import type { EventName } from "./events.ts";

export type Tier = "builtin" | "library" | "user" | "project";
export type Policy = "enforce" | "advise" | "off";

/** What a hook does when it is selected. */
export type Action =
  | { readonly kind: "source"; readonly path: string; readonly args: readonly string[] }
  | { readonly kind: "command"; readonly posix?: string; readonly windows?: string }
  /** `module` is the bundle of the source at `path`, with the loop that serves it. */
  | { readonly kind: "typed"; readonly path: string; readonly module: string }
  | {
    readonly kind: "rule";
    readonly block?: string;
    readonly ask?: string;
    readonly context?: string;
  }
  | { readonly kind: "builtin"; readonly id: string };

/** A glob as written, and the regular expression that it was compiled to when the directory was read. */
export interface Glob {
  readonly text: string;
  readonly regex: string;
}

/** A glob over tool names. `start` is its literal start in lower case, which spares most calls compiling `regex`. */
export interface ToolGlob extends Glob {
  readonly start: string;
}

/** A glob over files. `regex` is matched below `base`, its literal start; an empty one matches `base` and all in it. */
export interface PathGlob extends Glob {
  readonly base: string;
  readonly excludes: boolean;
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
  readonly matchers: readonly ToolGlob[];
  readonly matcher?: string;
  /** What the hook's dialect calls each portable tool. Its matchers are tried against these names too. */
  readonly toolNames?: Readonly<Record<string, readonly string[]>>;
  readonly paths: readonly PathGlob[];
  /** What must happen to a file for `paths` to count. Empty is anything. */
  readonly actions: readonly FileChange["action"][];
  readonly commands: readonly string[];
  /** Harnesses that the hook opts out of. */
  readonly offFor: readonly string[];
  readonly enabled: boolean;
  /** Switched off until then, in milliseconds since the epoch. */
  readonly offUntil?: number;
  /** Also runs at the start of a turn, before any tool is known, where the harness offers that. */
  readonly preflight: boolean;

  readonly policy: Policy;
  readonly fail: "open" | "closed";
  /** 0 leaves only the harness's own limit. */
  readonly timeoutMs: number;
  readonly order: number;
  readonly approve: boolean;
  readonly async: boolean;
  /** The harness whose payload, variables and reading of its output the hook was written for. */
  readonly dialect?: string;
  /** Values that differ on one harness. An empty `matcher` matches everything. */
  readonly perHarness?: Readonly<Record<string, Partial<Pick<Hook, "matcher" | "timeoutMs">>>>;
  /** Another installer that supplies the source. */
  readonly provider?: string;
}
