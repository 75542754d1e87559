"""Runs the hooks of your nxthooks directory in Agentix. `nxthooks install` writes this file.

from nxthooks_agentix import hook_matchers

options = AgentixAgentOptions(hooks=hook_matchers())
"""

from __future__ import annotations

import asyncio
import concurrent.futures
import contextvars
import dataclasses
import os
import threading
import uuid
from collections.abc import Awaitable, Callable
from typing import Any

from agentix import HookMatcher, SyncHookJSONOutput
from agentix.hooks import run_hooks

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
_subagents: contextvars.ContextVar[tuple[Fields, ...]] = contextvars.ContextVar(
    "nxthooks_subagents", default=()
)
# By the id of a running Agent call: the subagents that made it.
_callers: dict[str | None, tuple[Fields, ...]] = {}


def _given(**fields: Any) -> Fields:
    return {key: value for key, value in fields.items() if value is not None}


async def _ask(event: str, payload: Fields) -> Fields:
    answer: concurrent.futures.Future[Fields] = concurrent.futures.Future()
    answer.set_running_or_notify_cancel()
    # Not the loop's executor: the process would wait for that at exit.
    threading.Thread(
        target=lambda: answer.set_result(_client.ask(event, payload)), daemon=True
    ).start()
    return await asyncio.wrap_future(answer)


async def _relay(hook_input: Fields, tool_use_id: str | None, _context: Any) -> SyncHookJSONOutput:
    event, session = (
        _EVENTS[hook_input["hook_event_name"]],
        hook_input.get("session_id") or _UNNAMED,
    )
    # A subagent that runs out of time has no stop event, so the end of its call ends it too.
    if hook_input.get("tool_name") == "Agent" and event == "before_tool":
        _callers[tool_use_id] = _subagents.get()
    elif hook_input.get("tool_name") == "Agent":
        _subagents.set(_callers.pop(tool_use_id, _subagents.get()))
    if event == "subagent_start":
        who = {
            "session_id": _session.get(),
            "agent_id": uuid.uuid4().hex,
            "agent_type": hook_input.get("child_name"),
        }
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
    permission = "allow" if "approve" in answer else None
    return SyncHookJSONOutput(
        hookSpecificOutput=_given(updatedInput=answer.get("args"), permissionDecision=permission),
        updated_output=answer.get("output"),
        additional_context=answer.get("context"),
    )


def _after(own: list[HookMatcher]) -> Callable[..., Awaitable[SyncHookJSONOutput]]:
    """Runs the application's matchers, then our hooks on what they leave.

    Side by side in one list, they could end the chain before our guards, and we could undo their
    denial or redaction.
    """

    async def callback(
        hook_input: Fields, tool_use_id: str | None, context: Any
    ) -> SyncHookJSONOutput:
        native, tool = hook_input["hook_event_name"], hook_input.get("tool_name")
        theirs = (
            await run_hooks({native: own}, native, hook_input, context, tool_use_id, tool)
            or SyncHookJSONOutput()
        )
        specific = theirs.hookSpecificOutput or {}
        if native == "PreToolUse" and (
            theirs.decision == "block" or specific.get("permissionDecision") == "deny"
        ):
            return theirs
        changes = _given(tool_input=specific.get("updatedInput"), tool_result=theirs.updated_output)
        ours = await _relay({**hook_input, **changes}, tool_use_id, context)
        if ours.decision == "block":
            return ours
        notes = "\n".join(filter(None, [theirs.additional_context, ours.additional_context]))
        return dataclasses.replace(
            theirs,
            hookSpecificOutput={**specific, **(ours.hookSpecificOutput or {})},
            **_given(updated_output=ours.updated_output, additional_context=notes or None),
        )

    return callback


def hook_matchers(
    others: dict[str, list[HookMatcher]] | None = None,
) -> dict[str, list[HookMatcher]]:
    """The value for `hooks=`.

    `others` are your own matchers: they run first, so guards see what they rewrite.
    """
    matchers = {native: list(own) for native, own in (others or {}).items()}
    for native in _EVENTS:
        callback = (
            _after(matchers.pop(native, [])) if native in ("PreToolUse", "PostToolUse") else _relay
        )
        # Agentix lets a call through when a callback runs out of time, so the client keeps the time
        # instead.
        matchers.setdefault(native, []).append(
            HookMatcher(matcher=None, hooks=[callback], timeout=0)
        )
    return matchers
