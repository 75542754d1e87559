import { listOf, objectOf, textOf } from "../../core/json.ts";
import type { Machine } from "../../system/machine.ts";
import { which } from "../../system/which.ts";
import type { Linter } from "./linter.ts";

export const LINTERS: readonly Linter[] = [
  {
    name: "ruff",
    extensions: [".py", ".pyi", ".ipynb"],
    shebang: /^#!.*\b(python|uv run)/,
    unused: /^F(401|841|842)$/,
    fatal: /^(invalid-syntax|E9\d+)$/,
    args: [
      ...["check", "--output-format", "json", "--no-cache"],
      // The project's config may ask for fixes.
      ...["--no-fix", "--no-fix-only"],
      // Left out: each use of a name from `import *`, and what a package imports to offer it.
      ...["--select", "F,E9", "--ignore", "F405", "--extend-per-file-ignores", "__init__.py:F401"],
    ],
    withoutConfig: "--isolated",
    stdin: (path) => ["--stdin-filename", path, "-"],
    read: (report) =>
      listOf(report).map(objectOf).map(({ filename, location, cell, code, message }) => ({
        file: textOf(filename),
        line: Number(objectOf(location).row ?? 1),
        cell: typeof cell === "number" ? cell : undefined,
        code: textOf(code, "invalid-syntax"),
        message: textOf(message),
      })),
  },
  {
    name: "shellcheck",
    extensions: [".sh", ".bash", ".ksh", ".bats"],
    shebang: /^#!.*\b(ba|da|k)?sh\b/,
    unused: /^SC2034$/,
    fatal: /^SC107[23]$/,
    // Left out: another shell's script, a `source` that it cannot follow, and a missing shebang.
    args: ["--format", "json1", "--severity", "warning", "--exclude", "SC1071,SC1090,SC2148"],
    read: (report) =>
      listOf(objectOf(report).comments).map(objectOf).map(({ file, line, code, message }) => ({
        file: textOf(file),
        line: Number(line),
        code: `SC${code}`,
        message: textOf(message),
      })),
  },
  {
    name: "oxlint",
    extensions: [".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"],
    unused: /^no-unused-(vars|private-class-members|labels)$/,
    fatal: /^syntax$/,
    // A project's config is code, or can name plugins that are, so it gets an empty one of ours.
    args: [
      "--format",
      "json",
      "--config",
      "empty.json",
      "--disable-nested-config",
      "--no-ignore",
      "-A",
      "no-empty-file",
    ],
    needs: { "empty.json": "{}" },
    read: (report) =>
      listOf(objectOf(report).diagnostics).map(objectOf).map((
        { filename, labels, code, message },
      ) => ({
        file: textOf(filename),
        line: Number(objectOf(objectOf(listOf(labels)[0]).span).line ?? 1),
        code: textOf(code, "syntax").replace(/^.*\((\D.*)\)$/, "$1"),
        message: textOf(message),
      })),
  },
  {
    name: "json",
    extensions: [".json", ".jsonc"],
    fatal: /^syntax$/,
    load: () => import("./syntax/json.ts"),
  },
  {
    name: "toml",
    extensions: [".toml"],
    fatal: /^syntax$/,
    load: () => import("./syntax/toml.ts"),
  },
  {
    name: "yaml",
    extensions: [".yaml", ".yml"],
    fatal: /^syntax$/,
    // The parser is slow, and cannot be interrupted.
    maxBytes: 512 * 1024,
    load: () => import("./syntax/yaml.ts"),
  },
];

/** The names of the linters that are programs and are not on PATH. */
export function missingLinters(machine: Machine): string[] {
  return LINTERS.filter((linter) => "args" in linter && !which(linter.name, machine)).map((
    { name },
  ) => name);
}
