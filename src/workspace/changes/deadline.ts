import { openPrivate } from "../../system/files.ts";

/** The project cannot be stored within the time or the size allowed. The message says which. */
export class SnapshotLimitError extends Error {
  override name = "SnapshotLimitError";
}

/** By name, since each chunk of the bundle has its own copy of the class. */
export const isLimitError = (error: unknown): error is SnapshotLimitError =>
  (error as Error)?.name === "SnapshotLimitError";

export class Deadline {
  private readonly end: number;

  constructor(private readonly ms: number) {
    this.end = performance.now() + ms;
  }

  /** For work that no tool call waits for. */
  static distant(): Deadline {
    return new Deadline(15 * 60_000);
  }

  get left(): number {
    return Math.max(0, Math.ceil(this.end - performance.now()));
  }

  missed(): SnapshotLimitError {
    return new SnapshotLimitError(`storing the project takes over ${Math.round(this.ms)} ms`);
  }

  check(): void {
    if (this.left === 0) throw this.missed();
  }

  /** Runs `action` under an exclusive lock, which the system releases if we are killed. */
  async withLock<T>(path: string, action: () => Promise<T>): Promise<T> {
    const file = openPrivate(path, { write: true });
    const locked = file.lock(true);
    const expired = new Promise<"late">((resolve) => {
      AbortSignal.timeout(this.left).onabort = () => resolve("late");
    });
    if (await Promise.race([locked, expired]) === "late") {
      locked.finally(() => file.close()).catch(() => {});
      throw this.missed();
    }
    try {
      return await action();
    } finally {
      file.close();
    }
  }
}
