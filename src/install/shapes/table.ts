import * as z from "zod/mini";

/** An object in which these keys, where they appear, have these shapes. */
export function table(keys: Record<string, z.ZodMiniType>): z.ZodMiniType {
  return z.partial(z.looseObject(keys));
}
