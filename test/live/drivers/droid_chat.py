"""A chat over Droid's JSON-RPC mode.

Droid's own terminal interface needs an account, and this mode does not.
"""

import itertools
import json
import os
import subprocess
import sys
import threading

command = ["droid", "exec", "--input-format", "stream-jsonrpc", "--output-format", "stream-jsonrpc"]
droid = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
ids = itertools.count()
questions: list[str] = []


def send(**message: object) -> None:
    print(
        json.dumps({"jsonrpc": "2.0", "factoryApiVersion": "1.0.0", **message}),
        file=droid.stdin,
        flush=True,
    )


def request(method: str, **params: object) -> None:
    send(type="request", id=str(next(ids)), method=f"droid.{method}", params=params)


def show() -> None:
    for message in map(json.loads, droid.stdout):
        notification = message.get("params", {}).get("notification", {})
        if message.get("method") == "droid.request_permission":
            questions.append(message["id"])
            print("Allow it?")
        elif message["type"] == "response":
            print(message.get("error", "Ready"))
        elif notification.get("type") == "create_message":
            print(*(block.get("text", "") for block in notification["message"]["content"]))
        elif notification.get("type") == "error":
            print(notification["message"])


threading.Thread(target=show, daemon=True).start()
request(
    "initialize_session",
    machineId="live",
    cwd=os.getcwd(),
    modelId=sys.argv[1],
    autonomyLevel="off",
)
while (line := input()) != "/quit":
    if questions:
        send(type="response", id=questions.pop(), result={"selectedOption": "proceed_once"})
    elif line == "/compact":
        request("compact_session")
    elif line:
        request("add_user_message", text=line)
droid.stdin.close()
droid.wait()
