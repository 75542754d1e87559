// secretlint knows some of the same formats from its own reading of the vendors' documents.
import assert from "node:assert/strict";
// deno-lint-ignore no-import-prefix
import { lintSource } from "npm:@secretlint/core@13.1.0";
// deno-lint-ignore no-import-prefix
import { creator } from "npm:@secretlint/secretlint-rule-preset-recommend@13.1.0";
import { findSecrets } from "../../src/secrets/detect/scanner.ts";
import { B62, draw, githubToken, HEX, password } from "../builtins/secrets/fakes.ts";

const digits = (length: number) => draw(length, "0123456789");

async function secretlintFinds(content: string) {
  const { messages } = await lintSource({
    source: { content, filePath: "sample.txt", ext: ".txt", contentType: "text" },
    options: { config: { rules: [{ id: "recommended", rule: creator }] }, noPhysicFilePath: true },
  });
  return messages.length > 0;
}

Deno.test("what secretlint takes for a credential, we do too", async () => {
  const samples = [
    githubToken(),
    `github_pat_${draw(22)}_${draw(59)}`,
    `npm_${draw(36)}`,
    `xoxb-${digits(12)}-${digits(13)}-${draw(24)}`,
    `https://hooks.slack.com/services/T${digits(8)}/B${digits(10)}/${draw(24)}`,
    `SG.${draw(22)}.${draw(43)}`,
    `shpat_${draw(32, HEX)}`,
    `lin_api_${draw(40)}`,
    `sk-proj-${draw(74)}T3BlbkFJ${draw(74)}`,
    `sk-ant-api03-${draw(93)}AA`,
    `aws_secret_access_key = "${draw(39, `${B62}/`)}7"`,
    `https://deploy:${draw(16)}@example.org/`,
    `postgres://app:${password()}@db.example.org/app`,
  ];
  for (const sample of samples) {
    assert.deepEqual(
      [await secretlintFinds(sample), findSecrets(sample).length],
      [true, 1],
      sample,
    );
  }
});
