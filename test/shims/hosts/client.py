"""Sends each batch of requests through the client at once, and prints the answers."""

import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor

sys.path[0] = os.environ["HOME"]
from plugin.client import Client

client = Client("hermes")


def ask(command):
    call = {
        "session_id": "s1",
        "cwd": os.getcwd(),
        "tool_name": "terminal",
        "args": {"command": command},
    }
    # Values that JSON lacks.
    return client.ask("before_tool", {**call, "odd": [float("nan"), object(), "\ud800"]})


for line in sys.stdin:
    batch = json.loads(line)
    os.environ["NXTHOOKS_DISPATCH_TIMEOUT_MS"] = str(batch.get("waitMs", ""))
    with ThreadPoolExecutor(len(batch["commands"])) as pool:
        print(json.dumps(list(pool.map(ask, batch["commands"]))), flush=True)
