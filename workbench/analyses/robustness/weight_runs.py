"""The ranking under each draw of the weights, in batches."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from workbench.analyses.robustness.ranker import Ranker, deciding_methods, why_weights_do_nothing
from workbench.analyses.robustness.run_time import (
    announce,
    number_of_draws,
    piece_size,
    weighting_seconds,
)
from workbench.analyses.robustness.settings import robustness_settings
from workbench.analyses.robustness.weight_draws import WeightDraws, weight_draws
from workbench.arrays import Floats
from workbench.core.comparison import Comparison
from workbench.core.problem import Problem
from workbench.kernels.executor import one_blas_thread, run_pieces
from workbench.study.robustness import Robustness

__all__ = [
    "Batch",
    "describe_weight_draws",
    "rank_under_drawn_weights",
    "run_weight_draws",
    "weight_run_seconds",
    "why_weights_do_nothing",
]

LABEL = "Drawing weights"
SETTING_UP = 0.01  # seconds


class Batch(NamedTuple):
    """Some draws: `weights` by criterion, and the others by object."""

    weights: Floats
    scores: Floats
    ranks: Floats
    midranks: Floats


def rank_under_drawn_weights(
    result: Comparison, key: str, *, draws: int | None = None, seed: int | None = None
) -> Iterator[Batch]:
    """The ranking `key` under the weights that the study's robustness section draws."""
    settings = robustness_settings(result.settled, ranking=key, draws=draws, seed=seed)
    announce(result, LABEL, partial(weight_run_seconds, settings=settings))
    ranker = Ranker.of(result, key)
    return run_weight_draws(result, settings, ranker, weight_draws(result, settings))


def describe_weight_draws(result: Comparison) -> str:
    return weight_draws(result, robustness_settings(result.settled)).description


def weight_run_seconds(result: Comparison, settings: Robustness) -> float:
    if why_weights_do_nothing(result, settings.ranking):
        return 0.0
    each = weighting_seconds(result, deciding_methods(result, settings.ranking))
    return SETTING_UP + number_of_draws(settings, each) * each


def run_weight_draws(
    result: Comparison, settings: Robustness, ranker: Ranker, sampler: WeightDraws
) -> Iterator[Batch]:
    each = weighting_seconds(result, deciding_methods(result, ranker.key))
    draws, size = number_of_draws(settings, each), piece_size(result.problem.n, each)
    work = _Work(result.problem, ranker.for_other_weights(result), sampler, draws, size)
    with one_blas_thread():
        yield from run_pieces(_rank_piece, work, range(0, draws, size), LABEL)


@dataclass(frozen=True, eq=False)
class _Work:
    problem: Problem
    ranker: Ranker
    sampler: WeightDraws
    draws: int
    size: int


def _rank_piece(work: _Work, start: int) -> Batch:
    numbers = work.sampler.numbers(range(start, min(start + work.size, work.draws)))
    weights = work.sampler.weights(numbers, work.problem)
    return Batch(weights, *work.ranker.under(work.problem, weights))
