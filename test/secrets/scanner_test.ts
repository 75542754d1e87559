import assert from "node:assert/strict";
import * as fc from "fast-check";
import { mayHoldPassword, mayHoldToken } from "../../src/secrets/detect/prefilter.ts";
import { FORMATS } from "../../src/secrets/detect/formats.ts";
import { maskSecrets } from "../../src/secrets/mask.ts";
import { findSecrets } from "../../src/secrets/detect/scanner.ts";
import {
  awsKeyId,
  B62,
  draw,
  githubToken,
  HEX,
  jwt,
  password,
  privateKey,
  sampleOf,
} from "../builtins/secrets/fakes.ts";
import { COMMON_TOKENS } from "./common_tokens.ts";

const uuid = () => [8, 4, 4, 4, 12].map((length) => draw(length, HEX)).join("-");
const found = (text: string) => findSecrets(text).map(({ start, end }) => text.slice(start, end));

Deno.test("each kind is named once, and has keywords that the index can hold", () => {
  assert.equal(new Set(FORMATS.map(([kind]) => kind)).size, FORMATS.length);
  assert.deepEqual(
    FORMATS.flatMap(([, keywords]) => keywords.split(" ")).filter(({ length }) => length < 3),
    [],
  );
});

Deno.test("a token of each common kind is found whole, under that kind", () => {
  for (const [kind, make] of Object.entries(COMMON_TOKENS)) {
    for (const token of Array.from({ length: 5 }, make)) {
      const findings = findSecrets(`use ${token} here`);
      assert.deepEqual(findings, [{ kind, start: 4, end: 4 + token.length, doubt: undefined }]);
    }
  }
});

// This tests the engine, and that no row hides another. It cannot tell whether a row is right.
Deno.test("a token drawn from any format is found whole, under its own kind", () => {
  const wrong = FORMATS.flatMap((format) =>
    format[1].split(" ").filter((keyword) => {
      const hits = Array.from({ length: 20 }, () => sampleOf(format, keyword)).filter((token) => {
        const [finding] = findSecrets(`use "${token}" here`);
        return finding?.kind === format[0] && finding.end - finding.start === token.length;
      });
      // A short random token can look like a word, or like another vendor's.
      return hits.length < 18;
    })
  );
  assert.deepEqual(wrong, []);
});

Deno.test("hardly any real token is taken for a placeholder", () => {
  for (const make of [githubToken, awsKeyId, () => `sk-proj-${draw(48, `${B62}-_`)}`]) {
    const missed = Array.from({ length: 2000 }, make).filter((token) =>
      !findSecrets(token).some(({ doubt }) => !doubt)
    );
    assert.ok(missed.length <= 1, missed.join());
  }
});

Deno.test("a token is found after an escape, and not inside a longer word", () => {
  const token = githubToken();
  for (const lead of ["\\n", "%3D", "\x1b[32m", "_", "é"]) {
    assert.deepEqual(found(lead + token), [token], lead);
  }
  assert.deepEqual(findSecrets(`X${token}`), []);
});

const ASSIGNMENTS = [
  "API_KEY=@",
  "export STRIPE_SECRET='@'",
  'const authToken: string = "@";',
  'apiKey := "@"',
  '{"client_secret": "@"}',
  '{\\"access_token\\":\\"@\\"}',
  "'secret' => '@',",
  "  token: @",
  'os.environ["SERVICE_TOKEN"] = "@"',
  'os.getenv("API_KEY", "@")',
  "<apiKey>@</apiKey>",
  '<add key="ApiKey" value="@"/>',
  "- name: DB_SECRET\n  value: @",
  'curl -H "Authorization: Bearer @"',
  "X-Api-Key: @",
  "deploy --token @",
  "https://example.org/v1?api_key=@&page=2",
  "https://@@git.example.org/a.git",
  "https://@:x-oauth-basic@git.example.org/a.git",
  "//registry.example.org/:_authToken=@",
  'client = cohere.Client("@")',
  "my API key is @",
  'process.env.API_KEY || "@"',
  'process.env.API_KEY ?? "@"',
  "${API_KEY:-@}",
  `const API_KEY: &'static str = "@";`,
  'char api_key[] = "@";',
  'api_key <- "@"',
  'api_key: Optional[str] = "@"',
  'jwtKey = []byte("@")',
  'variable "api_key" {\n  default = "@"\n}',
  "<key>API_KEY</key>\n<string>@</string>",
  "gh secret set API_KEY --body @",
  "API_KEY ?= @",
  "api_key: >-\n  @",
  'API_KEY = (\n    "@"\n)',
  "**API key:** `@`",
  "Authorization: token @",
  "STORAGE_SECRET_KEY=@",
  "NEXT_AUTH_SECRET=@",
  "PAGE_ACCESS_TOKEN=@",
];

