// The real programs that the live tests run, kept in a cache folder outside the repository.
import { brotliDecompressSync } from "node:zlib";
import { basename, dirname, isAbsolute, resolve } from "pathe";
import { parseJson } from "../../../src/core/json.ts";
import { readText, stat } from "../../../src/system/files.ts";

const cacheHome = Deno.env.get("XDG_CACHE_HOME") || `${Deno.env.get("HOME")}/.cache`;
export const CACHE = resolve(Deno.env.get("NXTHOOKS_LIVE_CACHE") || `${cacheHome}/nxthooks-live`);

/** Holds ruff and Hermes. */
export const VENV = `${CACHE}/venv`;
/** Agentix's dependencies conflict with those of Hermes. */
export const AGENTIX_VENV = `${CACHE}/venv-agentix`;
/** Holds the Python NxtHooks, which is kept off PATH because its commands have our names. */
export const PYTHON_NXTHOOKS = `${CACHE}/venv-nxthooks`;
/** Vibe needs a newer Python than the machine may have. */
const VIBE = `${CACHE}/vibe`;
/** Holds the npm packages whose install scripts must not run: Grok's writes into the home. */
const UNSCRIPTED = `${CACHE}/unscripted`;

export const LIVE_PATH = [
  `${UNSCRIPTED}/bin`,
  `${VIBE}/exposed`,
  `${CACHE}/node_modules/.bin`,
  `${CACHE}/node_modules/@factory/cli-linux-x64/bin`,
  `${CACHE}/node/bin`,
  `${VENV}/bin`,
  `${CACHE}/tools/bin`,
  "/usr/bin",
  "/bin",
].join(":");

/**
 * A PATH on which `program` is the only harness, as on a user's machine. What else it needs is
 * linked into `bin`.
 */
export function pathWith(program: string, bin: string): string {
  const own = isAbsolute(program) ? [dirname(program)] : [];
  for (const name of ["node", "python3", "ruff", "tmux", ...own.length > 0 ? [] : [program]]) {
    const found = LIVE_PATH.split(":").map((folder) => `${folder}/${name}`).find(stat);
    if (!found) throw new Error(`Cannot find ${name} in ${CACHE}`);
    Deno.symlinkSync(found, `${bin}/${name}`);
  }
  return [...own, bin, "/usr/bin", "/bin"].join(":");
}

type Versions = Readonly<Record<string, string>>;

interface Source {
  readonly folder: string;
  readonly versions: Versions;
  /** What stands between a name and its version. */
  readonly at: string;
  commands(packages: readonly string[]): string[][];
  /** Puts the installed programs where `LIVE_PATH` finds them. */
  expose?(): void;
}

function conda(folder: string, versions: Versions): Source {
  const create = ["micromamba", "create", "-y", "-q", "-p", folder, "-c", "conda-forge"];
  return { folder, versions, at: "=", commands: (packages) => [[...create, ...packages]] };
}

function pip(folder: string, versions: Versions): Source {
  const install = [`${folder}/bin/python`, "-m", "pip", "install", "-q", "--upgrade"];
  const create = ["python3", "-m", "venv", folder];
  return {
    folder,
    versions,
    at: "==",
    commands: (packages) => [create, [...install, ...packages]],
  };
}

function npm(folder: string, versions: Versions): Source {
  const install = ["npm", "install", "--prefix", folder, "--save-exact", "--no-audit", "--no-fund"];
  return { folder, versions, at: "@", commands: (packages) => [[...install, ...packages]] };
}

function link(folder: string, programs: readonly string[]): void {
  if (stat(folder)) Deno.removeSync(folder, { recursive: true });
  Deno.mkdirSync(folder);
  for (const program of programs) Deno.symlinkSync(program, `${folder}/${basename(program)}`);
}

