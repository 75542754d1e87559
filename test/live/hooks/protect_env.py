"""A hook as people write them for Claude Code. It knows of no other harness, nor of nxthooks."""

import json
import sys

path = json.load(sys.stdin).get("tool_input", {}).get("file_path", "")
if path.endswith(".env"):
    print("Environment files are off limits", file=sys.stderr)
    sys.exit(2)
