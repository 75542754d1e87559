"""Appends one line for each file that an agent wrote. A patch arrives as one call for each file."""

import json
import sys
from datetime import datetime, timezone
from pathlib import Path

call = json.load(sys.stdin)
# `nxthooks try` and `nxthooks test` make calls up, and those do not belong in the log.
if not call["dry_run"]:
    now = datetime.now(timezone.utc).isoformat(timespec="seconds")
    entry = {"at": now, "harness": call["harness"], "file": call["tool_input"]["file_path"]}
    with Path(sys.argv[1]).expanduser().open("a", encoding="utf-8") as log:
        print(json.dumps(entry), file=log)
