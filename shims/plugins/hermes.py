"""The nxthooks plugin for Hermes: it relays events and carries out the answers.

`nxthooks install` writes this file.
"""

from __future__ import annotations

import contextvars
import hashlib
import os
import sys
from collections.abc import Callable
from typing import Any

from .client import Client, Fields, working_directory

_REVIEWER = {"agent_id": "background_review", "agent_type": "background_review"}

_client = Client("hermes")
_started: set[str] = set()
# By a subagent's session: who it is, and the context that waits for its first request.
_subagents: dict[str, Fields] = {}
_briefings: dict[str, str] = {}
# Sessions whose stop hooks have let this turn end already.
_released: set[str] = set()
_running_call: contextvars.ContextVar[str | None] = contextvars.ContextVar(
    "nxthooks_call", default=None
)


def _directory(task_id: str | None) -> str:
    """Where Hermes resolves a relative path. It follows the agent's `cd`."""
    try:
        return str(sys.modules["tools.file_tools"]._resolve_base_dir(task_id or "default"))
    except Exception:
        return working_directory()


def _asks_the_user() -> bool:
    """With approvals off, or in a scheduled job that may approve, Hermes would say yes in the
    user's place.
    """
    try:
        approval = sys.modules["tools.approval"]
        unattended = (
            os.environ.get("HERMES_CRON_SESSION")
            and approval._get_cron_approval_mode() == "approve"
        )
        return not (unattended or approval.is_approval_bypass_active())
    except Exception:
        return False


def _is_reviewing() -> bool:
    """Between turns, a copy of the agent reviews the conversation under the same session id."""
    try:
        return bool(sys.modules["tools.skill_provenance"].is_background_review())
    except Exception:
        return False


def _skill_folder(args: Fields) -> str | None:
    try:
        skills = sys.modules["tools.skill_manager_tool"]
        found = skills._find_skill(args["name"])
        return str(
            found["path"]
            if found
            else skills._resolve_skill_dir(args["name"], args.get("category"))
        )
    except Exception:
        return None


def _relay(event: str, fields: Fields, **more: Any) -> Fields:
    payload = {key: value for key, value in fields.items() if key != "conversation_history"}
    who = _REVIEWER if _is_reviewing() else _subagents.get(fields.get("session_id", ""), {})
    if fields.get("tool_name") == "skill_manage":
        payload["skill_folder"] = _skill_folder(fields.get("args", {}))
    return _client.ask(event, {**payload, "cwd": _directory(fields.get("task_id")), **who, **more})


def pre_llm_call(**fields: Any) -> Fields | None:
    session = fields.get("session_id", "")
    if _is_reviewing():
        return None
    if session in _subagents:
        return {"context": _briefings.pop(session, "")}
    answers = []
    # `on_session_start` misses resumed sessions, and its answer is ignored.
    if session not in _started:
        _started.add(session)
        source = "startup" if fields.get("is_first_turn") else "resume"
        answers.append(_relay("session_start", fields, source=source))
    _released.discard(session)
    answers.append(_relay("prompt_submit", fields))
    context = "\n\n".join(answer["context"] for answer in answers if "context" in answer)
    return {"context": context} if context else None


def pre_tool_call(**fields: Any) -> Fields | None:
    answer = _relay("before_tool", fields, has_ui=_asks_the_user())
    if "block" in answer:
        return {"action": "block", "message": answer["block"]}
    if "args" in answer:
        # The tool runs with this very dict, after every other plugin's middleware has had its say.
        fields["args"].clear()
        fields["args"].update(answer["args"])
    if "ask" in answer:
        # Without a key of its own, one "always" would answer every question about this tool.
        key = hashlib.sha256(answer["ask"].encode(errors="replace")).hexdigest()[:12]
        return {"action": "approve", "message": answer["ask"], "rule_key": f"nxthooks:{key}"}
    return {"action": "modify", "args": answer["args"]} if "args" in answer else None


def tool_execution(next_call: Callable[[], Any], original_args: Any = None, **fields: Any) -> Any:
    """Middleware, since the hook that can change a result skips the tools that the agent runs
    itself.
    """
    call = fields.get("tool_call_id")
    # A call among several in one reply passes through twice.
    if call and call == _running_call.get():
        return next_call()
    token = _running_call.set(call)
    try:
        result = next_call()
    finally:
        _running_call.reset(token)
    return _relay("after_tool", fields, result=result).get("output", result)


def pre_verify(**fields: Any) -> Fields | None:
    session = fields.get("session_id", "")
    if session in _subagents or _is_reviewing():
        return None
    answer = _relay("stop", fields)
    if "block" in answer:
        return {"action": "continue", "message": answer["block"]}
    _released.add(session)
    return None


def post_llm_call(**fields: Any) -> None:
    session = fields.get("session_id", "")
    if session not in _subagents and session not in _released and not _is_reviewing():
        _relay("stop", fields)


def subagent_start(**fields: Any) -> None:
    parent, child = fields.get("parent_session_id", ""), fields.get("child_session_id", "")
    root = _subagents.get(parent, {}).get("session_id", parent)
    _subagents[child] = {
        "session_id": root,
        "agent_id": child,
        "agent_type": fields.get("child_role"),
    }
    _briefings[child] = _relay("subagent_start", {**fields, "session_id": child}).get("context", "")


def subagent_stop(**fields: Any) -> None:
    child = fields.get("child_session_id", "")
    _relay("subagent_stop", {**fields, "session_id": child})
    _subagents.pop(child, None)
    _briefings.pop(child, None)


def pre_approval_request(**fields: Any) -> None:
    _relay("permission_request", {"session_id": fields.get("session_key", ""), **fields})


def on_session_finalize(**fields: Any) -> None:
    session = fields.get("session_id", "")
    if session in _started:
        _started.discard(session)
        _released.discard(session)
        _relay("session_end", fields)


def register(ctx: Any) -> None:
    for hook in (
        pre_llm_call,
        pre_tool_call,
        pre_verify,
        post_llm_call,
        subagent_start,
        subagent_stop,
        pre_approval_request,
        on_session_finalize,
    ):
        ctx.register_hook(hook.__name__, hook)
    ctx.register_middleware("tool_execution", tool_execution)
