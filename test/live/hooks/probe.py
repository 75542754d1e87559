"""Runs on every event. It notes the envelope, and answers in Claude Code's JSON, as cues say."""

import json
import sys
from pathlib import Path

folder = Path(sys.argv[1])
envelope = json.load(sys.stdin)
event = envelope["event"]
with open(folder / "heard.jsonl", "ab", buffering=0) as heard:
    heard.write(json.dumps(envelope).encode() + b"\n")

answer = {"systemMessage": f"message-from-{event}."}
specific = {
    "hookEventName": envelope["hook_event_name"],
    "additionalContext": f"context-from-{event}.",
}
for cue in json.loads((folder / "cues.json").read_text()):
    if cue["event"] == event and cue.get("when", "") in json.dumps(envelope["tool_input"]):
        answer.update(cue.get("top", {}))
        specific.update(cue.get("specific", {}))
print(json.dumps({**answer, "hookSpecificOutput": specific}))
