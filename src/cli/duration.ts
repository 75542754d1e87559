const UNIT_MS: Readonly<Record<string, number>> = {
  s: 1000,
  m: 60_000,
  h: 3_600_000,
  d: 86_400_000,
};

/** "30m", "2h", "1h30m", "7d", in milliseconds. */
export function parseDuration(text: string): number {
  if (!/^(\d{1,6}[smhd])+$/.test(text) || !/[1-9]/.test(text)) {
    throw new Error(`"${text}" is not a duration. Write it like 90s, 30m, 2h or 7d`);
  }
  return [...text.matchAll(/(\d+)(\w)/g)].reduce(
    (sum, [, count, unit]) => sum + Number(count) * UNIT_MS[unit!]!,
    0,
  );
}
