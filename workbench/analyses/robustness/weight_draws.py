"""Random criterion weights.

Draw number k depends only on the seed, the settings and the criteria's names.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from workbench.arrays import Floats
from workbench.core.comparison import Comparison
from workbench.kernels.weight_walk import Positions, centre, walk
from workbench.messages.errors import StudyError, unknown
from workbench.messages.wording import listing
from workbench.study.robustness import Robustness

BLOCK = 64  # draws that come from one generator


@dataclass(frozen=True, eq=False)
class WeightDraws:
    """The arrays are in the alphabetical order of the criteria; `places` leads back to the
    problem's.
    """

    seed: int
    description: str
    places: Positions
    start: Floats
    spread: float | None
    order: Positions
    bounds: Floats | None

    def take(self, draws: range, stream: int = 0) -> Floats:
        """The weights of `draws`, which lie in one block. Different streams are independent."""
        block, first = divmod(draws.start, BLOCK)
        random = np.random.default_rng([self.seed, stream, block])
        shape = first + len(draws), len(self.start)
        if self.spread is not None:
            weights = self.start * random.uniform(1 - self.spread, 1 + self.spread, shape)
        elif self.bounds is not None:
            weights = walk(self.start, self.bounds[0], self.bounds[1], self.order, shape[0], random)
        else:
            weights = random.standard_exponential(shape)
            weights[:, self.order] = -np.sort(-weights[:, self.order])
        weights = np.maximum(weights[first:], 1e-300)
        return np.ascontiguousarray((weights / weights.sum(axis=1, keepdims=True))[:, self.places])


def in_use(result: Comparison, names: Iterable[str], setting: str) -> list[str]:
    """Those of the named criteria that the ranking uses.

    A name that the study lacks is an error.
    """
    known = [each.name for each in result.study.criteria]
    for name in names:
        if name not in known:
            raise StudyError(f"Robustness, {setting}: " + unknown("criterion", name, known))
    return [name for name in names if name in result.problem.criteria]


def weight_draws(result: Comparison, settings: Robustness) -> WeightDraws:
    problem = result.problem
    names = sorted(problem.criteria)
    places = np.array([names.index(name) for name in problem.criteria])
    start = problem.weights[np.argsort(places)]
    ordered = in_use(result, settings.importance, "importance")
    bounded = {name: settings.bounds[name] for name in in_use(result, settings.bounds, "bounds")}
    order = np.array([names.index(name) for name in ordered], dtype=np.intp)
    if settings.weights == "around" and not settings.importance and not settings.bounds:
        description = f"each weight up to {settings.spread:.0%} above or below yours"
        return WeightDraws(settings.seed, description, places, start, settings.spread, order, None)

    limits = [f"{name} from {low:.1%} to {high:.1%}" for name, (low, high) in bounded.items()]
    limits = [" ≥ ".join(ordered)] * (len(ordered) > 1) + limits
    within = listing(limits, most=30, quote=False)
    bounds = None
    if bounded and problem.p > 1:
        bounds = np.array([bounded.get(name, (0.0, 1.0)) for name in names]).T
        if (inside := centre(bounds[0], bounds[1], order)) is None:
            raise StudyError(
                f"The weights have no room to vary with {within}. Bounds are shares of the whole"
                " weight, which adds up to 100%. Widen them"
                + (", or change the order." if ordered else ".")
            )
        start = inside
    description = "any weights" + (f" with {within}" if limits else " at all")
    return WeightDraws(settings.seed, description, places, start, None, order, bounds)
