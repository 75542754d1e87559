import assert from "node:assert/strict";
import { Sandbox } from "../../support/sandbox.ts";

const CASES = [
  ["a.json", '{\n"a": 1\n"b": 2}', "a.json:3 syntax Comma expected"],
  ["a.json", '{\n"a": 1,\n}', "a.json:3 jsonc JSON has no comments or trailing commas"],
  ["a.json", '\ufeff{"a": [1, 2]}', undefined],
  ["a.json", "", undefined],
  ["appsettings.Development.json", "// why\n{}", undefined],
  ["tsconfig.build.json", '// why\n{"a": 1,}', undefined],
  [".vscode/settings.json", '// why\n{"a": 1,}', undefined],
  ["a.jsonc", '// why\n{"a": 1', "a.jsonc:2 syntax Close brace expected"],
  ["a.toml", "big = 9223372036854775807\n", undefined],
  [
    "a.toml",
    'a = 1\na = "opensesame"\n',
    "a.toml:2 syntax trying to redefine an already defined table or value",
  ],
  ["a.yml", "a: 1\n---\na: !Ref b\n<<: {}\n<<: {}\n", undefined],
  ["a.yml", "a: 1\nb: 2\na: 3\n", "a.yml:3 duplicate-key This mapping already has that key"],
  ["a.yaml", "if: ${{ x }}\na:\n\tb: 1\n", "a.yaml:3 syntax Tabs are not allowed as indentation"],
  ["chart.yaml", "{{- if .Values.on }}\na: 1\n{{- else }}\na: 2\n{{- end }}\n", undefined],
];

Deno.test("JSON, TOML and YAML are checked with no other program", async () => {
  using box = new Sandbox();
  for (const [at, [path, text]] of CASES.entries()) box.write(`${at}/${path}`, text);
  const { stdout, stderr } = await box.run([
    "nxtlint",
    ...CASES.map(([path], at) => `${at}/${path}`),
  ]);
  const expected = CASES.flatMap(([, , finding], at) =>
    finding ? [`${box.project}/${at}/${finding}`] : []
  );
  assert.deepEqual(stdout.trimEnd().split("\n"), expected.sort());
  assert.equal(stderr, `\nnxtlint: ${expected.length} finding(s).\n`);
});
