// `replay` and `test` through the installed `nxthooks`, on a usual and a ten times larger input.
import { writeAll } from "../../src/system/files.ts";
import { claudeCall, claudeResult, lines } from "../replay/transcripts.ts";
import { REPOSITORY } from "../support/sandbox.ts";
import { fillProject, floor, ourHome } from "./homes.ts";
import { against, interleave, printTable } from "./timing.ts";

const CALLS_IN_A_SESSION = 200;
const SOURCE = Deno.readTextFileSync(`${REPOSITORY}/src/cli/try.ts`);

const COMMANDS = [
  (at) => `git diff --stat HEAD~${at % 9} -- src/m${at % 20} | tail -${at % 30}`,
  (at) => `cd src/m${at % 20} && grep -rn "name${at}" . 2>/dev/null | head -20`,
  (at) => `npm test -- --grep "case ${at}" 2>&1 | tee /tmp/run-${at}.log`,
  (at) => `git add -A && git commit -m "$(cat <<'END'\nStep ${at}\n\nMore words.\nEND\n)"`,
  (at) => `for f in src/m${at % 20}/f1*.txt; do sed -i 's/a${at}/b/' "$f"; done`,
  (at) => `python3 -c "import json; print(json.load(open('d${at}.json')))"`,
  (at) => `rm -rf build/out-${at} && make -j4 target${at}`,
];

function callAt(project: string, at: number) {
  const file_path = `${project}/src/m${at % 20}/f${at % 1000}.txt`;
  if (at % 100 === 0) return claudeCall(project, "Bash", { command: `git push -f origin b${at}` });
  if (at % 4 === 1) return claudeCall(project, "Read", { file_path });
  if (at % 8 === 2) return claudeCall(project, "Write", { file_path, content: SOURCE });
  return claudeCall(project, "Bash", { command: COMMANDS[at % COMMANDS.length](at) });
}

async function homeWith({ calls = 0, outputBytes = 0, examples = 0 }) {
  const box = await ourHome();
  await fillProject(box, 1000);
  const pass = Array.from({ length: examples }, (_, at) => COMMANDS[at % COMMANDS.length](at));
  box.write(
    `${box.hooksDirectory}/careful.toml`,
    `[[hook]]\nname = "careful"\nevents = ["before_tool"]\nruns = ["git push --force"]\n` +
      `paths = ["**/.env"]\nask = "Ask."\nexamples.pass = ${JSON.stringify(pass)}\n`,
  );
  const output = SOURCE.repeat(20).slice(0, outputBytes);
  for (let first = 0; first < calls; first += CALLS_IN_A_SESSION) {
    using file = Deno.openSync(box.write(`~/.claude/projects/p/${first}.jsonl`, ""), {
      write: true,
    });
    for (let at = first; at < first + CALLS_IN_A_SESSION; at++) {
      writeAll(file, lines(callAt(box.project, at), claudeResult(output)));
    }
  }
  return box;
}

const CASES = [
  { name: "replay: 2,000 calls, 4 KB of output each", calls: 2000, outputBytes: 4000 },
  { name: "replay: 20,000 calls, 4 KB of output each", calls: 20_000, outputBytes: 4000 },
  { name: "replay: 20,000 calls, 40 KB of output each", calls: 20_000, outputBytes: 40_000 },
  { name: "test: 50 examples", examples: 50 },
  { name: "test: 500 examples", examples: 500 },
];

export async function benchReplay(rounds: number) {
  const subjects = { floor: floor() };
  for (const each of CASES) {
    const box = await homeWith(each);
    const command = [`${box.machine.folder("data")}/bin/nxthooks`, each.calls ? "replay" : "test"];
    const prints = each.calls ? new RegExp(`careful +${each.calls / 100} `) : /passed, 0 failed/;
    subjects[each.name] = { command, cwd: box.project, env: box.env, prints };
  }
  const figures = await interleave(subjects, rounds, { warmUp: 1 });
  printTable(`Replay and test. Medians of ${rounds} rounds.`, [
    ["Case", "Median", "Peak memory", "Goal"],
    ...CASES.map(({ name, calls }) => {
      const { ms, mb } = figures[name];
      const goal = calls === 20_000 ? against(ms <= 5000 && mb <= 200, "5 s, 200 MB") : "";
      return [name, `${(ms / 1000).toFixed(2)} s`, `${mb.toFixed(0)} MB`, goal];
    }),
  ]);
}
