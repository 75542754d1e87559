import type { Run } from "../builtin.ts";

export const run: Run<unknown> = () => ({});
