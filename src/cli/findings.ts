// How the lifecycle commands print what they did and found.
import { type Finding, isGap } from "../install/finding.ts";
import type { Step } from "../install/steps.ts";
import type { Machine } from "../system/machine.ts";
import { color, printable } from "./terminal.ts";

const TAGS: Readonly<Record<Finding["level"], string>> = {
  ok: color.green("[ok  ]"),
  note: color.dim("[note]"),
  warn: color.yellow("[warn]"),
  gap: color.red("[GAP ]"),
};

function tidy(text: string, { home }: Machine): string {
  return printable(text.replaceAll(` ${home}/`, " ~/")).replace(/\s*\n\s*/g, " ");
}

export function findingLines(findings: readonly Finding[], machine: Machine): string[] {
  const width = Math.max(...findings.map(({ subject }) => subject.length));
  return findings.flatMap(({ level, subject, message, fix }) => [
    `  ${TAGS[level]} ${subject.padEnd(width)} ${tidy(` ${message}`, machine)}`,
    ...fix ? [`${" ".repeat(width + 11)}${color.dim(tidy(`-> ${fix}`, machine))}`] : [],
  ]);
}

export function resultLine(findings: readonly Finding[]): string {
  const gaps = findings.filter(isGap).length;
  if (gaps > 0) return color.red(`result: GAPS FOUND (${gaps})`);
  const warns = findings.some(({ level }) => level === "warn");
  return `result: no gaps.${warns ? color.yellow(" Read the warnings above.") : ""}`;
}

export function stepLines(steps: readonly Step[], machine: Machine): string[] {
  const lines = steps.map(({ action, path }) => tidy(`would ${action} ${path}`, machine));
  return lines.length > 0 ? lines : ["Nothing to change."];
}
