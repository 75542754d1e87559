import { readText } from "./files.ts";

const COMMONJS_NAMES = ["require", "module", "exports", "__dirname", "__filename"];

/** Whether a script is CommonJS. As in Node, it is unless it parses only as a module. */
export function isCommonJs(file: string): boolean {
  const text = readText(file);
  if (text === undefined) throw new Error("no such file");
  if (/\.(mjs|[cm]?ts)$/i.test(file)) return false;
  try {
    new Function(...COMMONJS_NAMES, text.replace(/^#!.*/, ""));
    return true;
  } catch {
    return false;
  }
}
