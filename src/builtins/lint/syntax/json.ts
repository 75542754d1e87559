import { type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { parseJson } from "../../../core/json.ts";
import { lineAt, type LintFinding, type LintInput } from "../linter.ts";

/** Files whose readers are known to accept comments and trailing commas. */
const LENIENT = [
  /\.jsonc$/,
  /\/\.(vscode|devcontainer|zed|gemini|qwen)\//,
  /\/([tj]sconfig|\.(es|ox)lintrc|\.?devcontainer|deno|opencode)\b[^/]*$/,
  /\/(turbo|tslint|typedoc|api-extractor|pyrightconfig|language-configuration)\b[^/]*$/,
  /\/(appsettings|launchSettings|\.babelrc|\.?cspell|nx|rush)\b[^/]*$/,
];

export function check({ path, text }: LintInput): LintFinding[] {
  if (text.trim() === "" || parseJson(text) !== undefined) return [];
  const broken = firstError(text, { lenient: true });
  if (broken) {
    const words = printParseErrorCode(broken.error).replace(
      /\B[A-Z]/g,
      (letter) => ` ${letter.toLowerCase()}`,
    );
    return [{ line: lineAt(text, broken.offset), code: "syntax", message: words }];
  }
  const loose = LENIENT.some((name) => name.test(path))
    ? undefined
    : firstError(text, { lenient: false });
  if (!loose) return [];
  return [{
    line: lineAt(text, loose.offset),
    code: "jsonc",
    message: "JSON has no comments or trailing commas",
  }];
}

function firstError(text: string, { lenient }: { lenient: boolean }): ParseError | undefined {
  const errors: ParseError[] = [];
  parseTree(text, errors, {
    allowTrailingComma: lenient,
    disallowComments: !lenient,
    allowEmptyContent: lenient,
  });
  return errors[0];
}
