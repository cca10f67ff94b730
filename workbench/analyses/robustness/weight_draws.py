"""Random criterion weights, varied at every level of the tree of groups.

Draw number k depends only on the seed, the settings and the names of the criteria and groups.
"""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from workbench.arrays import Floats
from workbench.core.comparison import Comparison
from workbench.core.problem import Problem
from workbench.kernels.weight_walk import Limits, centre, walk
from workbench.messages.errors import StudyError, unknown
from workbench.messages.wording import listing
from workbench.study.robustness import Robustness

BLOCK = 64  # draws that come from one generator


@dataclass(frozen=True, eq=False)
class WeightDraws:
    """How weights are drawn. The nodes are the criteria and then the groups, each alphabetically.

    spread  how far each node's weight lies from the study's. None draws any weights within `limits`
    start   shares that meet the limits, where only a walk can find others
    """

    seed: int
    description: str
    criteria: list[str]
    groups: list[str]
    spread: float | None
    limits: Limits
    start: Floats | None

    def numbers(self, draws: range, stream: int = 0) -> Floats:
        """Draws by nodes: the random part of `weights`. Different streams are independent."""
        blocks = range(draws.start // BLOCK, (draws.stop - 1) // BLOCK + 1)
        drawn = [
            self._block(
                np.random.default_rng([self.seed, stream, block]), draws.stop - block * BLOCK
            )
            for block in blocks
        ]
        return np.maximum(np.concatenate(drawn)[draws.start % BLOCK :], 1e-300)

    def weights(self, numbers: Floats, problem: Problem) -> Floats:
        """Draws by the problem's criteria.

        The problem may be a changed one, in which a weighting scheme has moved the study's weights.
        """
        tree = problem.tree
        criteria = {name: place for place, name in enumerate(self.criteria)}
        groups = {name: place for place, name in enumerate(self.groups, len(criteria))}
        places = np.array(
            [criteria.get(name, -1) for name in problem.criteria]
            + [groups.get(name, -1) for name in tree.groups]
        )
        if self.spread is not None:
            own = tree.shares(problem.weights) * np.where(places < 0, 1, numbers[:, places])
        else:  # a criterion that only the changed problem has is given a typical weight
            own = np.where(places < 0, numbers.mean(axis=1, keepdims=True), numbers[:, places])
        return np.ascontiguousarray(np.maximum(tree.pass_down(own), 1e-300))

    def _block(self, random: np.random.Generator, wanted: int) -> Floats:
        """Each node's factor on its present weight or, without a spread, its weight itself."""
        shape = min(wanted, BLOCK), len(self.criteria) + len(self.groups)
        if self.spread is not None:
            return random.uniform(1 - self.spread, 1 + self.spread, shape)
        if self.start is not None:
            return walk(self.start, self.limits, shape[0], random)
        drawn, order = random.standard_exponential(shape), self.limits.order
        drawn[:, order] = -np.sort(-drawn[:, order])
        return drawn


def weight_draws(result: Comparison, settings: Robustness) -> WeightDraws:
    """The draws that `settings` ask for. A limit that cannot take effect is refused."""
    tree = result.problem.tree
    criteria, groups = sorted(result.problem.criteria), sorted(tree.groups)
    names = criteria + groups
    ordered = in_use(result, settings.importance, "importance", names)
    bounded = {
        name: settings.bounds[name] for name in in_use(result, settings.bounds, "bounds", names)
    }
    low, high = np.array([bounded.get(name, (0.0, 1.0)) for name in names]).T
    order = np.array([names.index(name) for name in ordered], dtype=np.intp)
    limits = Limits(_parents(result.problem, criteria, groups), low, high, order)

    label = result.study.label_of
    words = [f"{label(name)} from {low:.1%} to {high:.1%}" for name, (low, high) in bounded.items()]
    if len(ordered) > 1:
        words.insert(0, " ≥ ".join(map(label, ordered)))
    within = listing(words, most=30, quote=False)
    if settings.draws_around:
        description = f"each weight up to {settings.spread:.0%} above or below its stated value"
    else:
        description = f"any weights with {within}" if words else "any weights at all"
    if groups:
        description += ", at every level of the groups"

    start = None
    if result.problem.p > 1 and (bounded or (ordered and groups)):
        start = centre(limits)
        if start is None:
            raise StudyError(
                f"The weights have no room to vary with {within}. Bounds are shares of the whole"
                " weight, which adds up to 100%. Widen them, or change the order.",
                settings=["robustness.bounds", "robustness.importance"],
            )
    spread = settings.spread if settings.draws_around else None
    return WeightDraws(settings.seed, description, criteria, groups, spread, limits, start)


def in_use(
    result: Comparison, names: Collection[str], setting: str, counting: Collection[str]
) -> list[str]:
    """The `names` that a setting gives, which must be among those `counting` in the ranking."""
    study = result.study
    known = [each.name for each in study.criteria] + [group.name for group in study.groups]
    for name in names:
        if name not in known:
            reason = unknown("criterion", name, known)
        # In one group or period of several, a criterion may well be constant.
        elif name not in counting and study.objects.only is None:
            reason = f"'{name}' is no criterion that counts in this ranking. Leave it out."
        else:
            continue
        raise StudyError(f"Robustness, {setting}: {reason}", settings=[f"robustness.{setting}"])
    return [name for name in names if name in counting]


def _parents(problem: Problem, criteria: list[str], groups: list[str]) -> np.ndarray:
    """Each node's parent, with the nodes in the order of the draws."""
    place = {name: at for at, name in enumerate(groups, len(criteria))}
    of_criterion = {each.name: each.group for each in problem.settings}
    of_group = {each.name: each.parent for each in problem.groups}
    parents = [of_criterion[name] for name in criteria] + [of_group[name] for name in groups]
    return np.array([-1 if name is None else place[name] for name in parents], dtype=np.intp)
