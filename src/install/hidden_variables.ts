/**
 * Variables that are meant for the user's own Node and Deno programs. Each can stop ours, or make
 * it write, listen or connect.
 */
export const HIDDEN = [
  "NODE_OPTIONS",
  "NODE_CHANNEL_FD",
  "DENO_V8_FLAGS",
  "DENO_LOG",
  "DENO_COVERAGE_DIR",
  "DENO_AUDIT_PERMISSIONS",
  "DENO_PERMISSION_BROKER_PATH",
  "DENO_UNSTABLE_CONTROL_SOCK",
  "DENO_CONNECTED",
  "OTEL_DENO",
];
