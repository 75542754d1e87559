// The only import of unbash, whose interface changes often.
export { forEachChild, parse } from "unbash";
export type * as Syntax from "unbash";
