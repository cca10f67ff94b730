"""The weighted score of objects whose cells are changed, on the scales fitted to all repeats.

Fitting the bounds again for each change would tell equal objects apart far too often.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from workbench.arrays import Floats, Integers
from workbench.core.comparison import Comparison
from workbench.core.registry import find_method
from workbench.core.shaped import Marks
from workbench.expressions import columns_in, depends_on_other_rows, evaluate
from workbench.pipeline.fit.reading import read_criteria
from workbench.study.criteria import states_a_formula

_CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True, eq=False)
class FixedScore:
    """Objects are counted by their places in `result.problem`."""

    result: Comparison

    @cached_property
    def key(self) -> str:
        """The method whose score this is."""
        result = self.result
        if result.official in ("uti", "composite"):
            return result.official
        only_composite = "composite" in result.keys and "uti" not in result.keys
        return "composite" if only_composite or states_a_formula(result.settled) else "uti"

    @cached_property
    def marks(self) -> dict[str, Marks]:
        """The ranked objects' repeats, in each column that the score depends on."""
        repeats = self.result.shaped.repeats
        assert repeats is not None
        places = np.full(len(repeats.objects), -1)
        places[self.result.rows] = np.arange(len(self.result.rows))
        used = {name for names in self._inputs.values() for name in names}
        found = {}
        for name in (name for name in repeats.columns if name in used):
            marks = repeats.of(name)
            marks = marks._replace(rows=places[marks.rows])
            if (marks.rows >= 0).any():
                found[name] = marks.where(marks.rows >= 0)
        return found

    @cached_property
    def counts(self) -> dict[str, Integers]:
        """By column, each object's number of repeats."""
        size = self.result.problem.n
        return {name: np.bincount(each.rows, minlength=size) for name, each in self.marks.items()}

    @cached_property
    def means(self) -> dict[str, Floats]:
        """By column, each object's plain mean, or NaN."""
        size = self.result.problem.n
        return {
            name: np.bincount(each.rows, each.values, size)
            / np.where(self.counts[name] > 0, self.counts[name], np.nan)
            for name, each in self.marks.items()
        }

    @cached_property
    def reviews(self) -> tuple[Integers, Integers, dict[str, Integers]]:
        """Each pair of an object and a run or rater; and by column, the pair of each mark."""
        runs = 1 + max(int(each.runs.max()) for each in self.marks.values())
        codes = {name: each.rows * runs + each.runs for name, each in self.marks.items()}
        pairs = np.unique(np.concatenate(list(codes.values())))
        which = {name: np.searchsorted(pairs, each) for name, each in codes.items()}
        return pairs // runs, pairs % runs, which

    @cached_property
    def as_ranked(self) -> Floats:
        """The scores of the cells as they were combined, and corrected if that was asked for."""
        return self.of(np.arange(self.result.problem.n), {})

    @cached_property
    def of_means(self) -> Floats:
        return self.of(np.arange(self.result.problem.n), self.means)

    def of_reviews(self, values: Mapping[str, Floats]) -> Floats:
        """The score of each of the `reviews`, given a value for each mark. The rest are means."""
        objects, _, which = self.reviews
        cells = {name: means[objects] for name, means in self.means.items()}
        for name, column in cells.items():
            column[which[name]] = values[name]
        return self.of(objects, cells)

    def of(self, objects: Integers, cells: Mapping[str, Floats]) -> Floats:
        """A score for each entry of `objects`, with these cells. NaN leaves a cell as it is."""
        step = _CELLS_AT_ONCE // self.result.problem.p + 1
        parts = [slice(start, start + step) for start in range(0, len(objects), step)]
        scores = [
            self._scored(objects[part], {name: values[part] for name, values in cells.items()})
            for part in parts
        ]
        return np.concatenate([np.empty(0), *scores])

    def _scored(self, objects: Integers, cells: Mapping[str, Floats]) -> Floats:
        problem = self.result.problem
        raw = problem.raw.T[:, objects].T
        computed = [name for name, inputs in self._inputs.items() if inputs != {name}]
        cells = {**cells, **self._recomputed(computed, objects, cells)}
        for at, name in enumerate(problem.criteria):
            if name in cells:
                raw[:, at] = np.where(np.isnan(cells[name]), raw[:, at], cells[name])
        changed = self.result.prepared.problem_for(raw, problem.objects[objects])
        # A geometric mean takes nothing below the bottom of its members' scales.
        beyond = (changed.values - problem.worst) * problem.directions < 0
        beyond &= problem.tree.in_geometric & np.isnan(problem.goalposts[:, 0]) & ~problem.ratio
        if beyond.any():
            changed = replace(changed, values=np.where(beyond, problem.worst, changed.values))
        return find_method(self.key).score(changed, self._parameters)[0]

    def _recomputed(
        self, criteria: list[str], objects: Integers, cells: Mapping[str, Floats]
    ) -> dict[str, Floats]:
        """The criteria that are derived, or divided by another column, from the changed cells."""
        if not criteria or not cells:
            return {}
        table = self.result.table.take(self.result.rows[objects])
        changed = {
            name: np.where(np.isnan(values), table.numbers(name), values)
            for name, values in cells.items()
            if name in table.numeric_columns
        }
        typed = {name: each for name, each in table.typed.items() if name not in changed}
        frame = pd.DataFrame({**table.frame.to_dict("series"), **changed}, table.frame.index)
        table = replace(table, frame=frame, typed=typed)
        for name, formula in self._formulas.items():
            frame[name] = evaluate(formula, table)
        problem = self.result.problem
        settings = [problem.settings[problem.position(name)] for name in criteria]
        raw = read_criteria(table, settings, np.arange(len(objects)))
        return dict(zip(criteria, raw.T, strict=True))

    @cached_property
    def _formulas(self) -> dict[str, str]:
        """The derived columns that follow from an object's own cells."""
        derived, table = self.result.settled.input.derive, self.result.table
        return {
            name: formula
            for name, formula in derived.items()
            if not depends_on_other_rows(formula, table)
        }

    @cached_property
    def _inputs(self) -> dict[str, set[str]]:
        """For each criterion, the columns that it is made of."""

        def made_of(column: str) -> set[str]:
            if column not in self._formulas:
                return {column}
            named = columns_in(self._formulas[column], self.result.table)
            return {column}.union(*map(made_of, named))

        return {
            each.name: made_of(each.name) | made_of(each.denominator or each.name)
            for each in self.result.problem.settings
        }

    @cached_property
    def scales_by_rank(self) -> bool:
        """Ranks have no fixed scale, so min-max scaling then stands in for them."""
        return self.result.settled.methods.params.get(self.key, {}).get("scaling") == "rank"

    @cached_property
    def _parameters(self) -> Mapping[str, Any]:
        given = dict(self.result.settled.methods.params.get(self.key, {}))
        if self.scales_by_rank:
            given["scaling"] = "minmax"
        return find_method(self.key).settle(given)
