// The secret scanner's recall, false alarms and throughput.
// docs/contributing/secrets-benchmark.md explains the method.
//   deno run -A test/bench/secrets.ts [FOLDER[@N]...] [COMMANDS.jsonl]
import { mayExpose } from "../../src/secrets/detect/prefilter.ts";
import { findExposed, findSecrets } from "../../src/secrets/detect/scanner.ts";
import { maskFindings } from "../../src/secrets/mask.ts";
import { stat, toText } from "../../src/system/files.ts";
import { sha256 } from "../../src/system/hash.ts";
import { runProcess } from "../../src/system/process.ts";
import { EXPOSURES, isHidden } from "../secrets/exposures.ts";
import { hostileTexts } from "../secrets/hostile.ts";
import { REPOSITORY } from "../support/sandbox.ts";
import { commandOutputs, measureAlarms, ordinaryCommands } from "./secrets_alarms.ts";
import { textFiles } from "./text_files.ts";

/** Another scanner, whose rules come with examples. Nothing of it is stored in this repository. */
const EXAMPLES_FROM = "kingfisher-bin==1.112.0";
const DOWNLOADS = `${REPOSITORY}/dist/bench/kingfisher`;
/** An example that was typed along the alphabet is a placeholder, which we pass on purpose. */
const TYPED = /abcdef|123456|a1b2c3|1a2b3c/i;
const MEGABYTE = 1_000_000;
const DRAWS_PER_SHAPE = 100;

async function output(command: string[], launch = {}) {
  const { code, stdout, stderr } = await runProcess(command, launch);
  if (code !== 0) throw new Error(`${command.join(" ")} failed: ${toText(stderr)}`);
  return toText(stdout);
}

/** Its rules that report a finding. The others only pick up an id or a host for another rule. */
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
      // The split is by vendor, so that one half teaches nothing about a vendor of the other.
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

/** For each sort of random value, the share of draws that is hidden whole, over all shapes. */
export function measureMasking() {
  const mask = (text: string) =>
    mayExpose(text)
      ? maskFindings(text, findExposed(text).filter(({ doubt }) => doubt !== "typed"))
      : text;
  const results = EXPOSURES.flatMap(({ shapes, values }) =>
    shapes.flatMap((shape) =>
      Object.entries(values).flatMap(([sort, make]) =>
        Array.from({ length: DRAWS_PER_SHAPE }, () => ({
          sort,
          hidden: isHidden(shape, make(), mask),
        }))
      )
    )
  );
  return [...Map.groupBy(results, ({ sort }) => sort)].map(([sort, draws]) => ({
    sort,
    draws: draws.length,
    hidden: draws.filter(({ hidden }) => hidden).length / draws.length,
  }));
}

/** `growth` is the time for 4 MB over four times that for 1 MB: about 1 for a linear scan. */
export function measureHostile() {
  const time = (text: string) => {
    const started = performance.now();
    maskFindings(text, findExposed(text));
    return performance.now() - started;
  };
  return Object.entries(hostileTexts).map(([name, make]) => {
    const small = Math.min(time(make(MEGABYTE)), time(make(MEGABYTE)));
    const large = time(make(4 * MEGABYTE));
    return { name, megabytesPerSecond: 4000 / large, growth: large / small / 4 };
  });
}

/** A source is a file of commands, or a folder. After a folder, `@N` takes one file in N. */
function alarmsIn(source: string) {
  if (source.endsWith(".jsonl")) return { source, ...measureAlarms(ordinaryCommands(source)) };
  const [, folder = "", every = "1"] = /^(.*?)(?:@(\d+))?$/.exec(source)!;
  const files = textFiles(folder, ["site-packages", "__pycache__"], Number(every));
  return { source, ...measureAlarms(files, folder) };
}

export async function benchSecrets(
  { nodeModules, sources = [] }: { nodeModules?: string; sources?: string[] } = {},
) {
  const askForLibrary = "import sysconfig; print(sysconfig.get_path('stdlib'))";
  const python = (await output(["python3", "-c", askForLibrary])).trim();
  const figures = {
    recall: await measureRecall(),
    masking: measureMasking(),
    alarms: [
      { source: "command output", ...measureAlarms(await commandOutputs()) },
      ...[python, ...nodeModules ? [nodeModules] : [], ...sources].map(alarmsIn),
    ],
    hostile: measureHostile(),
  };
  const { source, ...halves } = figures.recall;
  console.log(`Recall on the examples of ${source}`);
  console.table(halves);
  console.table(figures.masking);
  for (const { flagged, ...summary } of figures.alarms) {
    console.log(summary);
    for (const line of flagged) console.log(`  ${line}`);
  }
  console.table(figures.hostile);
  return figures;
}

if (import.meta.main) await benchSecrets({ sources: Deno.args });
