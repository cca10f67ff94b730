"""Very long work is refused before it starts.

The estimates are rough, but the same on every computer.
"""

import logging
from collections.abc import Sequence

import numpy as np

from workbench.core.problem import Problem
from workbench.core.registry import find_method, method_names
from workbench.messages.errors import StudyError
from workbench.messages.wording import count
from workbench.study.study import Study

MOST_DISTINCT_OBJECTS = 250_000
MOST_SECONDS = 600
WORTH_SAYING = 15
FEW_OBJECTS = 1_000  # no ranking of so few is long
SECONDS_FOR_A_GROUP = 1.5e-3  # for each method, and again to prepare it
ALLOW = "allow long work."
_REMEDIES = ["methods.run", "methods.allow_large"]


def duration(seconds: float) -> str:
    if seconds < 5:
        return "a few seconds"
    if seconds < 90:
        amount, unit = seconds, "second"
    elif seconds < 5400:
        amount, unit = seconds / 60, "minute"
    else:
        amount, unit = seconds / 3600, "hour"
    return f"about {count(int(float(f'{amount:.1g}')), unit)}"


def say_if_long(label: str, seconds: float) -> None:
    if seconds > WORTH_SAYING:
        logging.getLogger("workbench").info(f"{label} will take {duration(seconds)}.")


def pair_seconds(size: int, seconds_per_billion: float) -> float:
    return seconds_per_billion * size * (size - 1) / 2e9


def refuse_many_pairs(
    who: str, size: int, seconds_per_billion: float, study: Study, remedy: str
) -> None:
    """`size` counts distinct objects.

    `remedy` is the start of a sentence: what else the user can do.
    """
    seconds = pair_seconds(size, seconds_per_billion)
    if (
        seconds
        and (size > MOST_DISTINCT_OBJECTS or seconds > MOST_SECONDS)
        and not study.methods.allow_large
    ):
        raise StudyError(
            f"Comparing every pair of {size:,} distinct objects, as {who} would, takes"
            f" {duration(seconds)} on two cores. The limits are {MOST_DISTINCT_OBJECTS:,} objects"
            f" and {MOST_SECONDS // 60} minutes. {remedy}, or {ALLOW}",
            settings=_REMEDIES,
        )


def pairwise_costs(problem: Problem, study: Study) -> dict[str, float]:
    """The seconds for a billion pairs, of each of the study's methods that compares them."""
    params = study.methods.params
    costs = {
        key: find_method(key).seconds_per_billion_pairs(problem, params.get(key, {}))
        for key in study.methods.run
    }
    return {key: cost for key, cost in costs.items() if cost}


def refuse_long_ranking(problem: Problem, study: Study, sizes: Sequence[int]) -> float:
    """`sizes` has the number of objects in each group, and `problem` is the largest's.

    Returns the seconds.
    """
    if sum(sizes) <= FEW_OBJECTS:
        return 0.0
    costs = pairwise_costs(problem, study)
    rate, like_largest = sum(costs.values()), float(np.square(np.divide(sizes, max(sizes))).sum())
    size = problem.n
    if rate and (
        size > MOST_DISTINCT_OBJECTS or pair_seconds(size, rate) * like_largest > WORTH_SAYING
    ):
        size = problem.coded.size
    quicker = "Choose other methods, such as the weighted sum"
    refuse_many_pairs(method_names(costs), size, rate, study, quicker)
    seconds = (
        pair_seconds(size, rate) * like_largest
        + len(sizes) * (len(study.methods.run) + 1) * SECONDS_FOR_A_GROUP
    )
    if seconds > MOST_SECONDS and not study.methods.allow_large:
        raise StudyError(
            f"Ranking within {count(len(sizes), 'group')} takes {duration(seconds)} on two cores,"
            f" and the limit is {MOST_SECONDS // 60} minutes. Choose fewer groups, or fewer and"
            f" quicker methods such as the weighted sum, or {ALLOW}",
            settings=_REMEDIES,
        )
    return seconds
