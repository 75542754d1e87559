#!/usr/bin/env bash
# The folder's name is the event, and the call is JSON on stdin. With jq, read .commands (each
# program that a shell call would run), .files, .tool_name and .tool_input.
# Exit 0 has no objection, and a line that starts with "CTX:" is context.
# Exit 2 blocks, with stderr as the reason.
if grep -Eq '"program":"rm","args":\[([^]]*,)?"/"[],]'; then
  echo "That would delete everything." >&2
  exit 2
fi
