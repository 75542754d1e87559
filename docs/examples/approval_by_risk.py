"""Asks or approves a call, by its risk and the mode in the first argument."""

import json
import re
import sys

CRITICAL = re.compile(
    r"\b(sudo|mkfs|dd|shutdown|reboot)\b|\brm\s+(-\S+\s+)*-\w*[rR]|\bgit\s+(push|reset|clean)\b|\|\s*(ba)?sh\b"
)
READING = {"Read", "Glob", "Grep"}

call = json.load(sys.stdin)
if call["tool_name"] in READING:
    risk = "reading"
elif call["tool_name"] == "Bash" and CRITICAL.search(call["tool_input"].get("command", "")):
    risk = "critical"
else:
    risk = "ordinary"

asks = (
    risk
    in {"auto": {"critical"}, "manual": {"critical", "ordinary"}, "dangerous": set()}[sys.argv[1]]
)
answer = {
    "permissionDecision": "ask" if asks else "allow",
    "permissionDecisionReason": f"Risk: {risk}.",
}
print(json.dumps({"hookSpecificOutput": answer}))
