// The cheap questions that come first. Most calls get a no from all of them, and no rule is loaded.

const SHORTEST_TOKEN = 16;
const IN_TOKEN = new Uint8Array(128);
for (const character of "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_+/~.-") {
  IN_TOKEN[character.charCodeAt(0)] = 1;
}

/** What names and paths made of words seldom have, and random text nearly always has. */
const IRREGULAR = /\d|[a-z][A-Z]{2}|[A-Z]{2}[a-z]|[A-Z][a-z][A-Z]|[A-Z]{15}|[a-z]{15}/;

/** For text in lower case: the first pattern that ignores case takes V8 longer than all the rest of a small call. */
const PASSWORD_CUE =
  /passw|passphrase|sshpass|(?:pass|pwd|secret(?:.?key)?)[\\"'\]]*\s*[:=>]|identified by|mysql| -u\W{0,2}[\w.@-]+:| --user|:\/\/[^\s/@]+@/;

/** Past this length, the question costs more than the search. */
const WORTH_ASKING_UP_TO = 100_000;

export const MASK_MARK = "nxthooks-masked:";

function inToken(text: string, at: number): boolean {
  const code = text.charCodeAt(at);
  return code < 128 && IN_TOKEN[code] === 1;
}

/** The next long run of a token's characters that is not plainly words. It leaps over most of an ordinary text. */
export function nextOddRun(text: string, from: number): { start: number; end: number } | undefined {
  for (let start = from; start + SHORTEST_TOKEN <= text.length;) {
    let at = start + SHORTEST_TOKEN - 1;
    while (at >= start && inToken(text, at)) at--;
    if (at < start) {
      at = start + SHORTEST_TOKEN;
      while (at < text.length && inToken(text, at)) at++;
      if (IRREGULAR.test(text.slice(start, at))) return { start, end: at };
    }
    start = at + 1;
  }
  return undefined;
}

export function mayHoldToken(text: string): boolean {
  return nextOddRun(text, 0) !== undefined;
}

export function mayHoldPassword(text: string): boolean {
  return text.length > WORTH_ASKING_UP_TO || PASSWORD_CUE.test(text.toLowerCase());
}
