// Package managers, package runners and build tools.
import type { Rows } from "./row.ts";

const RUNS_PACKAGE = `--package|-p= --call|-c=script --yes|-y --from= --with= --spec= --python=
  --registry= --workspace|-w= @package <command>`;
const PUBLISH = "--dry-run:dry --tag= --access= --otp=";
const UV_RUN = `--with= --with-requirements= --python|-p= --env-file=load --extra= --group=
  --package= --index= --index-url|-i= --extra-index-url= --default-index= --find-links|-f=
  --with-editable= --only-group= --no-group= --cache-dir= --config-file=
  runs-task --module|-m --script|-s <command>`;

export const PACKAGES: Rows = {
  "npm": {
    "": `runs-project --prefix|-C=folder --workspace|-w= --registry= --userconfig= --loglevel=
      --cache= --global|-g --force|-f --silent|-s --workspaces --ignore-scripts`,
    "install|i|add|in": "--save-dev|-D --save-exact|-E --omit=",
    "uninstall|remove|rm|un|r": "",
    "run|run-script": { "test": "is:./test", "start": "is:./start" },
    "test|t": "is:./run/test",
    "start": "is:./run/start",
    "exec|x": RUNS_PACKAGE,
    "publish unpublish": PUBLISH,
    [
      `ci update|up view|info|show list|ls audit outdated pack link init|create version
      config cache deprecate dist-tag owner access token login|adduser logout whoami help search`
    ]: "",
  },
  "npx pnpx bunx": `runs-project ${RUNS_PACKAGE}`,
  "uvx": RUNS_PACKAGE,
  "pnpm": {
    "": `--filter|-F= --dir|-C=folder --recursive|-r --workspace-root|-w --global|-g --silent|-s
      runs-project @package-script`,
    "exec dlx": RUNS_PACKAGE,
    "publish unpublish": PUBLISH,
    "install|i add remove|rm|uninstall run test|t update|up list|ls audit pack store view": "",
  },
  "yarn": {
    "": "runs-project --cwd=folder --silent|-s @package-script",
    "exec dlx": RUNS_PACKAGE,
    "run": "@package-script",
    "workspace": "<text> @workspace",
    "publish": PUBLISH,
    "npm": { "publish": PUBLISH, "login info audit": "" },
    "install add remove test upgrade|up info cache global": "",
  },
  "bun": {
    "": `--cwd=folder --env-file=load --filter|-F= --eval|-e=code --print|-p=code
      @package-script`,
    "x": `runs-task ${RUNS_PACKAGE}`,
    "run test": "runs-task @package-script",
    "publish": PUBLISH,
    "install|i add|a remove|rm build update init create": "",
  },
  "corepack": "<command>",
  "pip|pip3": {
    "": "--python= --proxy= --cache-dir= --quiet|-q",
    "install download": `--requirement|-r=load --constraint|-c=load --editable|-e= --target|-t=
      --index-url|-i= --extra-index-url= --upgrade|-U --user --break-system-packages --dry-run:dry`,
    "uninstall": "--yes|-y --requirement|-r=load",
    "list show freeze check config cache wheel": "",
  },
  "pipx": { "run": RUNS_PACKAGE, "install uninstall upgrade list": "" },
  "uv": {
    "": "--directory=folder --project= --quiet|-q",
    "run": UV_RUN,
    "tool": { "run": RUNS_PACKAGE, "install uninstall list": "" },
    "pip": { "install uninstall sync compile list": "--requirement|-r=load" },
    "add remove sync lock build publish venv init python cache": "",
  },
  "poetry pipenv pdm hatch rye pixi": {
    "": "runs-project --directory|-C=folder",
    "run": "<command>",
    "install add remove update lock build publish shell": "",
  },
  "conda mamba micromamba": {
    "": "--name|-n= --prefix|-p= --yes|-y",
    "run": "--cwd=folder <command>",
    "install create remove env activate list": "",
  },
  "twine": { "upload": "--repository|-r= --username|-u= --password|-p= <send...>", "check": "" },
  "bundle|bundler": { "": "runs-project", "exec": "<command>", "install update add": "" },
  "gem": { "push yank install uninstall build list": "" },
  "composer": {
    "": "runs-project",
    "exec": "<command>",
    "install update require remove run-script|run": "",
  },
  "cargo": {
    "": `runs-project --manifest-path= --package|-p= --features|-F= --target= --config= -Z=
      --quiet|-q`,
    "publish": "--dry-run|-n:dry --token= --registry= --allow-dirty --no-verify",
    "build|b check|c test|t run|r clippy fmt clean install add remove|rm update yank doc bench": "",
  },
  "go": {
    "": "long-flags -C=folder",
    "build": "-o=write -tags= -ldflags=",
    "run": "runs-task -tags= @go-run",
    "test": "runs-task -run= -tags=",
    "get install mod vet fmt generate clean env list": "-tags=",
  },
  "make|gmake": `runs-project --directory|-C=folder --file|-f=load --dry-run|-n|--just-print
    --always-make|-B`,
  "just task rake tox nox pytest|py.test pre-commit lefthook turbo nx": "runs-project",
  "gradle|gradlew mvn|mvnw": "runs-project",
  "gcc g++ cc c++ clang clang++ rustc": "-o=write -I= -L= -D= -x=",
  "brew": { "install uninstall|remove|rm upgrade update list info services cleanup tap": "" },
  "apt|apt-get dnf yum apk": {
    "": "--yes|-y|--assume-yes -o= -t=",
    "install|add remove|del purge autoremove update upgrade search show list": "",
  },
};
