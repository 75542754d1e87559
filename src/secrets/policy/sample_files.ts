// The files that may hold made-up credentials: tests, fixtures, seeds, examples and manuals.
import { basename, isInside, relative } from "../../core/paths.ts";
import { anyOf, inARow } from "../../core/regex.ts";
import { findWorkTree } from "../../system/project.ts";

export const TEMPLATE_FILE = /[._-](?:example|sample|template|dist)(?:\.|$)/;
const SAMPLE_FOLDER = inARow([
  /(?:^|\/)(?:[\w.]+[._-])?_*/,
  /tests?|testing|testdata|specs?|e2e|cypress|fixtures?|mocks?|seed(?:er)?s?|docs?|(?:ex|s)amples?/,
  /_*\//,
], "i");
const SAMPLE_FILE = anyOf([
  /(?:^|[._-])(?:tests?|spec|cy|stories|fixtures?|mocks?|seeds?|conftest|factories)(?:[._-]|$)/,
  /(?:Tests?|Spec|IT|Seeder|Factory)\.\w+$/,
  /^README|\.(?:http|feature)$/,
]);

/** A file is known by its name or its folder. Folders above its repository say nothing. */
export function holdsSamples(path: string, project: string): boolean {
  const name = basename(path);
  if (SAMPLE_FILE.test(name) || TEMPLATE_FILE.test(name)) return true;
  const root = isInside(path, project) ? project : findWorkTree(path);
  return root !== undefined && SAMPLE_FOLDER.test(relative(root, path));
}
