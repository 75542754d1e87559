import assert from "node:assert/strict";
import { createPublicKey, generateKeyPairSync } from "node:crypto";
import * as fc from "fast-check";
import { mayExpose } from "../../src/secrets/detect/prefilter.ts";
import { findExposed } from "../../src/secrets/detect/scanner.ts";
import { decodedText } from "../../src/secrets/detect/values.ts";
import { maskJson, maskSecrets } from "../../src/secrets/mask.ts";
import {
  awsKeyId,
  B62,
  draw,
  githubToken,
  HEX,
  password,
  privateKey,
} from "../builtins/secrets/fakes.ts";
import { EXPOSURES, isHidden } from "./exposures.ts";
import { hostileTexts } from "./hostile.ts";

const ESC = "\x1b";
/** As the hook does it: the cheap question comes first. */
const mask = (text: string) => mayExpose(text) ? maskSecrets(text) : text;
const GITHUB = "[nxthooks-masked:github-personal-access-token]";

Deno.test("a random value is masked whole, under a credential's name or in its place", () => {
  for (const { shapes, values } of EXPOSURES) {
    for (const shape of shapes) {
      // A short draw can spell words, and then only its place would give it away.
      const missed = Object.entries(values).filter(([, make]) =>
        Array.from({ length: 5 }, make).filter((value) => !isHidden(shape, value, mask)).length > 1
      );
      assert.deepEqual(missed.map(([name]) => name), [], shape);
    }
  }
});

Deno.test("hardly any long random value is left in clear", () => {
  for (const make of [() => draw(40, `${B62}+/`), () => draw(32, HEX), () => draw(24)]) {
    const values = Array.from({ length: 1000 }, make);
    const missed = values.filter((value) => !isHidden("aws_secret_access_key = §", value, mask));
    assert.ok(missed.length <= 2, missed.join());
  }
});

Deno.test("an AWS secret key is known by the key id before it", () => {
  for (const between of [",", "\t", "\t2031-01-02T03:04:05+00:00\t"]) {
    assert.equal(
      mask(`${awsKeyId()}${between}${draw(40, `${B62}+/`)}\n`),
      `[nxthooks-masked:aws-access-key-id]${between}[nxthooks-masked:aws-secret-access-key]\n`,
    );
  }
});

Deno.test("colour codes hide no token, and those around it stay", () => {
  const token = githubToken();
  for (const code of [`${ESC}[1m`, `${ESC}[38;2;250;120;10m${ESC}[K`, "\\u001b[32m", "^[[0m"]) {
    assert.equal(mask(`${code}a ${code}${token}${code} b`), `${code}a ${code}${GITHUB}${code} b`);
    assert.equal(mask(`${token.slice(0, 4)}${code}${token.slice(4)}.`), `${GITHUB}.`);
  }
});

Deno.test("base64 hides no credential", () => {
  const token = githubToken();
  const login = JSON.stringify({ auths: { "r.example.org": { auth: btoa(`me:${draw(20)}`) } } });
  const texts = [token, `${token}\n`, `postgres://a:${password()}@db.acme.io`, privateKey(), login];
  for (const text of texts) {
    assert.match(
      mask(`  one: ${btoa(text)}\n  two: 2`),
      /^ {2}one: \[[\w:-]+\]\n {2}two: 2$/,
      text,
    );
  }
  const wrapped = btoa(`${"some words ".repeat(4)}${token}\n`).replace(/.{76}/g, "$&\n");
  assert.equal(mask(wrapped), `${GITHUB}\n${GITHUB}`);
});

Deno.test("a private key is masked in a viewer's output, which keeps its prefixes", () => {
  const lines = privateKey().split("\n");
  const prefixes = [
    (at: number) => `${String(at + 1).padStart(6)}\t`,
    (at: number) => `/home/someone/projects/shop/deploy/server.pem:${at + 1}:`,
    () => "-",
    () => "    ",
  ];
  const body = "[nxthooks-masked:private-key]";
  const masked = lines.map((line) => line.includes("-") ? line : body);
  for (const prefix of prefixes) {
    const shown = (all: string[]) => all.map((line, at) => prefix(at) + line).join("\n");
    assert.equal(mask(shown(lines)), shown(masked));
    assert.equal(mask(shown(lines.slice(3))), shown(masked.slice(3)));
  }
});