Deno.test("a random value is found under a credential's name in the common syntaxes", () => {
  for (const syntax of ASSIGNMENTS) {
    for (const value of [draw(32, HEX), `${draw(31)}7`]) {
      assert.deepEqual(found(syntax.replace("@", value)), [value], syntax);
    }
  }
});

const PASSWORDS = [
  "postgres://app:§@db.internal:5432/app",
  "mongodb+srv://app:§@cluster0.example.net",
  "redis://:§@cache.example.org",
  "Server=db;User Id=sa;Password=§;Encrypt=true",
  "jdbc:mysql://db/app?user=app&password=§&ssl=1",
  'password = "§"',
  "DB_PASSWORD=§",
  "  password: §",
  "<password>§</password>",
  "machine example.org login me password §",
  "curl -u me:§ https://example.org",
  "mysql -u root -p§ app",
  "sshpass -p '§' ssh host",
  "CREATE USER app IDENTIFIED BY '§';",
  "ALTER ROLE app PASSWORD '§';",
  "define('DB_PASSWORD', '§');",
  'os.getenv("DB_PASSWORD", "§")',
  'process.env.DB_PASSWORD || "§"',
  "${DB_PASSWORD:-§}",
  '- name: DB_PASSWORD\n  value: "§"',
  '<add key="SmtpPassword" value="§"/>',
  'source.setPassword("§");',
  'smtp.login("me@example.org", "§")',
  'requests.get(url, auth=("admin", "§"))',
  'DriverManager.getConnection(url, "root", "§")',
  "root:§@tcp(db.example.org:3306)/app",
  'EMAIL_HOST_PASSWORD = "§"',
  'DB_PASS_PROD="§"',
  "ENV DB_PASSWORD §",
  "redis-cli -h cache.example.org -a §",
  "docker login -u me -p §",
  "keytool -storepass §",
  'ConvertTo-SecureString "§" -AsPlainText',
];

Deno.test("a password is found in URLs, connection strings, config files and commands", () => {
  for (const syntax of PASSWORDS) {
    const value = password();
    assert.deepEqual(found(syntax.replace("§", value)), [value], syntax);
  }
});

Deno.test("keys and phrases with a shape of their own are found", () => {
  const letters = () => draw(4, "bcdfghjklmnpqrstvwxz");
  const cases = [
    ["use §", `acme_${draw(40)}`],
    ["use §", `ghs_123456_${jwt({ iss: "github" })}`],
    ['{"kty":"EC","d":"§"}', draw(43)],
    ['accounts: ["§"]', `0x${draw(64, HEX)}`],
    ['SMTP_PASSWORD = "§"', Array.from({ length: 4 }, letters).join(" ")],
    ['const MNEMONIC = "§"', Array.from({ length: 12 }, letters).join(" ")],
    ["SECRET_KEY = '§'", `${draw(20, "abcxyz0189")}#(${draw(20)}@!`],
  ];
  for (const [syntax, value] of cases) {
    assert.deepEqual(found(syntax.replace("§", value)), [value], syntax);
  }
});

