import type { Hook } from "../core/hook.ts";

/** A hook that is heard on every call, whatever its policy is and whatever other hooks say. */
export function onTrial(hook: Hook): Hook {
  const on = { enabled: true, offUntil: undefined, async: false };
  return { ...hook, ...on, policy: "enforce", order: 0 };
}
