"""How long ranking many times over will take, and how such work is cut into pieces.

The estimates are in seconds of one core. They are rough, but the same on every computer, so that
a study gives the same figures everywhere.
"""

import itertools
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import nullcontext, suppress
from functools import partial
from typing import TypeVar

import numpy as np

from workbench.analyses.robustness.weight_draws import BLOCK
from workbench.core.comparison import Comparison
from workbench.core.registry import find_method
from workbench.kernels.executor import one_blas_thread, report, run_pieces, running
from workbench.messages.errors import StudyError, WorkbenchError
from workbench.messages.notes import Note
from workbench.messages.wording import count
from workbench.pipeline.long_work import FEW_OBJECTS, MOST_SECONDS, duration, say_if_long
from workbench.study.robustness import USUAL_DRAWS, Robustness

Shared = TypeVar("Shared")
Item = TypeVar("Item")
Answer = TypeVar("Answer")

PIECE_SECONDS = 0.25
PIECE_CELLS = 2**18
CALL_SECONDS = 2.5e-4  # to start one method, however small the table
SECONDS_FOR_DRAWS = 60  # unless a number of draws is asked for
FEWEST_DRAWS = 100
SAMPLED_GROUPS = 12


def method_seconds(result: Comparison, key: str, other_weights: bool = True) -> float:
    """One of a batch of runs of a method."""
    problem, method = result.problem, find_method(key)
    varied = problem.with_weights(np.linspace(1, 2, problem.p)) if other_weights else problem
    rate = method.seconds_per_billion_pairs(varied, result.settled.methods.params.get(key, {}))
    size = problem.coded.size if rate and problem.n > 1000 else problem.n
    pairs = size * (size / 2 + 40) + 2000
    unbatched = CALL_SECONDS if method.batch_hook is None else 0.0
    return unbatched + problem.n * (5e-8 + 1e-9 * problem.p) + rate * pairs / 1e9


def weighting_seconds(result: Comparison, keys: Collection[str]) -> float:
    """One of a batch of weightings: the methods that heed it, and their consensus."""
    heeding = [key for key in keys if find_method(key).uses_weights]
    return sum(method_seconds(result, key) for key in heeding) + _voting_seconds(result, keys)


def refitting_seconds(result: Comparison, keys: Collection[str]) -> float:
    """Fitting a changed table, and ranking it by these methods."""
    fitted = (result.pooled or result.prepared).problem
    methods = sum(CALL_SECONDS + method_seconds(result, key, False) for key in keys)
    fitting = 2e-4 + fitted.p * (2e-5 + 1e-7 * fitted.n)
    return fitting + methods + _voting_seconds(result, keys)


def rereading_seconds(result: Comparison) -> float:
    """Deriving, selecting and reading a changed table, before it is fitted."""
    study, rows = result.settled, len(result.table.frame)
    steps: float = len(study.criteria) + 6 * len(study.expressions)
    if study.objects.where and (study.objects.by or study.objects.period):  # all are split again
        steps += 10 + rows / len(result.kept) / 10
    return 3e-4 + steps * (1e-4 + 2e-8 * rows)


def _voting_seconds(result: Comparison, keys: Collection[str]) -> float:
    n = result.problem.n
    by_rule = {"copeland": CALL_SECONDS + 1e-9 * n**2, "kemeny": 5e-3 + 6e-9 * n**3, "pca": 2e-4}
    slow = by_rule.get(result.settled.consensus.rule, 0.0) if len(keys) > 1 else 0.0
    return 2e-6 + 2e-8 * n * len(keys) + slow


def whole_job_seconds(result: Comparison, seconds_of: Callable[[Comparison], float]) -> float:
    """The estimate for a result or, under `by`, for all its groups, from a sample of them."""
    if not result.groups:
        return seconds_of(result)
    groups = sorted(result.groups.values(), key=lambda group: len(group.kept))
    sampled = np.unique(np.linspace(0, len(groups) - 1, SAMPLED_GROUPS).round().astype(int))
    seconds = np.zeros(len(sampled))
    for at, place in enumerate(sampled):
        with suppress(WorkbenchError):  # a group that does not suit the analysis takes no time
            seconds[at] = seconds_of(groups[place])
    # Going by the squares of the sizes keeps one large group from standing for many small ones.
    squares = np.square([len(group.kept) for group in groups]) + np.linspace(0, 0.5, len(groups))
    return float(np.interp(squares, squares[sampled], seconds).sum())


