/** A timer set for longer than this fires at once. */
export const MAX_TIMER_MS = 2 ** 31 - 1;

let lightTimersLeft = 32;

/**
 * Calls `action` later, and gives a way to cancel that. The first `setTimeout` loads Node's timers,
 * which costs a quarter of a start. An abort signal costs nothing but cannot be freed early, so a
 * long-lived process switches over.
 */
export function after(ms: number, action: () => void): () => void {
  const delay = Math.min(Math.max(0, Math.ceil(ms)), MAX_TIMER_MS);
  if (lightTimersLeft-- > 0) {
    const signal = AbortSignal.timeout(delay);
    signal.addEventListener("abort", action);
    return () => signal.removeEventListener("abort", action);
  }
  const timer = setTimeout(action, delay);
  return () => clearTimeout(timer);
}
