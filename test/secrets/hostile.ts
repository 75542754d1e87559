// Texts of any size, each made to be slow for one part of the scanner.
import { FORMATS } from "../../src/secrets/detect/formats.ts";
import { B62, draw, githubToken, HEX } from "../builtins/secrets/fakes.ts";

const repeating = (unit: string, start = "") => (size: number) =>
  `${draw(20)} pass ${start}${unit.repeat(Math.ceil(size / unit.length))}`;
const keywords = FORMATS.flatMap(([, words]) => words.split(" "));
const header = ["-----BEGIN", "PRIVATE KEY-----"].join(" ");

export const hostileTexts: Record<string, (size: number) => string> = {
  "one letter": repeating("a"),
  "capitals": repeating("A"),
  "spaces": repeating(" ", "password"),
  "base64": repeating(draw(50_000, `${B62}+/`)),
  "hex": repeating(draw(50_000, HEX)),
  "one endless token": repeating(draw(1000), "ghp_"),
  "a prefix, joined": repeating("sk-"),
  "a prefix, spaced": repeating("sk- "),
  "unfinished JWTs": repeating("eyJaB3dE5gH7-"),
  "every keyword, joined": repeating(keywords.join("-")),
  "every keyword, spaced": repeating(keywords.join(" ")),
  "key headers": repeating(header),
  "keys with no footer": repeating(`${header} ${draw(64)} ab ab ab ab`),
  "a key, then blanks": repeating(`${header} ${draw(64)}${" ab".repeat(50)}${" ".repeat(16_000)}x`),
  "unfinished URLs": repeating("://a:b"),
  "one endless URL": repeating("a:", "://"),
  "names with no value": repeating("password="),
  "names in one word": repeating("pwd"),
  "command flags": repeating(" -pq7q7q7 -uq7:q7q7q7", "curl mysql "),
  "calls": repeating('login("a",'),
  "names and quotes": repeating('pwd"q7!q7!q7"'),
  "fillers": repeating(`value = ${draw(20)} `),
  "hashes with names": repeating(`checksum="${draw(32, HEX)}",`),
  "colour codes": repeating("\x1b[1ma7"),
  "entries with no end": repeating("TOKEN=a7"),
  "entries in a row": repeating("api_token: a1b2.c3d4 "),
  "text in base64": repeating(btoa("token=abcdef ".repeat(3))),
  "wrapped base64": repeating(`${btoa("some words, then more ".repeat(3).slice(0, 57))}\n`),
  "base64 in pieces": repeating(`${btoa("some words, then more ".repeat(3).slice(0, 57))}\n!\n`),
  "inserts with no end": repeating("insert into t (token) values ('a"),
  "one endless insert": repeating("('a7'),", "insert into t (token) values "),
  "cookies": repeating("Cookie: sid="),
  "colons": repeating(":5432:a:b"),
  "Kubernetes data": repeating("data: a: ", "kind: Secret\n"),
  "Kubernetes objects": repeating("apiVersion kind: Secret data:\n  a: b\n"),
  "numbered lines": repeating(`\n12\t${draw(20)}`),
  "key footers": repeating(`${draw(64)}\n${header.replace("BEGIN", "END")}\n`),
  "rows of a table": repeating(`1,${draw(20)}\n`, "\nid,token\n"),
  "headings": repeating("id  token  secret\nx\n"),
  "one wide row": repeating('a  "b  ', "\nid  token\n"),
  "zero bytes": repeating("a\0"),
  "starts of keys": repeating("MHcCAQEEI+"),
  "real tokens": repeating(`${githubToken()} `),
  "real assignments": repeating(`api_key="${draw(24)}",`),
};
