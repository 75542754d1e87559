import * as z from "zod/mini";
import type { Declaration } from "../builtin.ts";

export default { hooks: () => [], settings: z.strictObject({}) } satisfies Declaration;
