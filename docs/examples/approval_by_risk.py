"""Approves a call only when every part of it is known to be harmless."""

import json
import re
import sys
from pathlib import Path

# No variable, substitution, wildcard, redirection or assignment: the words are all there is.
PLAIN_TEXT = re.compile(r"[\w ./,:@+&|;-]+")
READERS = {"cat", "head", "ls", "pwd", "tail", "wc"}
SHORT_FLAG = re.compile(r"-[a-zA-Z0-9]+")
GIT_QUERIES = {"diff", "log", "status"}
GIT_FLAG = re.compile(r"--(cached|name-only|oneline|short|staged|stat)|-[s0-9]+")
SENSITIVE_NAME = re.compile(
    r"^\.|^id_|secret|credential|\.(env|key|p12|pem|tfstate|tfvars)$", re.IGNORECASE
)


def is_ordinary(path: Path, project: Path) -> bool:
    """Whether a path, with links resolved, lies in the project and looks like no credential."""
    try:
        parts = path.resolve().relative_to(project.resolve()).parts
    except ValueError:
        return False
    return not any(SENSITIVE_NAME.search(part) for part in parts)


def only_reads(command: dict, project: Path) -> bool:
    program, args, cwd = command["program"], command["args"], Path(command["cwd"])
    if "path" in command or not is_ordinary(cwd, project):
        return False
    if program == "git":
        return bool(args) and args[0] in GIT_QUERIES and all(map(GIT_FLAG.fullmatch, args[1:]))
    return program in READERS and all(
        SHORT_FLAG.fullmatch(arg) if arg.startswith("-") else is_ordinary(cwd / arg, project)
        for arg in args
    )


def is_harmless(call: dict) -> bool:
    project = Path(call["project"])
    if call["tool_name"] == "Read":
        paths = [Path(file["path"]) for file in call["files"]]
        return bool(paths) and all(is_ordinary(path, project) for path in paths)
    text = call["tool_input"].get("command", "") if call["tool_name"] == "Bash" else ""
    if not PLAIN_TEXT.fullmatch(text):
        return False
    return bool(call["commands"]) and all(only_reads(each, project) for each in call["commands"])


def answer(decision: str, reason: str) -> None:
    output = {"permissionDecision": decision, "permissionDecisionReason": reason}
    print(json.dumps({"hookSpecificOutput": output}))


if is_harmless(json.load(sys.stdin)):
    answer("allow", "It only reads ordinary files of the project.")
elif sys.argv[1:] == ["manual"]:
    answer("ask", "This call is not known to be harmless.")
