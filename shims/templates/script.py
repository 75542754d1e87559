"""Refuse to delete everything.

The folder's name is the event, and the call is JSON on stdin.
Exit 0 has no objection, and a line that starts with "CTX:" is context.
Exit 2 blocks, with stderr as the reason.
"""

import json
import sys

call = json.load(sys.stdin)
# "commands" has each program that a shell call would run, and "files" what any call touches.
if any(command["program"] == "rm" and "/" in command["args"] for command in call["commands"]):
    print("That would delete everything.", file=sys.stderr)
    sys.exit(2)
