// The types of a typed hook. `nxthooks new` copies this file for editors, so it imports nothing.

/** A tool's input, with its keys in camelCase: `file_path` arrives as `filePath`. */
export interface ToolInput {
  /** Bash. */
  readonly command?: string;
  /** Read, Write and Edit. It is absolute. */
  readonly filePath?: string;
  /** Write. */
  readonly content?: string;
  /** Edit. */
  readonly oldString?: string;
  readonly newString?: string;
  readonly [key: string]: unknown;
}

interface ToolFields {
  /** The same on every harness: `Bash`, `Read`, `Write`, `Edit`, `mcp__server__tool`, ... */
  readonly toolName: string;
  readonly toolInput: ToolInput;
  readonly toolUseId: string;
  /** Every file that the call touches, as far as can be told. */
  readonly files: readonly {
    readonly path: string;
    readonly action: "read" | "write" | "edit" | "delete";
    /** The source of a move or a copy. */
    readonly from?: string;
    /** What lies below the folder is meant too or, with `glob`, the files there that match it. */
    readonly recursive?: true;
    readonly glob?: string;
  }[];
  /** Each program that a shell call would run, with wrappers and substitutions opened up. */
  readonly commands: readonly {
    readonly program: string;
    readonly args: readonly string[];
    readonly cwd: string;
    /** The index of the command that feeds it through a pipe. */
    readonly pipedFrom?: number;
    /** The program as it was written, when that names a folder other than the system's. */
    readonly path?: string;
  }[];
}

interface ChangeFields {
  /** What the call, or at a stop the turn, changed on disk. Absent when that is not known. */
  readonly changed?: readonly {
    readonly path: string;
    readonly action: "write" | "edit" | "delete";
  }[];
}

interface AgentFields {
  readonly agentId: string;
  readonly agentType: string;
}

interface StopFields extends ChangeFields {
  /** The turn already goes on because of a hook. */
  readonly stopHookActive: boolean;
  readonly lastAssistantMessage?: string | null;
}

/** What each event adds to the input. */
export interface Inputs {
  SessionStart: { readonly source: string };
  SessionEnd: { readonly reason: string };
  UserPromptSubmit: { readonly prompt: string };
  PreToolUse: ToolFields;
  PermissionRequest: ToolFields;
  PostToolUse: ToolFields & ChangeFields & {
    readonly toolResponse: unknown;
    readonly toolOutput: string;
  };
  PostToolUseFailure: ToolFields & ChangeFields & { readonly error: string };
  PreCompact: { readonly trigger: string; readonly customInstructions?: string | null };
  PostCompact: { readonly trigger: string };
  SubagentStart: AgentFields;
  SubagentStop: AgentFields & StopFields;
  Stop: StopFields;
  Notification: { readonly message: string; readonly notificationType: string };
}

interface Decided<Decision> {
  decision?: Decision;
  reason?: string;
}

interface Context {
  /** Text for the model. */
  additionalContext?: string;
}

interface Rewrite {
  /** Replaces the whole input. Keys of `toolInput` get their own spelling back. */
  updatedInput?: unknown;
}

interface Replacement {
  /** What the model sees in place of the tool's output. */
  updatedOutput?: string;
}

/** What each event may answer. `allow` skips the harness's own prompt only with `approve: true`. */
export interface Results {
  SessionStart: Decided<"continue" | "stop"> & Context;
  SessionEnd: unknown;
  UserPromptSubmit: Decided<"allow" | "deny"> & Context;
  PreToolUse: Decided<"allow" | "deny" | "ask"> & Context & Rewrite;
  PermissionRequest: Decided<"allow" | "deny" | "defer">;
  PostToolUse: Decided<"pass" | "block"> & Context & Replacement;
  PostToolUseFailure: Context;
  PreCompact: Decided<"continue" | "stop">;
  PostCompact: Decided<"continue" | "stop">;
  SubagentStart: Context;
  /** `continue` means "do not stop yet". */
  SubagentStop: Decided<"finish" | "continue">;
  Stop: Decided<"finish" | "continue">;
  Notification: unknown;
}