Deno.test("a private key with no header or footer is known by how it starts", () => {
  const keys = [
    generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey,
    generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey,
    generateKeyPairSync("ed25519").privateKey,
  ];
  const body = (pem) => pem.replace(/-----.*\n/g, "");
  for (const key of keys) {
    assert.doesNotMatch(mask(body(key.export({ type: "pkcs8", format: "pem" }))), /[\w+/]{20}/);
    const shared = body(createPublicKey(key).export({ type: "spki", format: "pem" }));
    assert.equal(mask(shared), shared);
  }
  assert.doesNotMatch(mask(body(keys[0].export({ type: "pkcs1", format: "pem" }))), /[\w+/]{20}/);
});

Deno.test("a presigned URL loses its signature, and a line of settings its bare key", () => {
  for (
    const shape of [
      "https://b.s3.amazonaws.com/a?X-Amz-Expires=60&X-Amz-Signature=§",
      '"https://storage.googleapis.com/a?b=1\\u0026x-goog-signature=§"',
      "https://d.cloudfront.net/a?Expires=1&amp;Signature=§&amp;Key-Pair-Id=K2",
      "[remote]\nkey = §\n",
      "KEY=§\r\n",
      "     3\t  key: '§'",
    ]
  ) assert(isHidden(shape, draw(64, HEX), mask), shape);
});

Deno.test("a file in UTF-16 that is printed as bytes hides no credential", () => {
  const wide = (text) => text.replace(/[^]/g, "$&\0");
  const [before, after] = [wide("A=1\r\nAPI_KEY="), wide("\r\nB=2")];
  assert.equal(
    mask(before + wide(draw(32)) + after),
    `${before}[nxthooks-masked:secret-value]\0${after}`,
  );
});

Deno.test("a value that is masked once is masked wherever else it stands", () => {
  const value = draw(32, HEX);
  assert.ok(!mask(`trying ${value}\nAPI_KEY=${value}\nbad login /${value}/`).includes(value));
});

