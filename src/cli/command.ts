import type { Command } from "commander";
import type { Machine } from "../system/machine.ts";

export type { Command };

/**
 * Each command's file exports one. An action sets its exit code with `exitWith`, or throws a
 * message for the user.
 */
export type Register = (program: Command, machine: Machine) => void;

let exitCode = 0;

/** 2 is kept for a veto. */
export function exitWith(code: number): void {
  exitCode = code;
}

export function chosenExitCode(): number {
  return exitCode;
}

/** Help text for the end of a command's `--help`. */
export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join("\n")}`;
}
