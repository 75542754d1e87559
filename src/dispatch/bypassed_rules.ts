// Tells of files that a call changed although a `paths` rule guards them, as a script can.
import type { Call, ChangedFile } from "../core/call.ts";
import type { Hook } from "../core/hook.ts";
import { isInside, relative } from "../core/paths.ts";
import type { Answer } from "../core/verdict.ts";
import type { HookSelector } from "./hook_selector.ts";

const MAX_NAMED = 5;

/** Nothing is reverted. Files that git itself brought in do not count. */
export async function tellOfBypassed(
  rules: readonly Hook[],
  call: Call,
  selector: HookSelector,
): Promise<Answer> {
  const { changed = [], changeDetails: details, cwd } = call;
  const changedPaths = new Set(changed.map(({ path }) => path));
  const asJudged: Call = { ...call, changed: undefined };
  // To overwrite a file is a write to a rule, and an edit to the disk.
  const overwritten = changed.filter(({ action }) => action === "edit")
    .map(({ path }): ChangedFile => ({ path, action: "write" }));
  const asFound: Call = { ...call, changed: [...changed, ...overwritten] };
  const pathsMatched = (rule: Hook, version: Call): Set<string> => {
    const selection = selector.select(rule, version);
    const matches = "matches" in selection ? selection.matches : [];
    return new Set(matches.flatMap(({ files }) => files).map(({ path }) => path));
  };

  const texts: string[] = [];
  for (const rule of rules) {
    // A rule that matched the call itself has had its say, and a person agreed.
    if (!details || pathsMatched(rule, asJudged).size > 0) continue;
    const matched = pathsMatched(rule, asFound).intersection(changedPaths);
    const paths = matched.size > 0 ? [...matched.difference(await details.fromGit())] : [];
    if (paths.length === 0 || rule.action.kind !== "rule") continue;
    const names = paths.slice(0, MAX_NAMED)
      .map((path) => JSON.stringify(isInside(path, cwd) ? relative(cwd, path) : path));
    const more = paths.length > MAX_NAMED ? ` and ${paths.length - MAX_NAMED} more` : "";
    texts.push(
      `[${rule.name}] The last call changed ${names.join(", ")}${more}, which this rule guards: ` +
        `${rule.action.block ?? rule.action.ask}\nTo take that back: ${details.undoCommand(paths)}`,
    );
  }
  return { context: texts, message: texts.join("\n") };
}
