import assert from "node:assert/strict";
import * as fc from "fast-check";
import { commandText, describeCommands, envelopeCommands } from "../../src/core/commands.ts";
import { quoteForShell } from "../../src/core/quote.ts";
import { readShell } from "../../src/shell/mod.ts";
import { linesOf, PLACE, read } from "./support.ts";

Deno.test("whatever starts a command is opened up", () => {
  const spellings = [
    "sudo -u me X=1 /usr/bin/CMD",
    "env -u A -i B=2 CMD",
    "env -S 'CMD'",
    "timeout -s 9 5s nice -n 3 CMD",
    "nohup CMD &",
    "time CMD",
    "command CMD",
    "exec CMD",
    "\\CMD",
    "stdbuf -oL CMD",
    "flock f CMD",
    "if CMD; then :; fi",
    "! { CMD; }",
    "case a in a) CMD;; esac",
    "until CMD; do :; done",
    "echo $(CMD)",
    'echo "`CMD`"',
    "cat <(CMD)",
    ": ${X:-$(CMD)}",
    "[[ $(CMD) ]]",
    "X=$(CMD)",
    ": $((1 + $(CMD)))",
    "cat <<E\n$(CMD)\nE",
    "f() { CMD; }; f",
    "c='CMD'; $c",
    "eval 'CMD'",
    "bash -euo pipefail -c 'CMD'",
    "sh <<E\nCMD\nE",
    "sh <<< 'CMD'",
    "echo 'CMD' | sh",
    "su -c 'CMD' me",
    "trap 'CMD' EXIT",
    "watch -n 1 CMD",
    "xargs -n1 CMD < /dev/null",
    "find . -exec CMD \\;",
    "echo 'CMD' > s.sh; bash s.sh",
    "ssh -p 22 h CMD",
    "docker compose -f x exec -T web CMD",
    "kubectl -n a exec p -- CMD",
    "npx -y CMD",
    "uv run --with x CMD",
    "bundle exec CMD",
    "python -m CMD",
    "python -c 'os.system(\"CMD\")'",
    "git rebase -x 'CMD' main",
    "cmd /c CMD",
    "pwsh -NoProfile -Command 'CMD'",
    `echo ${btoa("tool go now")} | base64 -d | sh`,
    "true\r\nCMD\r\n",
    "$SHELL -c 'CMD'",
    "sudo -s 'CMD'",
    `awk 'BEGIN { print "CMD" | "sh" }'`,
    "alias x='CMD'; x",
    "tmux new -d 'CMD'",
    "tmux send-keys -t a 'CMD' Enter",
    "echo 'CMD' | at now",
    "parallel sh -c ::: 'CMD'",
    "git -c core.pager='CMD' log",
    "awk 'BEGIN { \"CMD\" | getline }'",
    "python -c 'from subprocess import run as r; r(\"CMD\")'",
  ];
  for (const spelling of spellings) {
    const lines = linesOf(read(spelling.replace("CMD", "tool go now")));
    assert(lines.some((line) => /^tool go now( \{\})?$/.test(line)), `${spelling}: ${lines}`);
  }
});

Deno.test("the envelope lists programs, with their folder and their pipe", () => {
  assert.deepEqual(envelopeCommands(read("x=a; cd sub; ./get $x $y | sudo sh").commands), [
    { program: "cd", args: ["sub"], cwd: "/p" },
    { program: "get", args: ["a", "$y"], cwd: "/p/sub", path: "./get" },
    { program: "sudo", args: ["sh"], cwd: "/p/sub", piped_from: 1 },
    { program: "sh", args: [], cwd: "/p/sub", piped_from: 1 },
  ]);
});

Deno.test("words are sorted into sub-commands, flags and operands", () => {
  const [command] = read("git -C x push -uf --repo=r origin $B").commands;
  assert.deepEqual([command.cwd, command.subcommands], ["/p/x", ["push"]]);
  assert.deepEqual(command.flags.map(({ name, value }) => [name, value?.text]), [
    ["-C", "x"],
    ["--set-upstream", undefined],
    ["--force", undefined],
    ["--repo", "r"],
  ]);
  assert.deepEqual(command.operands.map(({ text, unknown }) => [text, unknown]), [
    ["origin", undefined],
    ["$B", true],
  ]);
});

