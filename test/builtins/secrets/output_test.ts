import assert from "node:assert/strict";
import { bash, Sandbox } from "../../support/sandbox.ts";
import { awsKeyId, B62, draw, githubToken, HEX, password, privateKey } from "./fakes.ts";
import { after, editing, reading, running } from "./hook.ts";

const token = githubToken();
const GITHUB = "[nxthooks-masked:github-personal-access-token]";

Deno.test("the model is told which kinds were masked, and of no others", async () => {
  using box = new Sandbox();
  const shown = [
    `aws_access_key_id = ${awsKeyId()}`,
    `aws_secret_access_key = ${draw(40, `${B62}+/`)}`,
    `url = https://me:${password()}@acme.io/a`,
  ].join("\n");
  assert.deepEqual(await after(box, shown), {
    output: "aws_access_key_id = [nxthooks-masked:aws-access-key-id]\n" +
      "aws_secret_access_key = [nxthooks-masked:secret-value]\n" +
      "url = https://me:[nxthooks-masked:password-in-a-url]@acme.io/a",
    context: [
      "nxthooks replaced some values in this output with masks: AWS access key ID, secret value, " +
      "password in a URL. It hides only what it recognises. The real values are unchanged. Never " +
      "write a mask into a file or a command: edit around it, or refer to the value by its variable.",
    ],
  });
  assert.deepEqual(await after(box, shown, { settings: { mask_output: false } }), {});
  assert.deepEqual(await after(box, `commit ${draw(40)}`), {});
});

Deno.test("a result keeps its shape, and an image in it is left whole", async () => {
  using box = new Sandbox();
  const image = { type: "image", data: `AAAA/${awsKeyId()}/AAAA`, mimeType: "image/png" };
  const results = (value: string, key: string) => [
    { stdout: "fine", stderr: value, interrupted: false },
    [image, { type: "text", text: value }],
    { content: [{ type: "text", text: "fine" }], structuredContent: { api_key: key } },
    { type: "notebook", file: { cells: [{ source: "x", outputs: [{ text: value }] }] } },
    { task: { output: `started\n${value}` } },
    [{ name: "API_TOKEN", value: key }],
  ];
  const masked = [];
  for (const result of results(token, draw(32))) masked.push((await after(box, result)).output);
  assert.deepEqual(masked, results(GITHUB, "[nxthooks-masked:secret-value]"));
});

Deno.test("a password made of words is masked, unless a test or a manual shows it", async () => {
  using box = new Sandbox();
  const line = `password = "${"Winter"}2031!"`;
  const isMasked = async (text: string, of = running("true")) =>
    (await after(box, text, { of })).output !== undefined;
  assert.equal(await isMasked(line, reading("settings.py")), true);
  assert.equal(await isMasked(`DB_PASSWORD=${"Winter"}2031!`), true);
  assert.equal(await isMasked(`DB_PASSWORD=${"purple"}-otter-canoe`), true);
  assert.equal(await isMasked(`tests/a.py:1:x\nsettings.py:4:${line}`), true);
  assert.equal(await isMasked(line, reading("tests/test_login.py")), false);
  assert.equal(await isMasked(`settings.py:1:x\ntests/a.py:4:${line}`), false);
  assert.equal(await isMasked(`diff --git a/a_test.go b/a_test.go\n+${line}`), false);
  assert.equal(await isMasked(`password = "${password()}"`, reading("tests/a.py")), true);
});

Deno.test("where output cannot be replaced, the user hears which kind leaked", async () => {
  using box = new Sandbox();
  const can = ["context", "message"];
  const answer = await after(box, `A=${token}`, { can });
  assert.match(answer.message!, /reached the model: GitHub personal access token\./);
  assert.doesNotMatch(JSON.stringify(answer), /mask|ghp_/);
  // The model wrote the first, and is not shown the second.
  assert.deepEqual(await after(box, token, { can, of: running(`grep ${token} a`) }), {});
  assert.deepEqual(
    await after(box, { originalFile: token }, { can, of: editing("a", "b", "c") }),
    {},
  );
});

