// What `<`, `>` and their kin do, in any shell.
import type { Effect } from "../core/facts.ts";
import { effectsOn } from "./effects.ts";
import { useOfInput } from "./flow.ts";
import { isStream } from "./paths.ts";
import type { Context } from "./reading.ts";
import { unknown, type Value } from "./value.ts";

export interface Redirection {
  /** `<<` stands for text that is given as input, which is then the `target`. */
  readonly operator: string;
  readonly descriptor?: number;
  readonly target: Value;
}

export interface Redirected {
  readonly effects: Effect[];
  readonly context: Context;
}

export function readRedirections(list: readonly Redirection[], around: Context): Redirected {
  const effects: Effect[] = [];
  let context = around;
  for (const { operator, descriptor, target } of list) {
    if (operator.endsWith("&") && /^(\d+-?|-)$/.test(target.text)) continue;
    const { folder } = context.scope;
    if (operator.startsWith("<")) {
      const isText = operator === "<<";
      const read = isText
        ? []
        : effectsOn(target, { action: "read", use: "shown" }, folder, context);
      const written = context.reading.written.get(read[0]?.path ?? "");
      const stdin = isText ? target : target.content ?? written ?? unknown("");
      effects.push(...read);
      if (!descriptor) context = { ...context, stdin, pipedFrom: undefined };
      if (operator !== "<>") continue;
    }
    const keepsText = operator.endsWith(">>") || operator === "<>";
    const deed = { action: "write", ...(keepsText && { keepsText }) } as const;
    const written = effectsOn(target, deed, folder, context);
    effects.push(...written);
    if ((descriptor ?? 1) === 1 && operator !== "<>") {
      context = { ...context, stdout: sinkOf(target, written, context) };
    }
  }
  return { effects, context };
}

function sinkOf(target: Value, written: readonly Effect[], context: Context): Context["stdout"] {
  if (/^(\/dev\/null|nul)$/i.test(target.text)) return "nowhere";
  if (/^\/dev\/(tcp|udp)\//.test(target.text)) return "unknown";
  if (isStream(target, context)) return undefined;
  return written[0]?.target === "path" ? "file" : "unknown";
}

/** Settles what becomes of a file that `<` gave to the command at `index`, once that has run. */
export function settleInput(index: number, given: readonly Effect[], { reading }: Context): void {
  const entry = reading.entries[index];
  const reader = reading.entries.at(-1);
  if (!entry || !reader || !given.some(({ action }) => action === "read")) return;
  const mayShow = reader.traits.has("known") || reader.command.program === "";
  const use = useOfInput(reader) ?? (mayShow ? "shown" : "loaded");
  entry.command.effects = entry.command.effects.map((effect, at) =>
    at < given.length && effect.action === "read" ? { ...effect, use } : effect
  );
}