export type HookEvent = keyof Inputs;

/** An event that only one harness has, under the name that it has there. */
export interface PlatformEvent {
  readonly platform: string;
  readonly name: string;
}

type AnyEvent = HookEvent | PlatformEvent;

interface CommonFields {
  readonly sessionId: string;
  readonly cwd: string;
  /** A project hook's own project. For any other hook, the session's. */
  readonly project: string;
  /** The call is made up, by `try` or `test`, so the hook should leave nothing behind. */
  readonly dryRun: boolean;
  /** What the harness obeys on this event, such as "block", "ask" and "context". */
  readonly can: readonly string[];
  /** The hook's own `settings`, with what config.toml changes in them. */
  readonly settings: Readonly<Record<string, unknown>>;
  readonly transcriptPath?: string | null;
  readonly permissionMode?: string;
  /** Whatever else the harness sent. */
  readonly [field: string]: unknown;
}

export type HookInput<Event extends AnyEvent = HookEvent> = Event extends HookEvent
  ? CommonFields & { readonly event: Event } & Inputs[Event]
  : CommonFields & { readonly event: string };

export type HookResult<Event extends AnyEvent = HookEvent> =
  & { /** Text for the user. */ systemMessage?: string }
  & (Event extends HookEvent ? Results[Event] : unknown);

export interface HookContext {
  /** The id of the harness, as `nxthooks --contract` lists it. */
  readonly platform: string;
  /** The folder of the hook's source. */
  readonly pluginRoot: string;
  /** A private folder for the hook's own data. */
  readonly pluginData: string;
}

interface Tuning {
  /** Names joined by `|`, or a regular expression. */
  readonly matcher?: string;
  /** In seconds; 60 by default. */
  readonly timeout?: number;
  /** Accepted and not used. */
  readonly statusMessage?: string;
}

/** A shell command, or another call, such as `{ write: ".env" }`. */
type Example = string | Readonly<Record<string, unknown>>;

/** The keys that a manifest has too. */
interface ManifestKeys {
  readonly name?: string;
  readonly description?: string;
  readonly matchers?: string | readonly string[];
  readonly paths?: string | readonly string[];
  readonly actions?: readonly ("read" | "write" | "edit" | "delete")[];
  readonly runs?: string | readonly string[];
  readonly commands?: string | readonly string[];
  /** Regular expressions over fields of the tool's input, in their own spelling: `file_path`. */
  readonly input?: Readonly<Record<string, string>>;
  /** For `nxthooks test`: calls that it must stop, and calls that it must leave. */
  readonly examples?: { readonly match?: readonly Example[]; readonly pass?: readonly Example[] };
  readonly env?: Readonly<Record<string, string>>;
  readonly settings?: Readonly<Record<string, unknown>>;
  readonly policy?: "enforce" | "advise" | "shadow" | "off";
  readonly fail?: "open" | "closed";
  readonly order?: number;
  readonly approve?: boolean;
  readonly async?: boolean;
  readonly enabled?: boolean;
  readonly harnesses?: Readonly<Record<string, boolean>>;
}

/** The default export of `<id>/hook.ts` or `<id>.hook.ts`. */
export type Hook<Event extends AnyEvent = AnyEvent> = Event extends unknown
  ? Tuning & ManifestKeys & {
    readonly event: Event;
    /** Other values for single harnesses. */
    readonly platforms?: Readonly<
      Record<string, Tuning & { readonly additionalContextLimit?: number }>
    >;
    /** Returns nothing to have no objection. */
    run(
      input: HookInput<Event>,
      context: HookContext,
    ): HookResult<Event> | void | Promise<HookResult<Event> | void>;
  }
  : never;
