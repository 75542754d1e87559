// Answers a call that self-guard's `paths` or `runs` have selected.
import type { FileChange, ToolUse } from "../../core/call.ts";
import { describeCommand } from "../../core/commands.ts";
import type { Command } from "../../core/facts.ts";
import { dirname, isInside } from "../../core/paths.ts";
import { matchingIndexes } from "../../core/runs.ts";
import type { Answer } from "../../core/verdict.ts";
import { realPath } from "../../system/files.ts";
import type { Host, Run } from "../builtin.ts";
import { effectOf } from "./commands.ts";

const CHANGES_HOOKS = "This changes the hooks that guard this agent, or their settings. " +
  "That is for the user to decide.";
const ANSWERS_FOR_USER = "`nxthooks allow` is the user's answer to a question, so an agent " +
  "cannot give it. Ask the user to run it in their own terminal.";
const TAKES_HOME = "This deletes the whole home folder.";
/** Agents edit these all the time, so only a change that speaks of hooks counts. */
const EDITOR_SETTINGS = /\/(\.vscode|User)\/settings\.json$/;
/** A word's unknown first folder, unless it is a temp folder, and then the rest. */
const UNKNOWN_START = /^(?![^/]*(?:TE?MP|te?mp))[^/]+\/(.+)/;

export const run: Run<unknown> = (call, host): Answer => {
  const uses = call.tool?.uses ?? [];
  const commands = uses.flatMap((use) => selectedCommands(use, host));
  const allow = commands.find((command) => effectOf(command) === "allow");
  if (allow) return { decision: "block", reason: ANSWERS_FOR_USER, matched: "nxthooks allow" };
  const change = commands.find((command) => effectOf(command) === "change");
  if (change) return { decision: "ask", reason: CHANGES_HOOKS, matched: describeCommand(change) };

  const changed = uses.flatMap((use) => [...changedFiles(use), ...possibleFiles(use, host)]);
  const home = changed.find((file) => takesHome(file, host));
  if (home) return { decision: "ask", reason: TAKES_HOME, matched: home.path };
  const file = changed.find((file) => !isSweeping(file, host) && host.matchesPaths(file));
  return file ? { decision: "ask", reason: CHANGES_HOOKS, matched: file.path } : {};
};

function selectedCommands({ facts }: ToolUse, { hook }: Host<unknown>): Command[] {
  const commands = facts?.commands ?? [];
  return hook.runs.flatMap((pattern) => matchingIndexes(pattern, commands))
    .map((at) => commands[at]!)
    .filter(({ elsewhere }) => !elsewhere);
}

/** The files that a use changes. Making an empty folder changes no hook. */
function changedFiles({ facts, files, input }: ToolUse): FileChange[] {
  const madeFolders = facts?.commands.filter(({ program }) => program === "mkdir")
    .flatMap(({ effects }) => effects.map(({ path }) => path)) ?? [];
  return files.filter(({ action, path, from }) => {
    if (action === "read") return false;
    if (EDITOR_SETTINGS.test(path)) {
      return from !== undefined || speaksOfHooks(input);
    }
    return action !== "write" || from !== undefined || !madeFolders.includes(path);
  });
}

/** What a wildcard with no match yet, or a word such as `$DIR/.claude/settings.json`, may mean. */
function possibleFiles({ facts }: ToolUse, { machine, project }: Host<unknown>): FileChange[] {
  const starts = [project, machine.home, dirname(machine.family("config"))];
  const effects = facts?.commands.filter(({ program }) => program !== "mkdir")
    .flatMap(({ effects }) => effects) ?? [];
  return effects.flatMap(({ action, target, path, word }) => {
    if (action === "read" || target === "path" || target === "temporary") return [];
    const rest = UNKNOWN_START.exec(word.replaceAll("\\", "/"))?.[1];
    const paths = path === "" && rest ? starts.map((start) => `${start}/${rest}`) : [`${path}x`];
    return paths.filter((it) => it !== "x").map((path): FileChange => ({ path, action: "edit" }));
  });
}

function speaksOfHooks({ command, content, old_string, new_string }: ToolUse["input"]): boolean {
  return /hook/i.test(JSON.stringify([command, content, old_string, new_string]));
}

function takesHome({ action, path, glob }: FileChange, { machine }: Host<unknown>): boolean {
  return action === "delete" && glob === undefined && isInside(machine.home, path);
}

/** A change to a whole project, as by a formatter or `git reset`, is not aimed at its hooks. */
function isSweeping({ path, glob }: FileChange, { project, machine }: Host<unknown>): boolean {
  if (glob !== undefined && isInside(machine.home, path)) return false;
  return isInside(project, realPath(path));
}
