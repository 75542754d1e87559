// V8 reserves a large range of addresses as it starts, and aborts where `ulimit -v` forbids that.
export const MIN_ADDRESS_SPACE_KB = 33 * 1024 * 1024;

/** `limit` is a number of KB, or the shell variable that holds one. */
export function lowLimitCause(limit: number | string): string {
  return `ulimit -v is ${limit} KB, and the runtime reserves 33 GB of addresses. ` +
    `Raise it to ${MIN_ADDRESS_SPACE_KB}, or lift it.`;
}
