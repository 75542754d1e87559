/** One line of a report. With a gap, something that the user counts on is not in force. */
export interface Finding {
  readonly level: "ok" | "note" | "warn" | "gap";
  /** A harness's id, or "runtime", "hooks", "project", ... */
  readonly subject: string;
  readonly message: string;
  /** The way out. */
  readonly fix?: string;
  /** The harness waits for the user's approval, which `install --approve` gives. */
  readonly approvable?: boolean;
}

export const REINSTALL = "run `nxthooks install`";

export function isGap({ level }: Finding): boolean {
  return level === "gap";
}

/** The way out where a harness's files are made by Nix, an image or an administrator. */
export function declareByHand(harness: string, { approval = false } = {}): string {
  const flags = approval ? "--print --approve" : "--print";
  return `declare what \`nxthooks install ${flags} --harnesses ${harness}\` shows`;
}
