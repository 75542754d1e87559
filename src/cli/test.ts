import type { Hook } from "../core/hook.ts";
import { errorsOf } from "../directory/directory.ts";
import { loadWithPackages } from "../directory/packages.ts";
import { createDecider } from "../dispatch/dispatch.ts";
import { type ExampleResult, runExamples } from "../replay/examples.ts";
import type { Machine } from "../system/machine.ts";
import { currentProject } from "../system/project.ts";
import { examples, exitWith, type Register } from "./command.ts";
import { describeProblem, noticesFor } from "./directory_notes.ts";
import { hooksNamed } from "./named_hooks.ts";
import { oneLine } from "./review.ts";
import { color, counted, report, shortenHome } from "./terminal.ts";

const HOW_TO_START = 'Give a hook `examples = { match = ["..."], pass = ["..."] }`.';
const NOT_ALL_TESTED = ", and some hooks could not be tested: see above.";

interface Options {
  json?: boolean;
}

interface Tested {
  readonly hook: Hook;
  readonly results: readonly ExampleResult[];
}

function failureLines({ kind, example, got }: ExampleResult): string[] {
  const call = typeof example === "string" ? example : JSON.stringify(example);
  const usual = kind === "match" ? "must stop" : "must pass";
  const wanted = typeof example === "object" && example.expect ? "expected" : usual;
  return [`      ${`${wanted}:`.padEnd(10)} ${oneLine(call)}`, `      got:       ${oneLine(got)}`];
}

function hookLines({ hook, results }: Tested, home: string): string[] {
  const failed = results.filter(({ ok }) => !ok);
  const name = oneLine(hook.name);
  const all = counted(results.length, "example");
  if (failed.length === 0) return [`${color.green("ok  ")}  ${name} (${all})`];
  const where = oneLine(hook.collection?.source ?? shortenHome(hook.origin, home));
  return [
    `${color.red("FAIL")}  ${name} (${failed.length} of ${all}) in ${where}`,
    ...failed.flatMap(failureLines),
  ];
}

async function test(names: string[], options: Options, machine: Machine): Promise<void> {
  const project = currentProject(machine);
  const directory = await loadWithPackages(machine, project);
  const hooks = names.length > 0
    ? hooksNamed(names, directory)
    : directory.hooks.filter(({ tier }) => tier !== "builtin");
  const decide = createDecider(machine);
  const all = await Array.fromAsync(hooks, async (hook): Promise<Tested> => (
    { hook, results: await runExamples(hook, { cwd: hook.root ?? project, decide }) }
  ));
  const tested = all.filter(({ results }) => results.length > 0);
  const untested = all.filter((each) => !tested.includes(each)).map(({ hook }) => hook.name);
  const results = tested.flatMap((each) => each.results);
  const failed = results.filter(({ ok }) => !ok).length;
  // A hook that does not load, or waits for trust, is not tested, which must not look like a pass.
  const problems = errorsOf(directory);
  const notices = noticesFor(directory, project);
  const allLoaded = problems.length + notices.length === 0;
  const ok = failed === 0 && allLoaded;
  exitWith(ok ? 0 : 1);
  report({ ok, results, untested, problems, notices }, options, () => [
    ...tested.flatMap((each) => hookLines(each, machine.home)),
    ...problems.map((problem) => describeProblem(problem, machine.home)),
    ...notices,
    ...untested.length > 0 ? [`No examples: ${oneLine(untested.join(", "))}`] : [],
    results.length > 0
      ? `${results.length - failed} passed, ${failed} failed${allLoaded ? "" : NOT_ALL_TESTED}`
      : `Nothing was tested.${ok ? ` ${HOW_TO_START}` : ""}`,
  ]);
}

export const register: Register = (program, machine) => {
  program.command("test")
    .description("run the examples of your hooks. The calls themselves are never run")
    .argument("[names...]", "only these hooks or collections")
    .option("--json", "print JSON")
    .addHelpText("after", examples("nxthooks test", "nxthooks trust --yes && nxthooks test"))
    .action((names: string[], options: Options) => test(names, options, machine));
};