Deno.test("a private key is found however its lines are parted, and all of it is masked", () => {
  for (const type of ["", "RSA ", "EC ", "OPENSSH ", "ENCRYPTED "]) {
    const key = privateKey(type);
    const lines = key.split("\n");
    const forms = [
      key,
      key.replaceAll("\n", "\r\n"),
      JSON.stringify({ key }),
      lines.map((line, at) => `${at + 1}\t${line}`).join("\n"),
      lines.map((line) => `"${line}\\n" +`).join("\n"),
      lines.slice(0, 4).join("\n"),
      [
        lines[0],
        "Proc-Type: 4,ENCRYPTED",
        `DEK-Info: AES-128-CBC,${draw(32, HEX)}`,
        "",
        ...lines.slice(1),
      ].join("\n"),
    ];
    for (const form of forms) {
      assert.deepEqual(findSecrets(form).map(({ kind }) => kind), ["private key"], form);
      const masked = maskSecrets(form);
      assert.deepEqual(lines.slice(1, -1).filter((line) => masked.includes(line)), [], form);
      assert.equal(masked.split("\n").length, form.split("\n").length);
    }
  }
});

Deno.test("ordinary text passes", () => {
  const quiet = [
    "docs/task-management-and-scheduling.md",
    "sk-learn-pipeline-with-cross-validation-2024",
    "class AsiaPacificRegionConfig {}",
    "interface Session { token: string; password: string }",
    "token = self.next_token_from_stream2()",
    'api_key = os.environ["OPENAI_API_KEY"]',
    "const apiKey = process.env.STRIPE_SECRET_KEY_V2;",
    "API_KEY=${SERVICE_API_KEY_2024}",
    "token: ${{ secrets.GITHUB_TOKEN }}",
    'password = "changeme"',
    'password = "password123"',
    'password: "<your-password-1>"',
    "password: hashedPassword2,",
    "password=args.password1",
    'passwordLabel = "Enter-your-password-2"',
    "postgres://user:password@db.example.com/app",
    "postgres://app:${DB_PASSWORD}@db/app",
    `postgres://app:${password()}@localhost:5432/app`,
    `redis://:${password()}@127.0.0.1`,
    `jdbc:postgresql://localhost:5432/app?user=app&password=${password()}`,
    `Server=localhost;User Id=sa;Password=${password()}`,
    "docker run --name mysql -p3306:3306 mysql",
    `amqp://app:${password()}@[::1]/`,
    "https://example.org:8443?email=someone@example.org",
    `AKIA${"IOSFODNN7"}EXAMPLE`,
    `ghp_${"x".repeat(36)}`,
    `ghp_${"0123456789abcdefghijklmnopqrstuvwxyz"}`,
    "sk-your-api-key-goes-right-here",
    'api_key = "a1b2c3d4e5f6g7h8i9j0k1l2"',
    `"integrity": "sha512-${draw(86)}=="`,
    `checksum = "${draw(64, HEX)}"`,
    `"jsonwebtoken": "sha256-${draw(43)}="`,
    `github.com/acme/token v1.2.0 h1:${draw(43)}=`,
    `github.com/acme/go-secret v0.0.0-20240607010203-${draw(12, HEX)}`,
    "priv, ok := cert.PrivateKey.(ed25519.PrivateKey)",
    "{hexKey: hexECTestPKCS8Key, valid: true}",
    "PPPIOCSPASS = 0x40087447",
    "--- PASS: TestHelper.*",
    `commit ${draw(40, HEX)}`,
    `uses: acme/create-token@${draw(40, HEX)}`,
    `cache_key = "${draw(32, HEX)}"`,
    `token_id = "${draw(32, HEX)}"`,
    `publicKey: "${draw(44)}"`,
    `nextPageToken: "${draw(44)}"`,
    `key: "${draw(32, HEX)}"`,
    `pk_live_${draw(24)}`,
    `stripeKey = "pk_test_${draw(40)}"`,
    `{ apiKey: "AIza${draw(35)}", authDomain: "app.firebaseapp.com" }`,
    `token = "${jwt({ name: "John Doe" })}"`,
    `SUPABASE_KEY=${jwt({ iss: "supabase", role: "anon" })}`,
    'token = "550e8400-e29b-41d4-a716-446655440000"',
    `Authorization: Basic ${btoa("username:password")}`,
    `  password: ${btoa("my-secret-password")}`,
    `  FirebaseAuth: ${draw(40, HEX)}`,
    `"js-tokens": "${draw(40, HEX)}"`,
    `"src/auth/token.py": "${draw(64, HEX)}"`,
    `"AWS::ApiGateway::ApiKey": "${draw(16, HEX)}"`,
    `git checkout feature/api ${draw(40, HEX)}`,
    `SENTRY_RELEASE=${draw(40, HEX)}`,
    `GPG_KEY=${draw(40, HEX).toUpperCase()}`,
    `const token = "0x${draw(40, HEX)}"`,
    `<li key="${draw(25)}">`,
    `price = "price_${draw(24)}"; session = "cs_test_${draw(58)}"`,
    'DEEPSEEK_MODEL="DeepSeek-R1-0528-Qwen3-8B-GGUF"',
    "from ed25519 import Ed25519PrivateKey, Ed25519PublicKey\n",
    "NL80211_CMD_GET_KEY,\n\tNL80211_CMD_SET_KEY\n",
    "arn:aws:secretsmanager:us-west-2:1:secret:AppDatabase-Xk92Lq",
    "postgresql://airflow:airflow123@postgres/airflow",
    "mysql://wp:wordpress@mysql/wp",
    'url.password="",B2=url.href;headers.delete("host")',
    `client.credentials.retrieve("vcrd_${draw(24)}")`,
    'imagePullSecret: "k8s-registry"',
    "kubectl get secret db-credentials-7f9c8d6b5",
    "kubectl describe secret default-token-x7k2p9 -n web",
    "kubectl delete secrets api-gateway-5d4f8b7c9-x2k4p",
    `kubectl get secret pvc-${uuid()}`,
    `redis-cli get token:${uuid()}`,
    `gpg --list-secret-keys ${draw(40, HEX).toUpperCase()}`,
    `terraform import aws_iam_access_key.ci ${draw(20, HEX)}`,
    `key: Linux-node-${draw(64, HEX)}`,
    `aws ecs run-task --client-token ${draw(32, HEX)}`,
    "gcloud secrets versions access 3 --secret=stripe-webhook-8f3a92c1",
    "aws secretsmanager get-secret-value --secret prod/billing-Xk92Lq",
    `aws ec2 run-instances --client-token ${uuid()}`,
    `aws efs create-file-system --creation-token ${uuid()}`,
    `{"ClientRequestToken": "${uuid()}", "lockToken": "${uuid()}"}`,
    "/login?user=app&password=nogood",
    "https://app:notright@db.acme.io/",
    'secret: "test-secret-key-32-bytes-long!!!"',
    "'password' => 'required|string|min:8|confirmed',",
    `if (pem.startsWith("${privateKey().split("\n")[0]}")) return parseTraditionalOpenSslKey(pem);`,
    `-----BEGIN CERTIFICATE-----\n${draw(64)}\n-----END CERTIFICATE-----`,
  ];
  assert.deepEqual(quiet.filter((text) => findSecrets(text).length > 0), []);
});

Deno.test("ordinary commands and code load no rule", () => {
  const plain = [
    "cd /home/me/app2/src && python3 -m pytest tests/test_v2_api.py",
    `git show ${draw(40, HEX)}`,
    "def login(user, password):\n    check(password=password)\n    pass",
    "wrapper = io.TextIOWrapper(implementations.first)",
  ];
  assert.deepEqual(plain.filter((text) => mayHoldToken(text) || mayHoldPassword(text)), []);
});

Deno.test("a host that only starts like a loopback host is not one", () => {
  const value = password();
  assert.deepEqual(found(`postgres://app:${value}@localhost.example.org/app`), [value]);
});

Deno.test("masking hides every finding, keeps the rest, and leaves nothing to mask", async () => {
  const piece = fc.oneof(
    fc.string(),
    fc.constantFrom(githubToken(), privateKey(), `token = "${draw(31)}7"`),
  );
  await fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const text = pieces.join("\n");
      const masked = maskSecrets(text);
      for (const value of found(text)) assert.ok(!masked.includes(value));
      if (found(text).length === 0) assert.equal(masked, text);
      assert.equal(maskSecrets(masked), masked);
    }),
    { seed: 1, numRuns: 200 },
  );
});
