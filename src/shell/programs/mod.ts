// The functions that rows name with `@`. One takes the place of the row's roles for operands.
// Those that read-only commands seldom need are listed in ../rare.ts.
import type { Handler } from "../invocation.ts";
import { FIND } from "./find.ts";
import { GIT } from "./git.ts";
import { OUTPUT } from "./output.ts";
import { SPELLINGS } from "./spellings.ts";
import { STATE } from "./state.ts";
import { TEXT } from "./text.ts";

export const USUAL_HANDLERS: Readonly<Record<string, Handler>> = {
  ...FIND,
  ...GIT,
  ...OUTPUT,
  ...SPELLINGS,
  ...STATE,
  ...TEXT,
};
