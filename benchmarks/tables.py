"""Seeded tables of several shapes."""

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


def in_groups_of_ten(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.assign(group=np.arange(len(frame)) // 10)
