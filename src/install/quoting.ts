// Paths are the user's text. These keep them text in each shell.

/** One word for sh, bash, zsh and fish alike. */
export function shellWord(text: string): string {
  if (/^[\w./:@+-]+$/.test(text)) return text;
  // fish reads a backslash inside single quotes, and some harnesses replace $NAME before any shell sees it.
  return `'${text.replace(/['\\$]/g, (special) => `'\\${special}'`)}'`;
}

export function powershellWord(text: string): string {
  // PowerShell also ends a string at a curly quote.
  return `'${text.replace(/['\u2018-\u201b]/g, "$&$&")}'`;
}

/** For use between double quotes in a batch file. A Windows path holds no double quote. */
export function batchText(text: string): string {
  return backslashes(text).replaceAll("%", "%%");
}

export function backslashes(path: string): string {
  return path.replaceAll("/", "\\");
}
