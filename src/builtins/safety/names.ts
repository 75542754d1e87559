/** The rules of `safety`, and what each asks before. */
export const RULES = {
  "delete": "Deleting the project, its .git, anything outside it, or what undo cannot store",
  "git-discard": "Discarding uncommitted work, stashes, branches or the reflog",
  "git-remote": "Force, mirror and delete pushes",
  "credentials": "Showing, copying or sending a credential file, or overwriting one in the home",
  "database": "Dropping, truncating, flushing or resetting a database",
  "cloud": "Destroying infrastructure, volumes or hosted repositories",
  "remote-code": "Running a download unread",
} as const;

export type RuleName = keyof typeof RULES;

export const RULE_NAMES = Object.keys(RULES) as RuleName[];
