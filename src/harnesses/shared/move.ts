import { deletion, type Draft } from "../../core/tools.ts";

/** A move names both paths, as it does in a patch. */
export function move(from: unknown, to: unknown): Draft[] {
  return [deletion(from), {
    name: "Edit",
    input: { file_path: to, old_string: "", new_string: "" },
    action: "write",
  }];
}