def refusal(result: Comparison, seconds: float) -> str:
    """Why work of this length is not started, or nothing if it is."""
    if seconds <= MOST_SECONDS or result.settled.methods.allow_large:
        return ""
    largest = max(result.groups.values(), key=lambda group: len(group.kept), default=result)
    ran = [key for key, each in largest.rankings.items() if each.kind == "method"]
    costs = {key: method_seconds(largest, key) for key in ran if find_method(key).uses_weights}
    quickest = min(costs, key=costs.__getitem__, default="")
    remedy = "Ask"
    if quickest and 10 * costs[quickest] < sum(costs.values()):
        remedy = f"Examine a quick method, such as {largest.name_of(quickest)} ('{quickest}'), ask"
    size = (
        count(len(result.groups), "group") if result.groups else count(largest.problem.n, "object")
    )
    return (
        f"On {size} this would take {duration(seconds)}, and the limit is {MOST_SECONDS // 60}"
        f" minutes. {remedy} for fewer draws or objects, or allow large jobs."
    )


def announce(result: Comparison, label: str, seconds_of: Callable[[Comparison], float]) -> None:
    """Refuse very long work, and say beforehand how long other long work will take."""
    seconds = whole_job_seconds(result, seconds_of)
    if reason := refusal(result, seconds):
        settings = ["robustness.ranking", "robustness.draws", "methods.allow_large"]
        raise StudyError(reason, settings=settings)
    say_if_long(label, seconds)


def number_of_draws(settings: Robustness, seconds_each: float) -> int:
    """As many as the settings ask for; else the usual number, or the hundreds that fit the time."""
    fitting = int(SECONDS_FOR_DRAWS / seconds_each) // 100 * 100
    return settings.draws or min(USUAL_DRAWS, max(FEWEST_DRAWS, fitting))


def few_draws_notes(settings: Robustness, draws: int) -> list[str]:
    if settings.draws or draws == USUAL_DRAWS:
        return []
    text = (
        f"Ranking this table is slow, so there are {draws:,} draws and not {USUAL_DRAWS:,}."
        " Ask for more to narrow the margins."
    )
    return [Note(text, "draws", settings=["robustness.draws"])]


def piece_size(objects: int, seconds_each: float) -> int:
    """How many rankings make a short piece of work: a power of 2, to suit the blocks of draws."""
    fitting = min(16 * BLOCK, PIECE_CELLS / objects, PIECE_SECONDS / seconds_each)
    return int(2 ** max(0, int(np.log2(fitting))))


def group_by_group(
    result: Comparison, label: str, analysis: Callable[[Comparison], Answer]
) -> Callable[[Comparison], Answer]:
    """`analysis`, with progress told by groups and not within each, if the result has groups."""
    if not result.groups:
        return analysis
    started = itertools.count()

    def reporting(group: Comparison) -> Answer:
        report(label, next(started), len(result.groups))
        with running(progress=lambda *_: None) if len(group.kept) <= FEW_OBJECTS else nullcontext():
            return analysis(group)

    return reporting


def run_each(
    function: Callable[[Shared, Item], Answer],
    shared: Shared,
    items: Sequence[Item],
    seconds_each: float,
    label: str,
) -> Iterator[Answer]:
    """Give `function(shared, item)` for each item. Quick ones share a piece of work."""
    size = max(1, int(PIECE_SECONDS / seconds_each))
    pieces = [items[start : start + size] for start in range(0, len(items), size)]
    with one_blas_thread():
        for answers in run_pieces(partial(_answers, function), shared, pieces, label):
            yield from answers


def _answers(
    function: Callable[[Shared, Item], Answer], shared: Shared, items: Sequence[Item]
) -> list[Answer]:
    return [function(shared, item) for item in items]
