import type { FileChange, ToolCall, ToolUse } from "./call.ts";
import type { ShellDialect } from "./facts.ts";
import { type JsonObject, lookUp, objectOf, textOf } from "./json.ts";
import { parsePatch } from "./patch.ts";
import { type Place, resolvePath } from "./paths.ts";
import { shellTargets } from "./shell_targets.ts";

/** A native tool that is one portable tool under other names. */
export interface Renaming {
  readonly as: string;
  /** Portable key to native key, or to candidates of which the first present wins. Absent: the keys are the same. */
  readonly keys?: Readonly<Record<string, string | readonly string[]>>;
  /** The native key that holds a shell command's own working directory. */
  readonly directory?: string;
  /** A shell tool's language. "native" is PowerShell on Windows and bash elsewhere. Absent: bash. */
  readonly dialect?: ShellDialect | "native";
}

/** A portable use before its paths are resolved. */
export interface Draft {
  readonly name: string;
  readonly input: JsonObject;
  readonly action?: FileChange["action"];
  /** The old path of a file that is moved. */
  readonly from?: string;
  readonly dialect?: Renaming["dialect"];
}

/** A function serves a tool whose meaning depends on its arguments: it picks a renaming, or splits a patch or batch. */
export type ToolSpec = Renaming | ((args: JsonObject, whole: unknown) => Renaming | Draft[]);
export type ToolTable = Readonly<Record<string, ToolSpec>>;

const PATH_KEYS: Readonly<Record<string, readonly [key: string, action?: FileChange["action"]]>> = {
  Read: ["file_path", "read"],
  Write: ["file_path", "write"],
  Edit: ["file_path", "edit"],
  NotebookEdit: ["notebook_path", "edit"],
  Glob: ["path"],
  Grep: ["path", "read"],
};

/** Reads a native call through a harness's table. A tool that the table lacks passes through. */
export function toolCall(
  native: string,
  args: unknown,
  context: { tools: ToolTable; place: Place },
): ToolCall {
  const given = objectOf(args);
  const spec = lookUp(context.tools, native) ?? { as: native };
  const reading = typeof spec === "function" ? spec(given, args) : spec;
  if (Array.isArray(reading)) {
    const drafts = reading.length > 0 ? reading : [{ name: native, input: given }];
    const uses = drafts.map((draft) => resolveUse(draft, context.place));
    return {
      native,
      args,
      uses,
      split: true,
      withInput: (input) => toolCall(native, input, context),
    };
  }
  const directory = reading.directory ? textOf(given[reading.directory]) : "";
  const place = directory
    ? { ...context.place, cwd: resolvePath(directory, context.place) }
    : context.place;
  return {
    native,
    args,
    uses: [
      resolveUse(
        { name: reading.as, input: toPortable(given, reading), dialect: reading.dialect },
        place,
      ),
    ],
    split: false,
    withInput: (input) => toolCall(native, toNative(input, given, reading), context),
  };
}

function keyPairs(
  args: JsonObject,
  keys: NonNullable<Renaming["keys"]>,
): [portable: string, native: string][] {
  return Object.entries(keys).map(([portable, native]) => {
    const candidates = [native].flat();
    return [
      portable,
      candidates.find((key) => args[key] !== undefined) ?? candidates[0] ?? portable,
    ];
  });
}

function toPortable(args: JsonObject, { keys }: Renaming): JsonObject {
  if (!keys) return args;
  const present = keyPairs(args, keys).filter(([, native]) => args[native] !== undefined);
  return Object.fromEntries(present.map(([portable, native]) => [portable, args[native]]));
}

function toNative(input: JsonObject, args: JsonObject, { keys }: Renaming): JsonObject {
  if (!keys) return input;
  const changed = { ...args };
  for (const [portable, native] of keyPairs(args, keys)) {
    if (input[portable] === undefined) delete changed[native];
    else changed[native] = input[portable];
  }
  return changed;
}

function resolveUse(draft: Draft, place: Place): ToolUse {
  const { name, input, action, from, dialect = "bash" } = draft;
  if (name === "Bash") {
    const native = place.os === "windows" ? "powershell" : "bash";
    const shell = { dialect: dialect === "native" ? native : dialect, cwd: place.cwd } as const;
    return { name, input, files: shellTargets(textOf(input.command), place), shell };
  }
  const [key, usualAction] = lookUp(PATH_KEYS, name) ?? [];
  if (!key || !textOf(input[key])) return { name, input, files: [] };
  const path = resolvePath(textOf(input[key]), place);
  const source = from === undefined ? {} : { from: resolvePath(from, place) };
  const files = usualAction ? [{ path, action: action ?? usualAction, ...source }] : [];
  return { name, input: { ...input, [key]: path }, files };
}

/** A deletion is an edit to nothing. */
export function deletion(path: unknown): Draft {
  return {
    name: "Edit",
    input: { file_path: path, old_string: "", new_string: "" },
    action: "delete",
  };
}

/** One Write or Edit for each file of a patch. A move names both paths. */
export function splitPatch(text: unknown): Draft[] {
  return parsePatch(textOf(text)).flatMap(
    ({ operation, path, movedTo, before, after }): Draft[] => {
      if (operation === "delete") return [deletion(path)];
      if (operation === "add") {
        return [{
          name: "Write",
          input: { file_path: path, content: after.map((line) => `${line}\n`).join("") },
        }];
      }
      const input = {
        file_path: movedTo || path,
        old_string: before.join("\n"),
        new_string: after.join("\n"),
      };
      return movedTo
        ? [deletion(path), { name: "Edit", input, action: "write", from: path }]
        : [{ name: "Edit", input }];
    },
  );
}
