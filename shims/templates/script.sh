#!/usr/bin/env bash
# The folder's name is the event. The call is JSON on stdin: with jq, read .tool_name, .tool_input and .files.
# Exit 0 has no objection, and a line that starts with "CTX:" is context. Exit 2 blocks, with stderr as the reason.
if grep -Eq '"command":"[^"]*rm -rf /[ "]'; then
  echo "That would delete everything." >&2
  exit 2
fi