Deno.test("a bare value is masked when the call asked for it by a credential's name", async () => {
  using box = new Sandbox();
  const [value, hex] = [draw(24), draw(64, HEX)];
  const cases = [
    ["printenv SERVICE_TOKEN", value, true],
    ['echo "$SECRET_KEY"', hex, true],
    ["grep ^API_KEY= .env | cut -d= -f2", hex, true],
    ["aws configure get aws_secret_access_key", draw(40, `${B62}+/`), true],
    ["kubectl get secret db -o jsonpath='{.data.password}' | base64 -d", password(), true],
    ["cat /run/secrets/db_password", value, true],
    ["jq -r .access_token login.json", value, true],
    ["vault kv get -field=value kv/app", hex, true],
    ["op read op://dev/db/notes", value, true],
    ["pass show work/db", value, true],
    ["gcloud secrets versions access latest --secret=db", hex, true],
    ["aws ssm get-parameter --name /a/b --with-decryption --output text", value, true],
    ["cat config/master.key", draw(32, HEX), true],
    ["openssl rand -hex 32", hex, false],
    ["docker run -d -e API_KEY=$API_KEY app", hex, false],
    ["git commit -qm 'Refresh the token' && git rev-parse HEAD", draw(40, HEX), false],
    ["kubectl get secret -o name", "secret/db-credentials-7f9c8d6b5", false],
    ["ls secrets", `${draw(12, HEX)}.json`, false],
  ] as const;
  for (const [command, printed, isMasked] of cases) {
    const { output } = await after(box, { stdout: `${printed}\n` }, { of: running(command) });
    const masked = isMasked ? { stdout: "[nxthooks-masked:secret-value]\n" } : undefined;
    assert.deepEqual(output, masked, command);
  }
});

Deno.test("a credential stays masked when a call cuts it out of its file", async () => {
  using box = new Sandbox();
  const [key, value, build] = [privateKey(), draw(32, HEX), draw(32, HEX)];
  box.write("tls/site.pem", key);
  box.write(".env", `API_KEY=${value}\nBUILD=${build}\n`);
  const middle = key.split("\n").slice(2, 4);
  const [line, other] = ["[nxthooks-masked:private-key]", draw(64)];
  const cases = [
    [running("sed -n 3,4p tls/site.pem"), middle.join("\n"), `${line}\n${line}`],
    [running("head -4 tls/site.pem | tail -2"), middle.join("\n"), `${line}\n${line}`],
    [reading("tls/site.pem"), `     3\t${middle[0]}`, `     3\t${line}`],
    [running("sed -n 9p tls/site.pem"), other, undefined],
    [running("cut -d= -f2 .env"), `${value}\n${build}`, `[nxthooks-masked:secret-value]\n${build}`],
  ];
  for (const [of, printed, masked] of cases) {
    assert.equal((await after(box, printed, { of })).output, masked, JSON.stringify(of));
  }
});

Deno.test("output stays masked when the changed files cannot be searched", async () => {
  using box = new Sandbox();
  const changes = {
    changed: [{ path: box.path("a"), action: "write" }],
    changeDetails: { fromGit: () => Promise.reject(new Error("git failed")) },
  };
  const { output, failure } = await after(box, token, { changes });
  assert.equal(output, GITHUB);
  assert.equal(failure?.cause, "the changed files were not searched: git failed");
});

Deno.test("the value of a credential's variable is masked under no name too", async () => {
  using box = new Sandbox();
  const [exported, stored, build] = [draw(32), draw(32, HEX), draw(32)];
  box.write(".env", `\ufeffexport PAY_SECRET="${stored}"\r\nBUILD_ID=${build}\r\n`);
  const shown = (one, other) => `401 for ${one}\nclient(${other}) in ${build} at /run/secrets/db`;
  const payload = { ...bash("python3 app.py"), tool_response: { stdout: shown(exported, stored) } };
  const env = { MAIL_TOKEN: exported, DB_PASSWORD: "/run/secrets/db" };
  const { answer } = await box.native("after_tool", payload, { env });
  const mask = "[nxthooks-masked:secret-value]";
  assert.equal(answer.hookSpecificOutput.updatedToolOutput.stdout, shown(mask, mask));
});
