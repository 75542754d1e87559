const LOOPBACK =
  /^(?:(?:[\w.-]+\.)?localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\]|host\.docker\.internal)$/i;

export function isLoopback(host: string): boolean {
  return LOOPBACK.test(host);
}
