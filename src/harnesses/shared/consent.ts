// Some harnesses run a hook only once the user has approved it. We approve only when asked to, and
// only what is ours.
import type { Edit } from "../../system/settings/edit.ts";
import type { Settings } from "../../system/settings/mod.ts";
import type { EditContext } from "../../system/settings/shared_file.ts";

export interface ConsentRequest {
  readonly context: EditContext;
  /** The settings file or plugin that is about to be written or removed. */
  readonly path: string;
  /** For entries in a settings file: that file before and after the change. */
  readonly settings?: { readonly before: Settings; readonly after: Settings };
  /**
   * "keep" carries over what the user has already approved. "print" gives an edit that holds the
   * approval alone, for a user who declares the harness's settings elsewhere.
   */
  readonly intent: "keep" | "approve" | "withdraw" | "print";
}

/** Something that keeps the harness from running us. */
export interface Obstacle {
  readonly message: string;
  readonly fix: string;
  /** True where `install --approve` removes it. */
  readonly approvable?: boolean;
}

export interface ConsentPlan {
  /** Changes to the harness's record of approvals. */
  readonly edits: readonly Edit[];
  /** What will still keep the harness from running us after those. */
  readonly obstacles: readonly Obstacle[];
}

export type Consent = (request: ConsentRequest) => Promise<ConsentPlan>;
