"""How long ranking many times over will take.

The estimates are rough, but the same on every computer.
"""

from collections.abc import Collection, Iterable

import numpy as np

from workbench.analyses.robustness.weight_draws import BLOCK
from workbench.core.comparison import Comparison
from workbench.core.registry import find_method
from workbench.messages.errors import StudyError
from workbench.pipeline.long_work import MOST_SECONDS, say_if_long
from workbench.pipeline.long_work import duration as duration

PIECE_SECONDS = 0.25
PIECE_CELLS = 2**18


def method_seconds(
    result: Comparison, keys: Iterable[str], other_weights: bool = True
) -> dict[str, float]:
    """One run of each method, on two cores."""
    problem, seconds = result.problem, {}
    varied = problem.with_weights(np.linspace(1, 2, problem.p)) if other_weights else problem
    for key in keys:
        rate = find_method(key).seconds_per_billion_pairs(
            varied, result.study.methods.params.get(key, {})
        )
        size = problem.coded.size if rate else 0
        seconds[key] = (
            2e-5 + problem.n * (5e-8 + 2e-9 * problem.p) + rate * size * (size / 2 + 300) / 1e9
        )
    return seconds


def ranking_seconds(result: Comparison, keys: Collection[str], other_weights: bool = True) -> float:
    """One run of these methods, and of their consensus."""
    n = result.problem.n
    combining = {"copeland": 1e-9 * n**2, "kemeny": 6e-9 * n**3}.get(
        result.study.consensus.rule, 0.0
    )
    return sum(method_seconds(result, keys, other_weights).values()) + combining * (len(keys) > 1)


def rebuilding_seconds(result: Comparison) -> float:
    """Preparing changed values for the methods."""
    return 2e-3 + 1e-7 * result.problem.values.size


def refusal(result: Comparison, seconds: float) -> str:
    """Why work of this length is not started, or nothing if it is."""
    if seconds <= MOST_SECONDS or result.study.methods.allow_large:
        return ""
    ran = [key for key, each in result.rankings.items() if each.kind == "method"]
    costs = method_seconds(result, [key for key in ran if find_method(key).uses_weights])
    quickest = min(costs, key=costs.__getitem__, default="")
    quicker = quickest and 10 * costs[quickest] < sum(costs.values())
    return (
        f"On {result.problem.n:,} objects this would take {duration(seconds)}, and the limit is "
        f"{MOST_SECONDS // 60} minutes. "
        + (f"Examine a quick method (--ranking {quickest}), ask" if quicker else "Ask")
        + " for fewer draws or objects, or allow it with --allow-large (allow_large=True in"
        " compare)."
    )


def announce(result: Comparison, label: str, seconds: float) -> None:
    """Refuse very long work, and say beforehand how long other long work will take."""
    if reason := refusal(result, seconds):
        raise StudyError(reason)
    say_if_long(label, seconds)


def piece_size(objects: int, seconds_each: float) -> int:
    """How many rankings make a short piece of work. It divides a block of draws."""
    fitting = min(BLOCK, PIECE_CELLS / objects, PIECE_SECONDS / seconds_each)
    return int(2 ** max(0, int(np.log2(fitting))))