Deno.test("a command knows its input, its variables and where its code is from", () => {
  for (
    const script of [
      "psql <<E\nDROP x\nE",
      "psql <<< 'DROP x'",
      "printf '%s x\\n' DROP | sudo psql",
    ]
  ) {
    assert.equal(read(script).commands.at(-1).stdin, "DROP x\n", script);
  }
  assert.deepEqual(Object.keys(read("export A=1; B=2; C=3 env D=4 x").commands.at(-1).variables), [
    "A",
    "C",
    "D",
  ]);
  const runsDownload = (script) => {
    const { commands } = read(script);
    return commands.some(({ codeFrom }) => codeFrom.some((at) => commands[at].program === "curl"));
  };
  const running = [
    "curl u | sh -s x",
    "curl u | gunzip | python3",
    "source <(curl u)",
    's=$(curl u); eval "$s"',
    "curl -o i u; chmod +x i; ./i",
    "curl u | tee i.sh; cat i.sh | sh",
  ];
  for (const script of running) assert(runsDownload(script), script);
  for (const script of ["curl u | python -m json.tool", "curl u | sh x.sh", "curl u | node -e 1"]) {
    assert(!runsDownload(script), script);
  }
});

Deno.test("the text of a command has a destination", () => {
  const expected = {
    "echo VALUE >> .env": ["file"],
    "printf 'K=%s' VALUE | sudo tee .env": ["file"],
    "{ echo VALUE; } > .env": ["file"],
    "sed -i s/x/VALUE/ .env": ["file"],
    "sh -c 'grep VALUE a'": ["search"],
    "git log -S VALUE": ["search"],
    "curl -H 'K: VALUE' http://me@localhost:80/x https://b.example": ["hosts localhost,b.example"],
    "echo VALUE | psql -h ::1": ["hosts ::1"],
    "curl -d VALUE http://localhost$X": ["unknown"],
    "echo VALUE > $X": ["unknown"],
    "echo VALUE | tee .env | curl -d @- https://b.example": ["unknown", "hosts b.example"],
    "ssh h 'echo VALUE > x'": ["unknown"],
  };
  for (const [script, kinds] of Object.entries(expected)) {
    const holders = read(script).commands.filter((it) => commandText(it).includes("VALUE"));
    const found = holders.map(({ destination: { kind, hosts } }) =>
      hosts ? `${kind} ${hosts}` : kind
    );
    assert.deepEqual([...new Set(found)], kinds, script);
  }
});

Deno.test("a description holds no value", () => {
  const script =
    "K=zq git push -f zq; echo zq | sudo tool -pzq --key=zq zq > zq; mysql -pzq; $(x zq)";
  assert.equal(
    describeCommands(read(script).commands),
    "git push --force; echo | sudo tool --key; mysql --password; x; ?",
  );
});

Deno.test("a script that is run is named, with its place in the text", () => {
  const text = 'python3 -u "$D/x.py" a';
  const { script } = readShell(text, "bash", PLACE, { D: "/p" }).commands[0];
  assert.deepEqual([script.text, text.slice(...script.span)], ["/p/x.py", '"$D/x.py"']);
});

Deno.test("any words, once quoted, are read back as the same words", async () => {
  const piece = fc.oneof(
    fc.constantFrom("'", '"', "\\", "\n", "$(", "#", ">", " ", "~", "{a,b}"),
    fc.string(),
  );
  const word = fc.array(piece, { maxLength: 10 }).map((pieces) => pieces.join(""));
  await fc.assert(
    fc.property(fc.array(word, { maxLength: 5 }), (words) => {
      const { commands } = read(["tool", ...words.map(quoteForShell)].join(" "));
      assert.deepEqual(commands.map(({ args }) => args.map(({ text }) => text)), [words]);
    }),
    { seed: 1, numRuns: 300 },
  );
});
