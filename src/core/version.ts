export const VERSION = "0.4.0";

/** What a host may rely on. Additions raise the minor number, breaks the major. */
export const CONTRACT = "1.2";
