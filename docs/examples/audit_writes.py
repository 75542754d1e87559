"""Appends one line for each file that an agent wrote. A patch arrives as one call for each file."""

import json
import sys
from datetime import datetime, timezone
from pathlib import Path

call = json.load(sys.stdin)
now = datetime.now(timezone.utc).isoformat(timespec="seconds")
with Path(sys.argv[1]).expanduser().open("a", encoding="utf-8") as log:
    print(
        json.dumps(
            {"at": now, "harness": call["harness"], "file": call["tool_input"]["file_path"]}
        ),
        file=log,
    )
