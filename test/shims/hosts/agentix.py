"""Stands in for Agentix. Each line is a hook's input and the application's `own` output; the reply is the result."""

from __future__ import annotations

import asyncio
import dataclasses
import json
import os
import sys
from types import SimpleNamespace


@dataclasses.dataclass
class Output:
    continue_: bool = True
    decision: str | None = None
    reason: str | None = None
    hookSpecificOutput: dict | None = None
    updated_output: str | None = None
    additional_context: str | None = None


async def run_hooks(config, event, hook_input, context, tool_use_id=None, matcher_key=None):
    """A chain ends at a block or at `continue_=False`, and a later value replaces an earlier one."""
    merged = Output()
    for matcher in config.get(event, []):
        given = vars(await matcher.hooks[0](hook_input, tool_use_id, context))
        merged = dataclasses.replace(
            merged, **{key: value for key, value in given.items() if value not in (None, {})}
        )
        if merged.decision == "block" or not merged.continue_:
            break
    return merged


async def applications_own(hook_input, *_):
    return Output(**hook_input.get("own", {}))


sys.path[0] = os.environ["HOME"]
sys.modules["agentix"] = SimpleNamespace(HookMatcher=SimpleNamespace, SyncHookJSONOutput=Output)
sys.modules["agentix.hooks"] = SimpleNamespace(run_hooks=run_hooks)
from plugin import hook_matchers


async def main():
    own = [SimpleNamespace(hooks=[applications_own])]
    matchers = hook_matchers({"PreToolUse": own, "PostToolUse": own})
    for line in sys.stdin:
        hook_input = {"session_id": "s1", "cwd": None, **json.loads(line)}
        print(
            json.dumps(
                vars(await run_hooks(matchers, hook_input["hook_event_name"], hook_input, None))
            ),
            flush=True,
        )


asyncio.run(main())
