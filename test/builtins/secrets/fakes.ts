// Fake credentials, drawn at test time from a seeded generator, so that none is committed.
import type { Format } from "../../../src/secrets/detect/formats.ts";
import { expandAlphabets } from "../../../src/secrets/detect/vendors.ts";

export const B62 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
export const HEX = "0123456789abcdef";
export const UPPER = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";

let state = 20240607;

export function below(limit: number) {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return Math.floor(state / 2 ** 32 * limit);
}

export function draw(length: number, alphabet = B62) {
  return Array.from({ length }, () => alphabet[below(alphabet.length)]).join("");
}

export const githubToken = () => `ghp_${draw(36)}`;
export const awsKeyId = () => `AKIA${draw(16, UPPER)}`;
export const password = () => `${draw(5)}7!${draw(5)}`;

export function jwt(claims: object) {
  const part = (value: object) => btoa(JSON.stringify(value)).replaceAll("=", "");
  return `${part({ alg: "HS256", typ: "JWT" })}.${part({ sub: "someone", ...claims })}.${draw(43)}`;
}

export function privateKey(type = "RSA ", lines = 6) {
  const label = `${type}PRIVATE KEY-----`;
  return [
    `-----BEGIN ${label}`,
    ...Array.from({ length: lines }, () => draw(64)),
    `${draw(10)}==`,
    `-----END ${label}`,
  ]
    .join("\n");
}

const ATOM =
  /(\(\?[=!][^)]*\))|(?:\(\?:((?:[^()]|\([^()]*\))*)\)|(\[[^\]]+\])|(.))(?:\{(\d+)(,\d*)?\}|(\?))?/g;
const ASCII = Array.from({ length: 94 }, (_, at) => String.fromCharCode(33 + at));

/** Random text that matches a pattern, in the small part of the syntax that formats use. */
function matching(pattern: string): string {
  return pattern.replace(ATOM, (_, lookahead, group, set, literal, least, range, optional) => {
    if (lookahead) return "";
    const choices: string[] = group?.split("|") ??
      (set ? ASCII.filter((each) => new RegExp(set).test(each)) : []);
    const one = () => literal ?? (group ? matching : String)(choices[below(choices.length)]!);
    const most = range ? Number(range.slice(1)) || Number(least) + 20 : Number(least);
    const count = optional ? below(2) : least ? Number(least) + below(most - Number(least) + 1) : 1;
    return Array.from({ length: count }, one).join("");
  });
}

export function sampleOf([, , after, before = ""]: Format, keyword: string) {
  return matching(expandAlphabets(before)) + keyword + matching(expandAlphabets(after));
}
