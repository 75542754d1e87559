// The code that looks at a whole project. It loads as one piece, and an edit tool's call skips it.
export { capture } from "./capture.ts";
export { noticesOfGaps } from "./gaps.ts";
export { captureGit } from "./git_state.ts";
