import { readText } from "./files.ts";

const COMMONJS_NAMES = ["require", "module", "exports", "__dirname", "__filename"];

/**
 * Whether a script can run as CommonJS, with no bundling. As in Node, it is CommonJS unless it
 * parses only as a module. One with `import()` is bundled too, since Deno alone would find no
 * package.
 */
export function runsUnbundled(file: string): boolean {
  const text = readText(file);
  if (text === undefined) throw new Error("no such file");
  if (/\.(mjs|[cm]?ts)$/i.test(file) || /\bimport\(/.test(text)) return false;
  try {
    new Function(...COMMONJS_NAMES, text.replace(/^#!.*/, ""));
    return true;
  } catch {
    return false;
  }
}
