/** The ways in which Cursor hands a payload to a command in PowerShell, as [script, stdin]. */
export function cursorWrappers(command: string, payload: string) {
  return [
    [command, payload],
    [`@'\n${payload}\n'@ | & ${command}`, ""],
    [`'${payload}' | & { $input | ${command} }`, ""],
  ];
}
