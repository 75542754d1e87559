// The cheap questions that come first. Most calls get a no from all of them, and no rule is loaded.

const LONG_RUN = /[\w+/-]{16,}/g;

/** What names and paths made of words seldom have, and random text nearly always has. */
export const IRREGULAR = /\d|[a-z][A-Z]{2}|[A-Z]{2}[a-z]|[A-Z][a-z][A-Z]|[A-Z]{15}|[a-z]{15}/;

const PASSWORD_CUE = /pass|pwd|secret|identified by|mysql|curl|:\/\/[^\s/@]+@/i;

export const MASK_MARK = "nxthooks-masked:";

export function mayHoldToken(text: string): boolean {
  LONG_RUN.lastIndex = 0;
  for (let run; (run = LONG_RUN.exec(text));) if (IRREGULAR.test(run[0])) return true;
  return false;
}

export function mayHoldPassword(text: string): boolean {
  return PASSWORD_CUE.test(text);
}
