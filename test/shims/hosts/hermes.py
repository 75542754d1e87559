"""Stands in for Hermes. Each line is [hook, arguments]; the reply holds its result and the tool's arguments."""

import json
import os
import sys
from functools import partial
from types import SimpleNamespace

sys.path[0] = os.environ["HOME"]
import plugin

# What the plugin asks of Hermes' own modules.
reviewing = False
sys.modules["tools.skill_provenance"] = SimpleNamespace(is_background_review=lambda: reviewing)
sys.modules["tools.skill_manager_tool"] = SimpleNamespace(
    _find_skill=lambda name: {"path": f"/skills/{name}"}
)
sys.modules["tools.approval"] = SimpleNamespace(
    is_approval_bypass_active=lambda: False, _get_cron_approval_mode=lambda: "approve"
)

hooks = {}
plugin.register(
    SimpleNamespace(register_hook=hooks.__setitem__, register_middleware=hooks.__setitem__)
)

for line in sys.stdin:
    name, fields = json.loads(line)
    fields = {"session_id": "s1", **fields}
    reviewing = fields.pop("reviewing", False)
    os.environ["HERMES_CRON_SESSION"] = fields.pop("cron", "")
    if name == "tool_execution":
        # As for one call among several, which Hermes wraps twice.
        tool = partial(str, fields.pop("result"))
        result = hooks[name](next_call=partial(hooks[name], next_call=tool, **fields), **fields)
    else:
        result = hooks[name](**fields)
    print(json.dumps({"result": result, "args": fields.get("args")}), flush=True)
