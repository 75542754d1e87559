// Why a script would not behave in a trusted copy as it does in the work tree.
import { dirname, relative, upFrom } from "../../core/paths.ts";
import { attempt, lstat } from "../../system/files.ts";
import { climbsIn, pathsMentionedIn, type Script, SCRIPT_ENDING } from "./helpers.ts";

const PACKAGE_IMPORT = /\b(?:from|import|require)[ (]+["']((?:@[\w.-]+\/)?\w[\w.-]*)["'/]/g;
/** What a script may keep beside itself, and a copy never holds. */
const NEVER_COPIED = /(?<![\w.])(node_modules|\.?venv|\.env|[\w-]{1,80}\.local\.json)\b/;
/** The last step of a path that a script keeps records in. The next trust would delete them. */
const LOG = /(?<=["'/])(?<!\/tmp\/)([\w.-]{1,80}\.(log|jsonl)|logs)(?![\w.(])/;
/** python-dotenv looks for `.env` from the script's folder upwards. */
const SEARCHES_FOR_ENV = /\b(load|find)_dotenv\(\s*\)/;

/** Completes a sentence that starts with the script's name. `script` lies in the copy. */
export function surpriseIn({ path, text, root }: Script, project: string): string | undefined {
  const folders = upFrom(dirname(`${project}/${relative(root, path)}`), project);
  const isAbove = (name: string): boolean =>
    folders.some((folder) => attempt(() => lstat(`${folder}/${name}`)));
  const ownPaths = climbsIn(text);

  const reachesTop = ownPaths.some(({ line, steps }) =>
    steps >= folders.length - 1 && !pathsMentionedIn(line).some((word) => SCRIPT_ENDING.test(word))
  );
  if (reachesTop) return "finds the project from its own path, and would find the copy";

  const log = ownPaths.map(({ line }) => LOG.exec(line)?.[0]).find(Boolean);
  if (log) return `finds ${log} from its own path, and would keep it in the copy`;

  const needed = ownPaths.flatMap(({ line }) => NEVER_COPIED.exec(line)?.[0] ?? []);
  if (SEARCHES_FOR_ENV.test(text)) needed.push(".env");
  if (/\.[cm]?[jt]s$/.test(path)) {
    needed.push(...[...text.matchAll(PACKAGE_IMPORT)].map(([, name]) => `node_modules/${name}`));
  }
  const missing = [...new Set(needed)].find(isAbove);
  return missing && `loads ${missing}, which the copy lacks`;
}
