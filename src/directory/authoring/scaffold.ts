// The files of a new hook, in each style. Each is a working guard against `rm -rf /`.
import frontMatter from "../../../shims/templates/front_matter.md" with { type: "text" };
import rule from "../../../shims/templates/rule.toml" with { type: "text" };
import javascript from "../../../shims/templates/script.js.txt" with { type: "text" };
import powershell from "../../../shims/templates/script.ps1" with { type: "text" };
import python from "../../../shims/templates/script.py" with { type: "text" };
import shell from "../../../shims/templates/script.sh" with { type: "text" };
import tsconfig from "../../../shims/templates/tsconfig.json.txt" with { type: "text" };
import typed from "../../../shims/templates/typed.ts.txt" with { type: "text" };
import types from "../../core/typed/types.ts" with { type: "text" };
import { lstat } from "../../system/files.ts";

export const STYLES = ["rule", "script", "front-matter", "typed"] as const;
export const SCRIPTS = {
  sh: shell,
  py: python,
  js: javascript,
  ts: javascript,
  ps1: powershell,
} as const;

export type Style = typeof STYLES[number];
export type Language = keyof typeof SCRIPTS;

/** Where in hooks.d the hook goes, and its text. */
export function scaffold(
  name: string,
  style: Style,
  language: Language,
): [file: string, text: string] {
  const [file, template] = ({
    "rule": [`${name}.toml`, rule],
    "script": [`before_tool/${name}.${language}`, SCRIPTS[language]],
    "front-matter": [`before_tool/${name}.md`, frontMatter],
    "typed": [`${name}.hook.ts`, typed],
  } as const)[style];
  return [file, template.replace("{{name}}", name)];
}

/** The files with which an editor finds the types. An existing tsconfig.json is the user's. */
export function editorFiles(folder: string): Record<string, string> {
  return {
    [`${folder}/nxthooks.d.ts`]: types.replace(
      /^.*/,
      "// Written by `nxthooks new --types`, which replaces it.",
    ),
    ...!lstat(`${folder}/tsconfig.json`) && { [`${folder}/tsconfig.json`]: tsconfig },
  };
}
