// What the suite must know to run one real harness. `drivers/<id>.ts` exports one by default.
import type { PortableEvent } from "../../../src/core/events.ts";
import type { Sandbox } from "../../support/sandbox.ts";
import type { ToolCall } from "./protocols.ts";

export interface Driver {
  /**
   * Writes the harness's own config, once, before we are installed. Gives the variables that it
   * runs with.
   */
  prepare(box: Sandbox, modelUrl: string): Record<string, string>;
  /** The command for one turn with no user, in which every tool is allowed. */
  headless(prompt: string, box: Sandbox): string[];
  /** It takes many seconds to start, so `--ci` runs only some of its scenarios. */
  readonly slow?: true;
  /** Events that only an interactive session raises, though a plain turn should. */
  readonly headlessLacks?: readonly PortableEvent[];
  /** Events that a headless run does not wait for: their hooks may not run, or not be obeyed. */
  readonly racesWithExit?: readonly PortableEvent[];
  /** Words in a tool's result on which a model would send its last call again. */
  readonly resendOn?: string;
  /** Words by which a background job is known, where it is offered the agent's tools. */
  readonly asideOn?: string;
  /** An action as a call of the harness's own tool. */
  spell(action: Action, request: Request): ToolCall;
  /** The steps that hand `task` to a subagent and wait for it. */
  delegate?(task: string): Step[];
  readonly terminal?: Terminal;
  /** Events of this harness alone that a plain turn raises. */
  readonly ownEvents?: readonly string[];
}

/**
 * An interactive session. A harness that has approval prompts must ask before `NEEDS_APPROVAL`, and
 * not before a read.
 */
export interface Terminal {
  command(box: Sandbox): string[];
  /** On the screen once a prompt can be typed. */
  readonly ready: RegExp;
  /**
   * On the screen while a call waits for the user. Enter lets it run, unless `accept` names other
   * keys, as tmux does.
   */
  readonly question: RegExp;
  readonly accept?: readonly string[];
  /** It does not show why a prompt was refused. */
  readonly hidesReason?: true;
  /** Keys that close the dialog which follows a refused prompt. */
  readonly dismiss?: readonly string[];
  /** It has no approval prompts of its own, only those that a hook asks for. */
  readonly neverAsks?: true;
  /** What the model says to a compaction, where a few words are refused as a summary. */
  readonly summary?: string;
  /** What the user types to compact the conversation, and to leave. */
  readonly compact?: string;
  readonly quit: string;
}

/** Followed by the name of a folder in the project. */
export const NEEDS_APPROVAL = "rm -rf";

/** Paths are absolute. An edit replaces whole lines. */
export type Action =
  | { readonly kind: "shell"; readonly command: string }
  | { readonly kind: "read"; readonly path: string }
  | { readonly kind: "write"; readonly path: string; readonly content: string }
  | { readonly kind: "edit"; readonly path: string; readonly old: string; readonly new: string };

/** One reply of the model. To say something ends the turn, unless a hook objects. */
export type Step =
  | Action
  | { readonly kind: "say"; readonly text: string }
  | { readonly kind: "call"; call(request: Request): ToolCall };

/** What the model was sent. */
export interface Request {
  /** An aside offers one tool at most: naming the conversation, say. */
  readonly from: "agent" | "subagent" | "aside";
  readonly text: string;
  readonly offered: readonly string[];
  readonly project: string;
}

export function calling(name: string, input: ToolCall["input"]): Step {
  return { kind: "call", call: () => ({ name, input }) };
}

export async function loadDriver(id: string): Promise<Driver> {
  return (await import(`../drivers/${id.replaceAll("-", "_")}.ts`)).default;
}
