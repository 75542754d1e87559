"""Stands in for Agentix. Each line is a hook's input; the reply is its output."""

import asyncio
import json
import os
import sys
from types import SimpleNamespace

sys.path[0] = os.environ["HOME"]
sys.modules["agentix"] = SimpleNamespace(HookMatcher=SimpleNamespace, SyncHookJSONOutput=dict)
from plugin import hook_matchers


async def main():
    matchers = hook_matchers({"PreToolUse": ["the application's own"]})
    assert matchers["PreToolUse"][0] == "the application's own"
    for line in sys.stdin:
        hook_input = {"session_id": "s1", "cwd": None, **json.loads(line)}
        [callback] = matchers[hook_input["hook_event_name"]][-1].hooks
        print(json.dumps(await callback(hook_input, None, None)), flush=True)


asyncio.run(main())
