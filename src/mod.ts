// What hook authors and people who build their own agent import. It loads in Node and in Deno.
export type {
  Hook,
  HookContext,
  HookEvent,
  HookInput,
  HookResult,
  PlatformEvent,
  ToolInput,
} from "./core/typed/types.ts";
export type {
  CallbackContext,
  CallbackInput,
  CallbackResult,
  HookCallback,
  HookMatcher,
  HookMatchers,
  HookOutcome,
} from "./library/types.ts";
export { Hooks, type HooksOptions } from "./library/hooks.ts";
export { countingHooks, loggingHooks } from "./library/ready_made.ts";
export { directoryHooks, type DirectoryOptions } from "./library/directory.ts";
