"""The clocks, and a row of results."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).absolute().parent


class Row(NamedTuple):
    """One case of a job. `target` is how many times better than the peer we must do."""

    job: str
    case: str
    ours: float
    peer: str
    theirs: float
    target: float
    unit: str = "s"


def seconds(work: Callable[[], object], repeats: int = 5, patience: float = 3) -> float:
    """The best of `repeats` runs, or of as many as start within `patience` seconds."""
    times: list[float] = []
    while len(times) < repeats and sum(times) < patience:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def in_turns(*jobs: Callable[[], object], turns: int = 7) -> list[float]:
    """The best seconds of each job. They take turns, so that a busy spell slows them alike."""
    times = [[seconds(job, 1) for job in jobs] for _ in range(turns)]
    return [min(each) for each in zip(*times, strict=True)]


def run_python(*arguments: object, python: str = sys.executable, **variables: str) -> str:
    """What a new process prints. Another interpreter does not see this checkout's package."""
    environment = os.environ | variables
    if python != sys.executable:
        environment.pop("PYTHONPATH", None)
    command = [python, *map(str, arguments)]
    done = subprocess.run(command, cwd=HERE, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr)
    return done.stdout


def in_new_process(
    work: str, setup: str = "", warm_up: str = "", repeats: int = 1, python: str = sys.executable
) -> tuple[float, float]:
    """The seconds that the statement `work` takes, and its process's peak megabytes (Linux)."""
    code = f"""
import numpy as np, pandas as pd, workbench as wb
from tables import *
from timing import seconds
{setup}
{warm_up}
def work(): {work}
time = seconds(work, {repeats})
print(time, int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) / 1024)
"""
    time, megabytes = map(float, run_python("-c", code, python=python).split()[-2:])
    return time, megabytes
