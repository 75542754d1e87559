"""Runs the hooks of your nxthooks directory in Agentix. `nxthooks install` writes this file.

from nxthooks_agentix import hook_matchers

options = AgentixAgentOptions(hooks=hook_matchers())
"""

from __future__ import annotations

import asyncio
import concurrent.futures
import contextvars
import os
import threading
import uuid
from typing import Any

from agentix import HookMatcher, SyncHookJSONOutput

from .client import Client, Fields, working_directory

__all__ = ["hook_matchers"]

_EVENTS = {
    "UserPromptSubmit": "prompt_submit",
    "PreToolUse": "before_tool",
    "PostToolUse": "after_tool",
    "PostToolUseFailure": "after_tool_failure",
    "PreCompact": "before_compact",
    "SubagentStart": "subagent_start",
    "SubagentStop": "subagent_stop",
    "Stop": "stop",
}

_client = Client("agentix")
_started: set[str] = set()
# Stands for the session of an application that names none.
_UNNAMED = uuid.uuid4().hex
# A subagent's events name neither it nor its parent, but they come from the task that started it.
_session: contextvars.ContextVar[str] = contextvars.ContextVar("nxthooks_session", default=_UNNAMED)
_subagents: contextvars.ContextVar[tuple[Fields, ...]] = contextvars.ContextVar("nxthooks_subagents", default=())


async def _ask(event: str, payload: Fields) -> Fields:
    answer: concurrent.futures.Future[Fields] = concurrent.futures.Future()
    answer.set_running_or_notify_cancel()
    # Not the loop's executor: the process would wait for that at exit.
    threading.Thread(target=lambda: answer.set_result(_client.ask(event, payload)), daemon=True).start()
    return await asyncio.wrap_future(answer)


async def _relay(hook_input: Fields, _tool_use_id: str | None, _context: Any) -> SyncHookJSONOutput:
    event, session = _EVENTS[hook_input["hook_event_name"]], hook_input.get("session_id") or _UNNAMED
    if event == "subagent_start":
        who = {"session_id": _session.get(), "agent_id": uuid.uuid4().hex, "agent_type": hook_input.get("child_name")}
        _subagents.set((*_subagents.get(), who))
    subagents = _subagents.get()
    if event == "subagent_stop":
        _subagents.set(subagents[:-1])
    who = subagents[-1] if subagents else {"session_id": session}
    cwd = os.path.join(working_directory(), hook_input.get("cwd") or "")
    payload = {**hook_input, "cwd": cwd, "process_cwd": working_directory(), **who}
    if event == "prompt_submit" and not subagents:
        _session.set(session)
        if session not in _started:
            _started.add(session)
            await _ask("session_start", {"session_id": session, "cwd": cwd, "source": "startup"})

    answer = await _ask(event, payload)
    if "block" in answer:
        return SyncHookJSONOutput(decision="block", reason=answer["block"])
    specific = {"updatedInput": answer.get("args"), "permissionDecision": "allow" if "approve" in answer else None}
    return SyncHookJSONOutput(
        hookSpecificOutput={key: value for key, value in specific.items() if value is not None},
        updated_output=answer.get("output"),
        additional_context=answer.get("context"),
    )


def hook_matchers(others: dict[str, list[HookMatcher]] | None = None) -> dict[str, list[HookMatcher]]:
    """The value for `hooks=`. `others` are your own matchers: they run first, so guards see what they rewrite."""
    matchers = {native: list(own) for native, own in (others or {}).items()}
    for native in _EVENTS:
        # Agentix lets a call through when a callback runs out of time, so the client keeps the time instead.
        matchers.setdefault(native, []).append(HookMatcher(matcher=None, hooks=[_relay], timeout=0))
    return matchers
