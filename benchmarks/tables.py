"""Seeded tables of several shapes, and a clock."""

import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

SHAPES = ("random", "ties", "uneven", "correlated")


def table(
    n: int, p: int = 10, shape: str = "random", seed: int = 0
) -> tuple[pd.DataFrame, np.ndarray]:
    """A table of positive values, all to be maximised, and its weights."""
    random = np.random.default_rng(seed)
    values = random.random((n, p))
    if shape == "ties":
        values = np.floor(values * 5)
    elif shape == "correlated":
        values = 0.35 * values + 0.65 * random.random((n, 1))
    elif shape == "chain":
        values = np.sort(values, axis=0)[random.permutation(n)]
    weights = random.uniform(0.2, 3, p) if shape == "uneven" else np.ones(p)
    return pd.DataFrame(values + 1).add_prefix("c"), weights / weights.sum()


def options(frame: pd.DataFrame, weights: np.ndarray) -> dict:
    return {"maximize": list(frame), "weights": dict(zip(frame, weights, strict=True))}


def seconds(work: Callable[[], object], repeats: int = 5, patience: float = 3) -> float:
    """The best of `repeats` runs, or of as many as start within `patience` seconds."""
    times: list[float] = []
    while len(times) < repeats and sum(times) < patience:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def in_new_process(work: str, setup: str = "pass", warm: bool = False) -> tuple[float, float]:
    """The seconds that `work` takes, and the peak megabytes of its process (Linux)."""
    code = f"""
import numpy as np, workbench as wb
from tables import options, seconds, table
{setup}
def work():
    {work}
{"work()" * warm}
time = seconds(work, {3 if warm else 1})
print(time, int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) / 1024)
"""
    output = subprocess.check_output(
        [sys.executable, "-c", code], cwd=Path(__file__).parent, text=True
    )
    time, megabytes = map(float, output.split()[-2:])
    return time, megabytes
