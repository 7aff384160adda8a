"""Timing whole processes and calls."""

import json
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

ENOUGH_SECONDS, MOST_REPEATS = 2.0, 7
MEASURE = """
import json, os, subprocess, sys, time
start = time.perf_counter()
process = subprocess.Popen(sys.argv[1:], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
output = process.stdout.read()
_, status, usage = os.wait4(process.pid, 0)
print(json.dumps([time.perf_counter() - start, usage.ru_maxrss / 1024, output]))
sys.exit(bool(status))
"""
"""A process inherits its parent's peak memory, so it is started from a small one."""


class Timing(NamedTuple):
    seconds: float
    megabytes: float | None
    output: object


def best(once: Callable[[], Timing]) -> Timing:
    """The quickest of several runs; a slow one is not repeated."""
    timings = [once()]
    while sum(timing.seconds for timing in timings) < ENOUGH_SECONDS and len(timings) < MOST_REPEATS:
        timings.append(once())
    return min(timings, key=lambda timing: timing.seconds)


def process(program: str, *arguments: object, stdin: Path | None = None) -> Timing:
    """Run a program of this environment."""
    command = [sys.executable, "-S", "-c", MEASURE, str(Path(sys.executable).with_name(program)), *map(str, arguments)]

    def once() -> Timing:
        with Path(stdin or "/dev/null").open("rb") as source:
            return Timing(*json.loads(subprocess.check_output(command, stdin=source)))

    return best(once)


def call(function: Callable[[], object], times: int = 1) -> Timing:
    def once() -> Timing:
        start = time.perf_counter()
        for _ in range(times):
            output = function()
        return Timing((time.perf_counter() - start) / times, None, output)

    return best(once)
