// The secret scanner's recall, false alarms and throughput. docs/secrets.md explains the method.
//   deno run -A test/bench/secrets.ts [path/to/node_modules]
import { locate } from "../../src/secrets/policy/lines.ts";
import { findSecrets } from "../../src/secrets/detect/scanner.ts";
import { listDirectory, readBytes, stat, toText } from "../../src/system/files.ts";
import { sha256 } from "../../src/system/hash.ts";
import { runProcess } from "../../src/system/process.ts";
import { hostileTexts } from "../secrets/hostile.ts";
import { REPOSITORY } from "../support/sandbox.ts";

/** Another scanner, whose rules come with examples. Nothing of it is stored in this repository. */
const EXAMPLES_FROM = "kingfisher-bin==1.112.0";
const DOWNLOADS = `${REPOSITORY}/dist/bench/kingfisher`;
/** An example that was typed along the alphabet is a placeholder, which we let through on purpose. */
const TYPED = /abcdef|123456|a1b2c3|1a2b3c/i;
const MEGABYTE = 1_000_000;

async function output(command: string[], launch = {}) {
  const { code, stdout, stderr } = await runProcess(command, launch);
  if (code !== 0) throw new Error(`${command.join(" ")} failed: ${toText(stderr)}`);
  return toText(stdout);
}

/** Its rules that report a finding. The others only pick up an id or a host name for another rule. */
export async function independentKinds() {
  const program = `${DOWNLOADS}/kingfisher/bin/kingfisher`;
  if (!stat(program)) {
    await output([
      "python3",
      "-m",
      "pip",
      "install",
      "-q",
      "--no-deps",
      "-t",
      DOWNLOADS,
      EXAMPLES_FROM,
    ]);
  }
  const listing = await output(
    [program, "rules", "list", "--format", "json", "--no-update-check"],
    {
      clearEnv: true,
      env: { HOME: DOWNLOADS },
    },
  );
  const rules: { id: string; examples: string[]; visible: boolean }[] = JSON.parse(listing);
  return await Promise.all(
    rules.filter(({ visible, examples }) => visible && examples.length > 0).map(async (
      { id, examples },
    ) => ({
      id,
      examples,
      // Split by vendor, so that what was learnt from one half says nothing about a vendor in the other.
      heldOut: await sha256(id.split(".")[1]!) >= "8",
    })),
  );
}

export async function measureRecall() {
  const kinds = await independentKinds();
  const score = (some: typeof kinds) => {
    const found = some.map(({ examples }) =>
      examples.map((example) => findSecrets(example).length > 0)
    );
    const share = (flags: boolean[]) => flags.filter(Boolean).length / flags.length;
    return {
      kinds: some.length,
      examples: found.flat().length,
      kindsWithAnyFound: share(found.map((flags) => flags.includes(true))),
      kindsWithAllFound: share(found.map((flags) => !flags.includes(false))),
      examplesFound: share(found.flat()),
    };
  };
  const untyped = (some: typeof kinds) =>
    some.map((kind) => ({
      ...kind,
      examples: kind.examples.filter((example) => !TYPED.test(example)),
    }))
      .filter(({ examples }) => examples.length > 0);
  const [heldOut, development] = [
    kinds.filter((kind) => kind.heldOut),
    kinds.filter((kind) => !kind.heldOut),
  ];
  return {
    source: EXAMPLES_FROM,
    heldOut: score(heldOut),
    development: score(development),
    heldOutUntyped: score(untyped(heldOut)),
    developmentUntyped: score(untyped(development)),
  };
}

function* textFiles(folder: string, skipped: string[]): Generator<[path: string, text: string]> {
  for (const { name, isDirectory, isFile } of listDirectory(folder)) {
    const path = `${folder}/${name}`;
    if (isDirectory && !skipped.includes(name)) yield* textFiles(path, skipped);
    const bytes = isFile && stat(path)!.size <= 64 * MEGABYTE ? readBytes(path) : undefined;
    if (bytes && !bytes.subarray(0, 8000).includes(0)) yield [path, toText(bytes)];
  }
}

/** Every finding is listed, so that a reader can judge which are real keys. */
export function measureAlarms(folder: string, skipped: string[] = []) {
  const findings = [];
  let [files, size, elapsed] = [0, 0, 0];
  for (const [path, text] of textFiles(folder, skipped)) {
    const started = performance.now();
    const found = findSecrets(text);
    elapsed += performance.now() - started;
    files++;
    size += text.length;
    for (const { kind, line, column } of locate(text, found)) {
      findings.push({ path, line, column, kind });
    }
  }
  const filesFlagged = new Set(findings.map(({ path }) => path)).size;
  return {
    folder,
    files,
    megabytes: size / MEGABYTE,
    megabytesPerSecond: size / 1000 / elapsed,
    filesFlagged,
    flaggedPer1000: filesFlagged / files * 1000,
    findings,
  };
}

/** `growth` is the time for 10 MB over ten times that for 1 MB: about 1 when the scan is linear. */
export function measureHostile() {
  const time = (text: string) => {
    const started = performance.now();
    locate(text, findSecrets(text));
    return performance.now() - started;
  };
  return Object.entries(hostileTexts).map(([name, make]) => {
    const [small, large] = [
      Math.min(time(make(MEGABYTE)), time(make(MEGABYTE))),
      time(make(10 * MEGABYTE)),
    ];
    return { name, megabytesPerSecond: 10_000 / large, growth: large / small / 10 };
  });
}

export async function benchSecrets({ nodeModules }: { nodeModules?: string } = {}) {
  const library =
    (await output(["python3", "-c", "import sysconfig; print(sysconfig.get_path('stdlib'))"]))
      .trim();
  const figures = {
    recall: await measureRecall(),
    python: measureAlarms(library, ["site-packages", "dist-packages", "__pycache__"]),
    nodeModules: nodeModules ? measureAlarms(nodeModules) : undefined,
    hostile: measureHostile(),
  };
  const { source, ...halves } = figures.recall;
  console.log(`Recall on the examples of ${source}`);
  console.table(halves);
  for (
    const { findings, ...summary } of [figures.python, figures.nodeModules].filter((each) =>
      each !== undefined
    )
  ) {
    console.log(summary);
    const first = new Map(findings.toReversed().map((finding) => [finding.path, finding]));
    for (const { path, line, kind } of first.values()) {
      console.log(`  ${path.slice(summary.folder.length + 1)}:${line} ${kind}`);
    }
  }
  console.table(figures.hostile);
  return figures;
}

if (import.meta.main) await benchSecrets({ nodeModules: Deno.args[0] });
