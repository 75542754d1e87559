import type { FileChange, ToolCall, ToolUse } from "./call.ts";
import type { ShellDialect } from "./facts.ts";
import { type JsonObject, lookUp, objectOf, textOf } from "./json.ts";
import { parsePatch } from "./patch.ts";
import { fromGitBash, type Place, resolvePath } from "./paths.ts";

/** A native tool that is one portable tool under other names. */
export interface Renaming {
  readonly as: string;
  /** Portable key to native key, or to several, of which the first present wins. Absent: same. */
  readonly keys?: Readonly<Record<string, string | readonly string[]>>;
  /** The native key that holds a shell command's own working directory. */
  readonly directory?: string;
  /**
   * A shell tool's language. "native" is PowerShell on Windows and bash elsewhere. Absent: the one
   * that the tool's name holds, else "native".
   */
  readonly dialect?: ShellDialect | "native";
}

/** A portable use before its paths are resolved. */
export interface Draft {
  readonly name: string;
  readonly input: JsonObject;
  readonly action?: FileChange["action"];
  /** The old path of a file that is moved. */
  readonly from?: string;
  /** A shell command's language. Absent: bash. */
  readonly dialect?: Renaming["dialect"];
}

/** A function is for a tool whose arguments decide: it picks a renaming, or splits a batch. */
export type ToolSpec = Renaming | ((args: JsonObject, whole: unknown) => Renaming | Draft[]);
export type ToolTable = Readonly<Record<string, ToolSpec>>;

const PATH_KEYS: Readonly<Record<string, readonly [key: string, action?: FileChange["action"]]>> = {
  Read: ["file_path", "read"],
  Write: ["file_path", "write"],
  Edit: ["file_path", "edit"],
  NotebookEdit: ["notebook_path", "edit"],
  Glob: ["path"],
  Grep: ["path"],
};

/** One of several globs, which blanks or commas part, but for the commas in braces. */
const GLOB = /(?:\{[^{}]{0,200}\}|[^\s,])+/g;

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
    const uses = drafts.map((draft: Draft) =>
      resolveUse(draft, context.place, dialectOf(native, draft.dialect ?? "bash", context.place))
    );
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
    ? { ...context.place, cwd: resolveFile(directory, context.place) }
    : context.place;
  const draft = { name: reading.as, input: toPortable(given, reading) };
  return {
    native,
    args,
    uses: [resolveUse(draft, place, dialectOf(native, reading.dialect, place))],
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

function dialectOf(native: string, dialect: Renaming["dialect"], { os }: Place): ShellDialect {
  if (dialect === undefined && /powershell|pwsh/i.test(native)) return "powershell";
  if (dialect === undefined && /bash/i.test(native)) return "bash";
  if (dialect !== undefined && dialect !== "native") return dialect;
  return os === "windows" ? "powershell" : "bash";
}

function resolveFile(path: string, place: Place): string {
  return resolvePath(fromGitBash(path, place.os), place);
}

/** A shell call gets its files later, from src/shell, so that decoding loads no parser. */
function resolveUse(draft: Draft, place: Place, dialect: ShellDialect): ToolUse {
  const { name, input, action, from } = draft;
  if (name === "Bash") return { name, input, files: [], shell: { dialect, cwd: place.cwd } };
  const [key = "", usualAction] = lookUp(PATH_KEYS, name) ?? [];
  const path = key && textOf(input[key]) && resolveFile(textOf(input[key]), place);
  const resolved = path ? { ...input, [key]: path } : input;
  if (name === "Grep") return { name, input: resolved, files: searched(path, input, place) };
  const source = from === undefined ? {} : { from: resolveFile(from, place) };
  const files = path && usualAction ? [{ path, action: action ?? usualAction, ...source }] : [];
  return { name, input: resolved, files };
}

/** A search reads its file, or what its globs choose below its folder. */
function searched(named: string, input: JsonObject, place: Place): FileChange[] {
  const path = named || place.cwd;
  const isFile = named !== "" && /\.[^/.]+$/.test(path) && !place.isFolder?.(path);
  if (isFile) return [{ path, action: "read" }];
  const all = { path, action: "read", recursive: true } as const;
  const globs = textOf(input.glob).match(GLOB)?.filter((glob) => !glob.startsWith("!")) ?? [];
  return globs.length > 0 ? globs.map((glob) => ({ ...all, glob })) : [all];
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
