import type { Invocation } from "../invocation.ts";

export function readCalls(run: Invocation, _language: string, _code: string): void {
  run.traits.add("unknown");
}
