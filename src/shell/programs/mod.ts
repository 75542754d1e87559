// The functions that rows name with `@`. One takes the place of the row's roles for operands.
import type { Handler } from "../invocation.ts";
import { ARCHIVES } from "./archives.ts";
import { CMDLETS } from "./cmdlets.ts";
import { COPY } from "./copy.ts";
import { FIND } from "./find.ts";
import { GIT } from "./git.ts";
import { INTERPRETERS } from "./interpreters.ts";
import { NETWORK } from "./network.ts";
import { OUTPUT } from "./output.ts";
import { STATE } from "./state.ts";
import { TEXT } from "./text.ts";
import { WRAPPERS } from "./wrappers.ts";

export const HANDLERS: Readonly<Record<string, Handler>> = {
  ...ARCHIVES,
  ...CMDLETS,
  ...COPY,
  ...FIND,
  ...GIT,
  ...INTERPRETERS,
  ...NETWORK,
  ...OUTPUT,
  ...STATE,
  ...TEXT,
  ...WRAPPERS,
};
