"""Refuse to delete everything.

The folder's name is the event, and the call is JSON on stdin.
Exit 0 has no objection, and a line that starts with "CTX:" is context. Exit 2 blocks, with stderr as the reason.
"""

import json
import re
import sys

call = json.load(sys.stdin)
if call["tool_name"] == "Bash" and re.search(
    r"rm -rf /(\s|$)", call["tool_input"].get("command", "")
):
    print("That would delete everything.", file=sys.stderr)
    sys.exit(2)
