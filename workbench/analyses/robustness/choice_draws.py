"""Draws of all choices at once, and the ranking under each.

A draw is a row of whole numbers, one for each source: the place of an alternative or, for the
weights and the noise, which random numbers to use. Draws that differ only in their weights are
ranked in one batch, and those that are the same only once.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from workbench.analyses.robustness.ranker import Ranked
from workbench.analyses.robustness.uncertain_choices import Choices
from workbench.analyses.robustness.weight_draws import BLOCK
from workbench.arrays import Floats, Integers
from workbench.core.prepared import Prepared
from workbench.core.ranking import CONSENSUS
from workbench.kernels.ranks import rank_scores
from workbench.messages.errors import NotApplicable, PluginError, WorkbenchError
from workbench.study.robustness import Source

# In the order of the stages that they enter, so that sorted draws share their earlier stages.
COLUMNS: tuple[Source, ...] = (
    "noise",
    "gaps",
    "outliers",
    "aggregation",
    "method",
    "scaling",
    "weights",
)
NOISE, AGGREGATION, METHOD, SCALING, WEIGHTS = 0, 3, 4, 5, 6


class RankedDraws(NamedTuple):
    """Draws by objects, NaN where a draw could not run; and then the reason, by draw."""

    ranks: Floats
    midranks: Floats
    reasons: np.ndarray


@dataclass(frozen=True, eq=False)
class ChoiceDraws:
    """`rows` are those of the objects that are ranked now, among whom all ranks are counted."""

    choices: Choices
    rows: Integers

    def pairs(self, numbers: range) -> tuple[Integers, Integers, Floats]:
        """The draws with these numbers, their independent partners, and the weights' numbers."""
        sampler = self.choices.sampler
        weights = np.concatenate([sampler.numbers(numbers, stream) for stream in (0, 1)])
        return self._draws(numbers, 0), self._draws(numbers, 1), weights

    def rank(self, draws: Integers, weights: Floats) -> RankedDraws:
        distinct, which = _distinct_rows(self._without_idle_choices(draws))
        ranks, midranks = np.full((2, len(distinct), len(self.rows)), np.nan)
        reasons = np.full(len(distinct), "", dtype=object)
        for same_table in _runs(distinct[:, :METHOD], 0):
            prepared = None
            for batch in _runs(distinct[same_table, :WEIGHTS], same_table.start):
                draw = distinct[batch.start].tolist()
                try:
                    prepared = prepared or self._prepared(draw)
                    ranked = self._ranked(prepared, draw, weights[distinct[batch, WEIGHTS]])
                except PluginError:
                    raise
                except WorkbenchError as error:
                    reasons[batch] = error.text
                else:
                    ranks[batch], midranks[batch] = self._among_present(ranked, prepared.rows)
        return RankedDraws(ranks[which], midranks[which], reasons[which])

    def noisy_numbers(self, number: int) -> dict[str, Floats]:
        """The noisy criteria's cells in the rows that are fitted, under that draw of the noise."""
        names, cells, order = self._measured
        random = np.random.default_rng([self.choices.sampler.seed, 5, number])
        sizes = np.array([self.choices.noise[name] for name in names])
        noisy = cells * np.exp(random.standard_normal(cells.shape)[order] * sizes)
        numbers = dict(zip(names, noisy.T, strict=True))
        for each in self.choices.what_if.study.criteria:
            if each.marks and each.name in numbers:  # no mark lies outside its scale
                numbers[each.name] = np.clip(numbers[each.name], *each.marks)
        return numbers

    @cached_property
    def _measured(self) -> tuple[list[str], Floats, Integers]:
        """Noise goes by an object's values and name, so the order of the table does not matter."""
        what_if, names = self.choices.what_if, sorted(self.choices.noise)
        readings = what_if.readings
        cells = np.column_stack([what_if.table.numbers(name, readings.rows) for name in names])
        by_name = np.argsort(np.argsort(readings.objects.astype("str")))
        return names, cells, np.argsort(np.lexsort([by_name, *cells.T]))

    @cached_property
    def _scaling_levels(self) -> int:
        """A number of levels that divides evenly among each method's scalings."""
        return math.lcm(*(len(options) for _, options in self.choices.scalings.values()))

    def _draws(self, numbers: range, stream: int) -> Integers:
        choices = self.choices
        blocks = range(numbers.start // BLOCK, (numbers.stop - 1) // BLOCK + 1)
        generators = [
            np.random.default_rng([choices.sampler.seed, 2 + stream, at]) for at in blocks
        ]
        even = np.concatenate([each.random((BLOCK, len(COLUMNS))) for each in generators])
        even = even[numbers.start % BLOCK :][: len(numbers)]
        sizes = {source: len(names) for source, names in choices.rules.items()}
        sizes["scaling"] = self._scaling_levels
        draws: Integers = (even * [sizes.get(source, 1) for source in COLUMNS]).astype(np.int64)
        shares = np.cumsum(list(choices.methods.values()))[:-1]
        draws[:, METHOD] = np.searchsorted(shares, even[:, METHOD])
        if "weights" in choices.varied:
            draws[:, WEIGHTS] = np.arange(len(numbers)) + stream * len(numbers)
        if "noise" in choices.varied:
            draws[:, NOISE] = 2 * np.array(numbers) + stream
        return draws

    def _without_idle_choices(self, draws: Integers) -> Integers:
        """The draws with 0 for each choice that their method does not heed."""
        draws = draws.copy()
        for place, key in enumerate(self.choices.methods):
            if key == CONSENSUS:
                continue
            method, drawn = self.choices.ranker.methods[key], draws[:, METHOD] == place
            if key not in self.choices.scalings:
                draws[drawn, SCALING] = 0
            if not method.uses_weights:
                draws[drawn, WEIGHTS] = 0
            if not method.uses_geometric_groups:
                draws[drawn, AGGREGATION] = 0
        return draws

    def _prepared(self, draw: list[int]) -> Prepared:
        choices = self.choices
        chosen = {
            source: names[draw[COLUMNS.index(source)]] for source, names in choices.rules.items()
        }
        study, what_if = choices.study_with(chosen), choices.what_if
        if not choices.noise:
            return what_if.with_study(study)
        return what_if.with_numbers(what_if.readings.rows, self.noisy_numbers(draw[NOISE]), study)

    def _ranked(self, prepared: Prepared, draw: list[int], numbers: Floats) -> Ranked:
        """A scaling that does not go with the draw's other choices gives way to the next one."""
        choices, problem = self.choices, prepared.problem
        key = list(choices.methods)[draw[METHOD]]
        weights = problem.weights[None]
        if "weights" in choices.varied:
            weights = choices.sampler.weights(numbers, problem)
        alternatives = max((len(options) for _, options in choices.scalings.values()), default=1)
        for further in range(alternatives):
            ranker = replace(choices.ranker, key=key)
            for each, (parameter, options) in choices.scalings.items():
                scaling = options[(draw[SCALING] + further) % len(options)]
                ranker = ranker.with_scaling(each, parameter, scaling)
            try:
                return ranker.under(problem, weights)
            except NotApplicable as reason:
                last = reason
        raise last

    def _among_present(self, ranked: Ranked, rows: Integers) -> tuple[Floats, Floats]:
        """Newcomers take no place, and an object that the draw leaves unranked comes last."""
        if np.array_equal(rows, self.rows):
            return ranked.ranks, ranked.midranks
        _, now, then = np.intersect1d(self.rows, rows, assume_unique=True, return_indices=True)
        places = np.full((len(ranked.ranks), len(self.rows)), len(rows) + 1.0)
        places[:, now] = ranked.ranks[:, then]
        return rank_scores(-places)


def _distinct_rows(draws: Integers) -> tuple[Integers, Integers]:
    """The distinct rows in rising order, and each row's place among them."""
    order = np.lexsort(draws.T[::-1])
    is_new = np.r_[True, np.diff(draws[order], axis=0).any(axis=1)]
    which = np.empty(len(draws), np.int64)
    which[order] = np.cumsum(is_new) - 1
    return draws[order[is_new]], which


def _runs(rows: Integers, offset: int) -> Iterator[slice]:
    """The runs of equal rows, counted from `offset`."""
    starts = (np.flatnonzero(np.diff(rows, axis=0).any(axis=1)) + 1).tolist()
    for start, end in zip([0, *starts], [*starts, len(rows)], strict=True):
        yield slice(offset + start, offset + end)
