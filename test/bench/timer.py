"""Runs commands in turn, round after round, and prints each one's times and peak memory.

It is Python because Deno cannot read a child's peak memory, and its streamed pipes would add to
every figure. A child's peak starts at its parent's, so payloads stay in files.
"""

import json
import os
import random
import shutil
import subprocess
import sys
import time


def wait_for_peak_mb(child):
    if sys.platform == "win32":
        child.wait()
        return 0
    _, child.returncode, usage = os.wait4(child.pid, 0)
    return usage.ru_maxrss / 1024 / (1024 if sys.platform == "darwin" else 1)


def run(step, round_number):
    if step.get("changes"):
        with open(step["changes"], "w") as file:
            file.write(f"round {round_number}\n")
    pipe = subprocess.PIPE
    started = time.perf_counter()
    child = subprocess.Popen(
        step["command"],
        cwd=step["cwd"],
        env=step["env"],
        stdin=pipe,
        stdout=pipe,
        stderr=subprocess.STDOUT,
    )
    try:
        with open(step["stdin"], "rb") as payload:
            child.stdin.write(payload.read(4096).replace(b"ROUND", b"%d" % round_number))
            shutil.copyfileobj(payload, child.stdin)
        child.stdin.close()
    except BrokenPipeError:
        pass
    output = child.stdout.read()
    mb = wait_for_peak_mb(child)
    ms = (time.perf_counter() - started) * 1000
    return {"ms": ms, "mb": mb, "output": output[:2000].decode(errors="replace")}


plan = json.load(sys.stdin)
results = [[] for _ in plan["subjects"]]
order = list(range(len(results)))
for number in range(-plan["warmUp"], plan["rounds"]):
    random.Random(number).shuffle(order)
    for at in order:
        steps = [run(step, number) for step in plan["subjects"][at]]
        if number >= 0:
            results[at].append(steps)
json.dump(results, sys.stdout)