Deno.test("ordinary output is left as it is", () => {
  const quiet = [
    `PWD=/tmp/tmp.${draw(10)}\nOLDPWD=/tmp/${draw(12)}\nSSH_AUTH_SOCK=/tmp/ssh-${draw(12)}/agent.7`,
    `GPG_KEY=${draw(40, HEX).toUpperCase()}\nTERM_SESSION_ID=${draw(32, HEX)}`,
    "TOKENIZERS_PARALLELISM=false\nMAX_TOKENS=10000000\nPASSWORD_MIN_LENGTH=12",
    "API_KEY=your-api-key-123\nDB_PASSWORD=${DB_PASSWORD_2}\nTOKEN=$(cat token2.txt)",
    "DB_PASSWORD=postgres\nA_PASSWORD=replace_me\nB_PASSWORD=supersecret\nC_PASSWORD=DB_ROOT_PW",
    "DATABASE_URL=postgres://postgres:postgres@localhost:5432/app",
    "secret/db-credentials-7f9c8d6b5 created\ndefault-token-x7k2p   Opaque   3   12d",
    "  secretName: app-secrets-5d4f8b7c9h\n  secret: web-tls-2k9f7m8g4d",
    `commit ${draw(40, HEX)}\n\n    Refresh the token\n\nindex ${draw(7, HEX)}..${draw(7, HEX)}`,
    `-rw------- 1 me me 41 Jan  4 token-${draw(8, HEX)}.json`,
    `"ClientToken": "${[8, 4, 4, 4, 12].map((length) => draw(length, HEX)).join("-")}"`,
    `"NextToken": "${draw(60)}", "KeyId": "${draw(20)}", "ETag": "${draw(32, HEX)}"`,
    "token = tokens[i+1].value2\nconst apiKey = await loadKey2(ctx);\npassword: z.string().min(8),",
    '"js-tokens": "^4.0.0-rc1",\n"token": "Ed25519PublicKey",\nPASS src/a1b2.test.ts',
    "token: 2031-01-02T03:04:05Z\nsecret_key: /run/secrets/key_v2",
    `apiVersion: v1\ndata:\n  commit: ${draw(40, HEX)}\nkind: ConfigMap\n---\n` +
    `apiVersion: v1\ndata:\n  user: ${btoa("administrator")}\nkind: Secret\nmetadata:\n  uid: ${
      draw(20)
    }`,
    `certificate-authority-data: ${btoa(`-----BEGIN CERTIFICATE-----\n${draw(64)}\n`)}`,
    `Set-Cookie: _ga=${draw(24)}; theme=dark`,
    `{"key": "${draw(32, HEX)}"}\ncache key: ${draw(40, HEX)}\nkey: Linux-node-${draw(64, HEX)}`,
    `NAME   SECRET               UID\nweb    web-tls-2k9f7m8g4d   ${draw(32, HEX)}`,
    `id,cache_key,public_key\n1,${draw(32, HEX)},${draw(40)}`,
    `Key          Value\n---          -----\nCluster ID   ${draw(32, HEX)}`,
    "\tCm2Token        uint32\n\tCm2R4xq7        uint32",
    `struct a {\n\tu32\tpeer_token;\n\tu64\t${draw(16)};\n};`,
    `ann@[IPv6:2001:4860:a7c1:e981:${draw(4, HEX)}:${draw(4, HEX)}:75d1:9ae]`,
    `${draw(60)}+BSA${draw(28)}+${draw(60)}`,
    `user,token\nann,none\n\nbuild,${draw(32, HEX)}`,
    `src/a.rs:1204:17:warning:${draw(12)}`,
  ];
  assert.deepEqual(quiet.map(mask), quiet);
});

Deno.test("ordinary output loads no rule", () => {
  const plain = [
    "total 8\ndrwxr-xr-x 2 me me 4096 Jan  4 10:00 src\n-rw-r--r-- 1 me me  120 Jan  4 10:00 key.ts",
    `commit ${draw(40, HEX)}\nAuthor: Me <me@example.org>\n\n    Check the token first`,
    `${ESC}[32m12 passed${ESC}[0m in 0.31s`,
  ];
  assert.deepEqual(plain.filter(mayExpose), []);
});

Deno.test("a JSON value keeps its shape, and loses every credential in it", async () => {
  const token = githubToken();
  const value = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(token, `a\n${token} b`, "plain", "", 7, null),
      fc.array(tie("value"), { maxLength: 3 }),
      fc.dictionary(fc.constantFrom("a", "text", token), tie("value"), { noNullPrototype: true }),
    ),
  })).value;
  await fc.assert(
    fc.property(value, (given) => {
      const masked = maskJson(given);
      assert.equal(JSON.stringify(masked), JSON.stringify(given).replaceAll(token, GITHUB));
    }),
    { seed: 1, numRuns: 200 },
  );
});

// At this size, anything quadratic would not finish.
Deno.test("a token is still found after half a megabyte of hostile text", () => {
  const token = githubToken();
  for (const [name, make] of Object.entries(hostileTexts)) {
    const text = `${make(500_000)} ${token}`;
    assert.equal(findExposed(text, { certain: true }).at(-1)?.end, text.length, name);
  }
});

Deno.test("base64 of any printable text is read back", async () => {
  await fc.assert(
    fc.property(fc.string({ minLength: 3 }), (text) => {
      assert.equal(decodedText(btoa(text)), text.trim());
    }),
    { seed: 1, numRuns: 500 },
  );
});
