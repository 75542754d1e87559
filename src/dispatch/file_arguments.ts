// After a call and at a stop, a `command` with `paths` gets the matching files as "$@".
import type { Call } from "../core/call.ts";
import { isAfterTool, isStop } from "../core/events.ts";
import type { Match } from "../core/filters.ts";
import type { Hook } from "../core/hook.ts";
import { attempt, stat } from "../system/files.ts";

/** Windows takes a command line of 32,767 characters, and other systems more. */
const MAX_ARGUMENTS_LENGTH = 24_000;
const USES_ARGUMENTS = /\$\{?[@*1]|[$@]args\b/;

/** One list of arguments for each run. Many files take several runs, as with `xargs`. */
export function argumentLists(hook: Hook, { event }: Call, match: Match): string[][] {
  const { action, paths, actions } = hook;
  const takesFiles = paths.length > 0 && (isAfterTool(event) || isStop(event));
  if (action.kind !== "command" || !takesFiles) return [[]];
  if (!USES_ARGUMENTS.test(`${action.posix} ${action.windows}`)) return [[]];

  // A formatter is not meant for a file that was only read, unless `actions` says so.
  const files = match.files.filter((file) => file.action !== "read" || actions.includes("read"));
  const existing = [...new Set(files.map(({ path }) => path))]
    .filter((path) => attempt(() => stat(path))?.isFile);
  // With no file, many formatters would take the whole project or wait for input.
  const lists: string[][] = [];
  let room = 0;
  for (const path of existing) {
    if (path.length >= room) {
      lists.push([]);
      room = MAX_ARGUMENTS_LENGTH;
    }
    lists.at(-1)!.push(path);
    room -= path.length + 3;
  }
  return lists;
}