function npmWithoutScripts(versions: Versions): Source {
  const source = npm(UNSCRIPTED, versions);
  const modules = `${UNSCRIPTED}/node_modules`;
  return {
    ...source,
    commands: (packages) => source.commands(["--ignore-scripts", ...packages]),
    expose() {
      link(`${UNSCRIPTED}/bin`, [
        `${modules}/@cline/cli-linux-x64/bin/cline`,
        `${modules}/@kilocode/cli-linux-x64/bin/kilo`,
        `${modules}/.bin/kimi`,
      ]);
      const packed = Deno.readFileSync(`${modules}/@xai-official/grok-linux-x64/bin/grok.br`);
      Deno.writeFileSync(`${UNSCRIPTED}/bin/grok`, brotliDecompressSync(packed), { mode: 0o755 });
    },
  };
}

function vibe(version: string): Source {
  const python = conda(VIBE, {}).commands(["python=3.12", "uv"]);
  const uv = [`${VIBE}/bin/uv`, "pip", "install", "-q", "--native-tls", "--upgrade"];
  return {
    folder: VIBE,
    versions: { "mistral-vibe": version },
    at: "==",
    commands: (packages) => [...python, [...uv, "--python", `${VIBE}/bin/python`, ...packages]],
    expose: () => link(`${VIBE}/exposed`, [`${VIBE}/bin/vibe`]),
  };
}

/** What the tests stand on. */
const TOOLS = [
  conda(`${CACHE}/node`, { nodejs: "24" }),
  conda(`${CACHE}/tools`, { tmux: "3.5a", shellcheck: "0.10.0" }),
  pip(PYTHON_NXTHOOKS, { nxthooks: "0.1.0" }),
];

/** What the product makes claims about. */
const SUBJECTS = [
  npm(CACHE, {
    "@anthropic-ai/claude-code": "2.1.358",
    "@openai/codex": "0.177.4",
    "opencode-ai": "1.19.5",
    "@earendil-works/pi-coding-agent": "1.11.0",
    "@google/gemini-cli": "0.72.0",
    "@github/copilot": "1.0.102",
    "@qwen-code/qwen-code": "0.24.4",
    "@factory/cli-linux-x64": "0.225.2",
    "oxlint": "1.100.0",
  }),
  npmWithoutScripts({
    "cline": "3.0.76",
    "@xai-official/grok-linux-x64": "1.0.41",
    "@kilocode/cli-linux-x64": "7.7.9",
    "@moonshot-ai/kimi-code": "2.12.0",
  }),
  vibe("3.0.2"),
  pip(VENV, { "hermes-agent": "0.19.0", "ruff": "0.17.8" }),
  pip(AGENTIX_VENV, { "agentix-agent-sdk": "0.1.0" }),
];

/**
 * Installs what the cache lacks. With `newest`, the harnesses and linters are brought to their
 * latest releases.
 */
export async function installPrograms({ newest }: { newest: boolean }): Promise<void> {
  for (const source of [...TOOLS, ...SUBJECTS]) {
    const packages = Object.entries(source.versions).map(([name, version]) =>
      newest && SUBJECTS.includes(source) ? latest(name, source) : name + source.at + version
    );
    const receipt = `${source.folder}/installed.json`;
    if (
      `${parseJson(readText(receipt))}` === `${packages}` && !(newest && SUBJECTS.includes(source))
    ) continue;
    console.log(`Installing ${packages.join(" ")} into ${source.folder}`);
    for (const command of source.commands(packages)) await run(command);
    source.expose?.();
    Deno.writeTextFileSync(receipt, JSON.stringify(packages));
  }
}

function latest(name: string, { at }: Source): string {
  return at === "@" ? `${name}@latest` : name;
}

async function run([program = "", ...args]: readonly string[]): Promise<void> {
  const env = { PATH: `${CACHE}/node/bin:${Deno.env.get("PATH")}` };
  const { success } = await new Deno.Command(program, { args, env }).spawn().status;
  if (!success) {
    throw new Error(`Cannot install the live programs: "${program} ${args.join(" ")}" failed`);
  }
}
