// The one table of programs. row.ts explains its notation.
import type { Language } from "../reading.ts";
import { ARCHIVES } from "./archives.ts";
import { CLOUD } from "./cloud.ts";
import { CONTAINERS } from "./containers.ts";
import { DATABASES } from "./databases.ts";
import { FILES } from "./files.ts";
import { GIT } from "./git.ts";
import { INTERPRETERS } from "./interpreters.ts";
import { NETWORK } from "./network.ts";
import { PACKAGES } from "./packages.ts";
import { findRow, parseRow, type Row, type Rows } from "./row.ts";
import { SYSTEM } from "./system.ts";
import { TEXT } from "./text.ts";
import { CMD, POWERSHELL, WINDOWS_PROGRAMS } from "./windows.ts";
import { WRAPPERS } from "./wrappers.ts";

/** The most used come first. A name stands in only one. */
export const FAMILIES: readonly Rows[] = [
  SYSTEM,
  TEXT,
  FILES,
  GIT,
  WRAPPERS,
  INTERPRETERS,
  PACKAGES,
  NETWORK,
  ARCHIVES,
  CONTAINERS,
  CLOUD,
  DATABASES,
  WINDOWS_PROGRAMS,
];

/** What the Windows shells have built in. They look here first. */
export const BUILT_IN: Readonly<Partial<Record<Language, { rows: Rows; parent: string }>>> = {
  powershell: {
    rows: POWERSHELL,
    parent:
      `long-flags abbreviates ignores-case -WhatIf|-wi:dry -Confirm|-cf -Verbose -ErrorAction|-ea=
      -Force|--force|-f -Encoding= -Exclude= -PassThru`,
  },
  cmd: { rows: CMD, parent: "long-flags ignores-case slash-flags" },
};

/** The row of a program that the table lacks. */
export const UNLISTED: Row = parseRow("", "");

/** As in `python3.12` and `pip3`. */
const VERSION = /(?<=^[a-z]{3,12})[\d.]{1,8}$/;

const MAX_REMEMBERED = 1000;
const remembered = new Map<string, Row>();

export function rowOf(program: string, language: Language = "bash"): Row {
  const key = `${language} ${program}`;
  const row = remembered.get(key) ?? builtIn(program, language) ?? listed(program) ??
    listed(program.replace(VERSION, "")) ?? UNLISTED;
  if (remembered.size < MAX_REMEMBERED) remembered.set(key, row);
  return row;
}

/** A program's name, without its folder or its ending. */
export function programName(text: string): string {
  const name = text.slice(Math.max(text.lastIndexOf("/"), text.lastIndexOf("\\")) + 1);
  const bare = name.replace(/\.(exe|cmd|bat|com)$/i, "");
  // macOS and Windows find `Git` and `RM` too.
  return rowOf(bare.toLowerCase()) !== UNLISTED ? bare.toLowerCase() : bare;
}

/** Whether a program's very job is to run what the project's files say. */
export function isProjectRunner(program: string): boolean {
  return rowOf(program).traits.has("runs-project");
}

function builtIn(program: string, language: Language): Row | undefined {
  const own = BUILT_IN[language];
  return own && findRow(own.rows, program, parseRow("", own.parent));
}

function listed(program: string): Row | undefined {
  for (const family of FAMILIES) {
    const row = findRow(family, program);
    if (row) return row;
  }
  return undefined;
}
