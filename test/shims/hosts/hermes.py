"""Stands in for Hermes. Each line is [hook, arguments]; the reply holds its result and the tool's arguments."""

import json
import os
import sys
from functools import partial
from types import SimpleNamespace

sys.path[0] = os.environ["HOME"]
import plugin

hooks = {}
plugin.register(SimpleNamespace(register_hook=hooks.__setitem__, register_middleware=hooks.__setitem__))

for line in sys.stdin:
    name, fields = json.loads(line)
    fields = {"session_id": "s1", **fields}
    if name == "tool_execution":
        # As for one call among several, which Hermes wraps twice.
        tool = partial(str, fields.pop("result"))
        result = hooks[name](next_call=partial(hooks[name], next_call=tool, **fields), **fields)
    else:
        result = hooks[name](**fields)
    print(json.dumps({"result": result, "args": fields.get("args")}), flush=True)
