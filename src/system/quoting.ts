/** Escapes text for use between double quotes in a batch file. A Windows path holds none. */
export function batchText(text: string): string {
  return backslashes(text).replaceAll("%", "%%");
}

export function backslashes(path: string): string {
  return path.replaceAll("/", "\\");
}
