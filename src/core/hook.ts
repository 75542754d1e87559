import type { FileChange } from "./call.ts";
import type { EventName } from "./events.ts";
import type { RunsPattern } from "./facts.ts";
import type { JsonObject } from "./json.ts";

export type Tier = "builtin" | "library" | "user" | "project";
export const POLICIES = ["enforce", "advise", "shadow", "off"] as const;
export type Policy = typeof POLICIES[number];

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

/** A glob as written, and the regular expression that it was compiled to. */
export interface Glob {
  readonly text: string;
  readonly regex: string;
}

/** A glob over tool names. */
export interface ToolGlob extends Glob {
  /** Its literal start in lower case, which spares most calls compiling `regex`. */
  readonly start: string;
}

/** A glob over files. An empty `regex` matches `base` and everything in it. */
export interface PathGlob extends Glob {
  /** Its literal start, below which `regex` is matched. */
  readonly base: string;
  readonly excludes: boolean;
}

/** A shell command, or a table that describes any other call. */
export type Example = string | JsonObject;

/** The collection that a hook came with, as it is pinned. */
export interface HookCollection {
  readonly name: string;
  readonly source: string;
  readonly commit?: string;
  /** The hash of its files, for a source that has no commits. */
  readonly digest?: string;
  /** The copy that its hooks run from. */
  readonly folder: string;
}

/** Every way of writing a hook is read into this. It is plain JSON, so that it can be cached. */
export interface Hook {
  readonly name: string;
  readonly tier: Tier;
  /** The file that declares it; empty for a built-in. */
  readonly origin: string;
  readonly collection?: HookCollection;
  /** What it runs from outside its reviewed copy. Such a hook cannot approve. */
  readonly unpinned?: readonly string[];
  /** The folder of the project that says what it runs. The hook sees that folder as the project. */
  readonly root?: string;
  readonly description: string;
  readonly action: Action;

  readonly events: readonly EventName[];
  readonly matchers: readonly ToolGlob[];
  readonly matcher?: string;
  /** What the hook's dialect calls each portable tool. Its matchers match these names too. */
  readonly toolNames?: Readonly<Record<string, readonly string[]>>;
  readonly paths: readonly PathGlob[];
  /** What must happen to a file for `paths` to count. Empty is anything. */
  readonly actions: readonly FileChange["action"][];
  readonly runs: readonly RunsPattern[];
  readonly commands: readonly string[];
  /** Regular expressions over fields of the tool's input. All must match. */
  readonly input: Readonly<Record<string, string>>;
  /** Calls that it must stop, and calls that it must leave. */
  readonly examples: { readonly match: readonly Example[]; readonly pass: readonly Example[] };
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
  readonly env: Readonly<Record<string, string>>;
  readonly settings: JsonObject;
  /** The harness whose payload, variables and reading of its output the hook was written for. */
  readonly dialect?: string;
  /** Values that differ on one harness. An empty `matcher` matches everything. */
  readonly perHarness?: Readonly<Record<string, Partial<Pick<Hook, "matcher" | "timeoutMs">>>>;
  /** Another installer that supplies the source. */
  readonly provider?: string;
}
