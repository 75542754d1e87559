/** One line of a report. With a gap, something that the user counts on is not in force. */
export interface Finding {
  readonly level: "ok" | "note" | "warn" | "gap";
  /** A harness's id, or "runtime", "hooks", "ledger", ... */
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
