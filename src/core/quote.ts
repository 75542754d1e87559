// Makes text one word for a shell.

/**
 * One word for sh, bash, zsh and fish alike. The commands that we wire into harnesses hold it, so a
 * change here makes every user of Codex trust our hooks again.
 */
export function quoteForShell(text: string): string {
  if (/^[\w./:@+-]+$/.test(text)) return text;
  // fish reads a backslash inside single quotes, and some harnesses replace $NAME themselves.
  return `'${text.replace(/['\\$]/g, (special) => `'\\${special}'`)}'`;
}

export function quoteForPowerShell(text: string): string {
  // PowerShell also ends a string at a curly quote.
  return `'${text.replace(/['\u2018-\u201b]/g, "$&$&")}'`;
}
