import type { Context } from "../reading.ts";
import { unknown, type Value } from "../value.ts";

export function readWindowsScript(text: string, context: Context): Value {
  context.reading.unread.push({ why: "it is not bash", text, context });
  return unknown("");
}
