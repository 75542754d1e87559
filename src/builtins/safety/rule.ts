// What a rule of `safety` is given, and what it answers.
import type { Call, ToolUse } from "../../core/call.ts";
import type { Command } from "../../core/facts.ts";
import type { Host } from "../builtin.ts";
import type { Settings } from "./declaration.ts";
import type { RuleName } from "./names.ts";

/** One use of a tool, with all that a rule may need to judge it. */
export interface Subject {
  readonly call: Call;
  readonly use: ToolUse;
  /** Empty for a tool that is no shell. */
  readonly commands: readonly Command[];
  readonly host: Host<Settings>;
}

/** One thing that a call would do, and that cannot be taken back. */
export interface Risk {
  /** Completes "This ...": "discards uncommitted changes in 3 files". */
  readonly loss: string;
  /** Follows the loss, after a semicolon: "`git stash` would keep them". */
  readonly safer: string;
  /** Nobody means this, so nobody is asked. */
  readonly blocks?: true;
  /** The command that `allow` is tried against. A risk with none cannot be allowed. */
  readonly command?: Command;
  /** For the journal: a path, or a program with its sub-commands and flags. Never a value. */
  readonly matched: string;
}

/** Gives the risks one by one, so that those found before a crash still count. */
export type Rule = (subject: Subject) => AsyncIterable<Risk>;

export interface RuleRisk extends Risk {
  readonly rule: RuleName;
  readonly subject: Subject;
}
