/** One file of a `*** Begin Patch` text. `before` and `after` hold the hunks, context included. */
export interface PatchedFile {
  readonly operation: "add" | "update" | "delete";
  readonly path: string;
  movedTo?: string;
  readonly before: string[];
  readonly after: string[];
}

// Harnesses trim a line before they read it as a header, so a guard must too.
const HEADER = /^\s*\*\*\*\s*(Add|Update|Delete|Move)\s+(File|to):(.*)$/s;
const BOUNDARY = /^\*\*\*\s*(?:Begin Patch|End Patch|End of File)/;

export function parsePatch(text: string): PatchedFile[] {
  const files: PatchedFile[] = [];
  let file: PatchedFile | undefined;
  // Harnesses differ on what ends a patch, so changed lines count even after that.
  let ended = false;
  for (const line of text.split(/\r?\n/)) {
    const [, verb, noun, rest = ""] = HEADER.exec(line) ?? [];
    const path = rest.trim();
    if (verb === "Move" && noun === "to") {
      if (file) file.movedTo = path;
    } else if (verb === "Move") {
      const [from = "", to] = path.split("->").map((side) => side.trim());
      file = { operation: "update", path: from, movedTo: to, before: [], after: [] };
      files.push(file);
    } else if (verb) {
      const operation = verb.toLowerCase() as PatchedFile["operation"];
      file = { operation, path, before: [], after: [] };
      files.push(file);
    } else if (BOUNDARY.test(line)) {
      ended ||= line.includes("End Patch");
    } else if (file && !line.startsWith("@@") && (!ended || /^[-+]/.test(line))) {
      addLine(file, line);
    }
  }
  return files;
}

function addLine(file: PatchedFile, line: string): void {
  const content = /^[-+ ]/.test(line) ? line.slice(1) : line;
  if (!line.startsWith("+")) file.before.push(content);
  if (!line.startsWith("-")) file.after.push(content);
}
