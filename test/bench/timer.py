"""Runs commands in turn, round after round, and prints each one's times and peak memory.

It is Python because Deno cannot read a child's peak memory, and its streamed pipes would add to every figure.
A child's peak starts at its parent's, so payloads stay in files.
"""

import json
import os
import random
import shutil
import subprocess
import sys
import time


def run(subject, round_number):
    if subject.get("changes"):
        with open(subject["changes"], "w") as file:
            file.write(f"round {round_number}\n")
    pipe = subprocess.PIPE
    started = time.perf_counter()
    child = subprocess.Popen(
        subject["command"],
        cwd=subject["cwd"],
        env=subject["env"],
        stdin=pipe,
        stdout=pipe,
        stderr=subprocess.STDOUT,
    )
    try:
        with open(subject["stdin"], "rb") as payload:
            child.stdin.write(payload.read(4096).replace(b"ROUND", b"%d" % round_number))
            shutil.copyfileobj(payload, child.stdin)
        child.stdin.close()
    except BrokenPipeError:
        pass
    output = child.stdout.read()
    _, status, usage = os.wait4(child.pid, 0)
    elapsed = time.perf_counter() - started
    child.returncode = status
    kilobytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
    return {
        "ms": elapsed * 1000,
        "mb": kilobytes / 1024,
        "output": output[:2000].decode(errors="replace"),
    }


plan = json.load(sys.stdin)
results = [[] for _ in plan["subjects"]]
order = list(range(len(results)))
for number in range(-plan["warmUp"], plan["rounds"]):
    random.Random(number).shuffle(order)
    for at in order:
        result = run(plan["subjects"][at], number)
        if number >= 0:
            results[at].append(result)
json.dump(results, sys.stdout)
