"""Keeps one `nxthooks serve` child and exchanges JSON lines with it.

`nxthooks install` writes this file.
"""

from __future__ import annotations

import atexit
import contextlib
import itertools
import json
import os
import queue
import subprocess
import sys
import threading
import time
from typing import Any

PROGRAM = "@PROGRAM@"
# How long a child may take to pick up a request before another is tried.
PICKUP_SECONDS = 5.0
# A child at work reports every second, unless one long step holds it up.
SILENCE_SECONDS = 30.0
# The harness itself may have been suspended, with the answer waiting in the pipe.
LAST_LOOK_SECONDS = 0.1
# How long the end of the process waits for session_end hooks. They go on without it after that.
FAREWELL_SECONDS = 2.0
# What the program exits with when the version that it starts is gone.
NOT_FOUND = 127

Fields = dict[str, Any]


class _Child:
    def __init__(self, program: str, harness: str) -> None:
        self._process = subprocess.Popen(
            [program, "serve", "--harness", harness],
            cwd=os.path.expanduser("~"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            # Keeps Ctrl+C from the child.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self.owner = os.getpid()
        self.retired = False
        self._hung = False
        self._ending: Fields | None = None
        self._ids = itertools.count(1)
        self._waiting: dict[int, queue.SimpleQueue[Fields]] = {}
        # A hung child stops reading, so a write may block for ever: it gets a thread of its own.
        self._outbox: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        for work in (self._read, self._write):
            threading.Thread(target=work, name="nxthooks", daemon=True).start()

    def send(self, request: Fields, pickup: float) -> Fields:
        """Gives the lines about one request, merged.

        Without `pickedUp` no hook has run, so it may be sent again.
        """
        number = next(self._ids)
        until = time.monotonic() + request["waitMs"] / 1000
        text = _to_json({"id": number, **request})
        inbox = self._waiting[number] = queue.SimpleQueue()
        self._outbox.put(f"{text}\n".encode())
        if self._ending:
            inbox.put(self._ending)
        attempt: Fields = {}
        try:
            while True:
                patience = SILENCE_SECONDS if attempt else pickup
                try:
                    line = inbox.get(timeout=max(0, min(patience, until - time.monotonic())))
                except queue.Empty:
                    line = inbox.get(timeout=LAST_LOOK_SECONDS)
                if line.keys() & {"answer", "error", "retired"}:
                    return {**attempt, **line}
                attempt.update(line, pickedUp=True)
        except queue.Empty:
            self.retired = self._hung = True
            return {**attempt, "error": "it stopped answering"}
        finally:
            del self._waiting[number]
            if self._hung and not self._waiting:
                self._kill()

    def close(self) -> None:
        self._outbox.put(None)
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(FAREWELL_SECONDS)

    def _kill(self) -> None:
        with contextlib.suppress(OSError):
            if sys.platform == "win32":
                subprocess.run(
                    ["taskkill", "/pid", str(self._process.pid), "/t", "/f"],
                    capture_output=True,
                    check=False,
                )
            self._process.kill()

    def _write(self) -> None:
        assert self._process.stdin
        with contextlib.suppress(OSError), self._process.stdin as pipe:
            for data in iter(self._outbox.get, None):
                pipe.write(data)
                pipe.flush()

    def _read(self) -> None:
        assert self._process.stdout
        with self._process.stdout as pipe:
            for text in pipe:
                # What is not a line of the protocol, or comes too late, is dropped.
                with contextlib.suppress(ValueError, KeyError, AttributeError):
                    line = json.loads(text)
                    if line.get("retired"):
                        self.retired = True
                    self._waiting[line["id"]].put(line)
        self.retired = True
        self._outbox.put(None)
        status = self._process.wait()
        self._ending = {"error": f"it ended with status {status}", "missing": status == NOT_FOUND}
        for inbox in list(self._waiting.values()):
            inbox.put(self._ending)


def _to_json(request: Fields) -> str:
    try:
        return json.dumps(request, default=str, skipkeys=True, allow_nan=False)
    except ValueError:
        # Python reads NaN from a model's arguments, and would write it as text that is not JSON.
        return json.dumps(
            json.loads(json.dumps(request, default=str, skipkeys=True), parse_constant=str)
        )


def working_directory() -> str:
    """The agent may have deleted it, and both harnesses let a call through when a plugin raises."""
    try:
        return os.getcwd()
    except OSError:
        return os.path.expanduser("~")


def _wait_ms() -> int:
    chosen = os.environ.get("NXTHOOKS_DISPATCH_TIMEOUT_MS", "").strip()
    return (int(chosen) if chosen.isdecimal() else 0) or 600_000


class Client:
    """Safe to use from many threads, and after a fork."""

    def __init__(self, harness: str) -> None:
        self._harness = harness
        self._program = os.path.expanduser(PROGRAM)
        self._lock = threading.Lock()
        self._child: _Child | None = None
        self._said_missing = False
        # Events on which a fail-closed hook has run. They stand in when no child lives to say what
        # applies.
        self._guarded: set[str] = set()
        atexit.register(self._close)

    def ask(self, event: str, payload: Fields) -> Fields:
        """Gives the answer, having shown its message to the user. Never raises."""
        answer = self._answer(event, {"event": event, "waitMs": _wait_ms(), "payload": payload})
        if "message" in answer:
            with contextlib.suppress(OSError, ValueError):
                # A headless Hermes points sys.stderr at nothing.
                print(
                    answer["message"],
                    file=sys.stderr if sys.stderr and sys.stderr.isatty() else sys.__stderr__,
                )
        return answer

    def _answer(self, event: str, request: Fields) -> Fields:
        attempt = self._try(request, PICKUP_SECONDS)
        if not attempt.keys() & {"answer", "pickedUp"}:
            attempt = self._try(request, SILENCE_SECONDS)
        if attempt.get("guarded"):
            self._guarded.add(event)
        heard = attempt.keys() & {"answer", "pickedUp"}
        missing = not heard and (attempt.get("missing") or not os.path.exists(self._program))
        said, self._said_missing = self._said_missing, missing
        if "answer" in attempt:
            return dict(attempt["answer"])
        if missing:
            message = (
                "[nxthooks] No hook is running: the runtime is missing. Run `nxthooks install`."
            )
            return {} if said else {"message": message}
        cause = attempt.get("error", "it was replaced")
        fault = f"[nxthooks] The dispatcher gave no verdict on {event}: {cause}."
        if attempt.get("guarded", event in self._guarded):
            return {"block": f"{fault} A fail-closed hook applies, so this is blocked."}
        return {"message": f"{fault} Its hooks were skipped."}

    def _try(self, request: Fields, pickup: float) -> Fields:
        try:
            with self._lock:
                if not self._child or self._child.retired or self._child.owner != os.getpid():
                    self._child = _Child(self._program, self._harness)
                child = self._child
            return child.send(request, pickup)
        except Exception as error:
            return {"error": repr(error)}

    def _close(self) -> None:
        if self._child and self._child.owner == os.getpid():
            self._child.close()
