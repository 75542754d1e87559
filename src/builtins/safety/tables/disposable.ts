// Temp folders, and what a build or a tool makes again. Deleting these loses nothing.
import { itemsOf } from "../patterns.ts";

export const TEMP_FOLDER = new RegExp(
  "^(/private)?(/tmp|/var/tmp|/dev/shm|/var/folders/[^/]+/[^/]+/T)(?=/|$)|" +
    "^[a-z]:/(Windows/Temp|Temp|tmp|Users/[^/]+/AppData/Local/Temp)(?=/|$)",
  "i",
);

/** Names that only ever mean output or a cache. */
const ALWAYS_REBUILT = new Set(itemsOf(`node_modules, bower_components, .pnpm-store, .npm, .next,
  .nuxt, .output, .svelte-kit, .astro, .angular, .turbo, .vite, .parcel-cache, .docusaurus, .expo,
  .nyc_output, .eslintcache, .stylelintcache, .sass-cache, storybook-static, playwright-report,
  test-results, .venv, venv, __pycache__, .pytest_cache, .mypy_cache, .ruff_cache, .hypothesis,
  .tox, .nox, .eggs, htmlcov, .coverage, .ipynb_checkpoints, .cache, Caches, .ccache, CMakeFiles,
  CMakeCache.txt, _build, _site, .build, DerivedData, Pods, .dart_tool, .stack-work, dist-newstyle,
  zig-out, .zig-cache, zig-cache, .terraform, .terragrunt-cache, cdk.out, .serverless, .aws-sam,
  .jekyll-cache, .DS_Store, Thumbs.db`));

/** Names that mean output inside a project, and may mean anything at the top of a home or disk. */
const USUALLY_REBUILT = new Set(itemsOf(`dist, build, target, out, obj, coverage, cache, caches,
  .gradle`));

const REBUILT_NAME = /\.(py[co]|o|class|egg-info|tsbuildinfo|swp)$|^(cmake-build|bazel)-/;

/** Package managers' downloads, from the home or the root. */
const DOWNLOAD_CACHES = `.cargo/registry, .cargo/git, .m2/repository, .gradle/caches, go/pkg,
  .nuget/packages, .ivy2/cache, .yarn/cache, .bun/install/cache, .local/share/pnpm/store,
  Library/pnpm/store, .pub-cache, AppData/Local/npm-cache, AppData/Local/pip, var/lib/apt/lists,
  var/cache`;

/** What lies directly in one of these is a thing of its own, whatever it is called. */
const HOLDS_NO_PROJECT = /^(opt|srv|mnt|etc|usr|var|var\/\w+|(home|Users)(\/[^/]+)?)\/[^/]+$/;

/** Whether a path in a project, given from its top, is or lies in what a build makes again. */
export function isRebuilt(path: string): boolean {
  return path.split("/").some((name) => isAlwaysRebuilt(name) || USUALLY_REBUILT.has(name));
}

/** The same for a path that is given from the home, or from a folder that holds the project. */
export function isRebuiltNearby(path: string): boolean {
  const [top = "", ...below] = path.split("/");
  return isAlwaysRebuilt(top) || isRebuilt(below.join("/")) || isDownloadCache(path);
}

/** The same for a path that is given from the root, where a name such as `target` says little. */
export function isRebuiltFarAway(path: string): boolean {
  return path.split("/").some(isAlwaysRebuilt) || isDownloadCache(path) ||
    (/\/(dist|build)$/.test(path) && !HOLDS_NO_PROJECT.test(path));
}

function isAlwaysRebuilt(name: string): boolean {
  return ALWAYS_REBUILT.has(name) || REBUILT_NAME.test(name);
}

function isDownloadCache(path: string): boolean {
  return itemsOf(DOWNLOAD_CACHES).some((cache) => `${path}/`.startsWith(`${cache}/`));
}
