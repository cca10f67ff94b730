"""The Comparison: a set of rankings of the same objects, with everything that led to them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

import workbench
from workbench.arrays import Floats, Integers
from workbench.core.details import Details
from workbench.core.prepared import Prepared
from workbench.core.problem import Problem
from workbench.core.provenance import provenance_of
from workbench.core.ranking import CONSENSUS, Ranking
from workbench.core.registry import list_methods
from workbench.core.selection import Selection
from workbench.core.shaped import Shaped
from workbench.messages.errors import StudyError, unknown
from workbench.messages.wording import listing
from workbench.study.study import Study
from workbench.tables.table import Table, locate


@dataclass(frozen=True, eq=False)
class Contest:
    """Objects that were ranked against each other: all of them, one group or one period."""

    prepared: Prepared
    rankings: Mapping[str, Ranking]
    consensus: Ranking

    @cached_property
    def band(self) -> tuple[Floats, Floats]:
        """Each object's best and worst rank. A tie counts as the place least far out."""
        largest_vote = max(each.vote for each in self.rankings.values())
        voters = [
            each
            for each in self.rankings.values()
            if each.votes and each.vote >= largest_vote / 2 * (1 - 1e-9)
        ] or [self.consensus]
        worst = np.max([each.ranks for each in voters], axis=0)
        best = np.minimum(np.min([each.last_places for each in voters], axis=0), worst)
        return np.minimum(best, self.consensus.ranks), np.maximum(worst, self.consensus.ranks)

    def find(self, key: str) -> Ranking | None:
        return self.consensus if key == CONSENSUS else self.rankings.get(key)


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """The result of `compare`.

    source     the table as it was read; `table` is that after the shaping stage
    selection  which of the table's rows take part
    skipped    the reason, for each method that did not run; `failed` holds those that broke
    groups     under `by`, a Comparison for each group that could be ranked
    periods    under `period`, a Comparison for each period; `pooled` is their shared scale
    """

    source: Table
    shaped: Shaped
    settled: Study
    selection: Selection
    contests: tuple[Contest, ...]
    notes: list[str]
    skipped: dict[str, str]
    failed: dict[str, str]
    groups: Mapping[str, "Comparison"] = field(default_factory=dict)
    periods: Mapping[str, "Comparison"] = field(default_factory=dict)
    period: str | None = None
    pooled: Prepared | None = None

    @cached_property
    def study(self) -> Study:
        """Every setting, with columns and methods named outright. It repeats this result."""
        return self.settled.model_copy(update={"provenance": provenance_of(self.source)})

    @property
    def table(self) -> Table:
        return self.shaped.table

    @property
    def kept(self) -> Integers:
        """The table's rows that appear in the results, ranked or not."""
        return self.selection.kept

    @cached_property
    def objects(self) -> pd.Index:
        labels = self.table.frame.index
        return labels if len(self.kept) == len(labels) else labels[self.kept]

    @cached_property
    def unranked(self) -> pd.Series:
        """The reason, for each object without a rank."""
        pieces = [each.prepared.unranked for each in self.contests]
        by_row = pd.concat([self.selection.refused, *filter(len, pieces)]).sort_index()
        return by_row.set_axis(self.table.frame.index[by_row.index.astype(int)]).astype("str")

    @cached_property
    def filled(self) -> pd.DataFrame:
        """The gaps that were filled: columns object, criterion, value."""
        return self._stacked(lambda prepared: prepared.filled)

    @cached_property
    def clipped(self) -> pd.DataFrame:
        """The cells beyond a goalpost: columns object, criterion, value, bound."""
        return self._stacked(lambda prepared: prepared.clipped)

    @cached_property
    def keys(self) -> list[str]:
        return list(dict.fromkeys(key for each in self.contests for key in each.rankings))

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Objects by rankings. Higher is better; NaN where an object is unranked."""
        scores = {key: self.column(key, "scores") for key in self.keys}
        return pd.DataFrame(scores, index=self.objects)

    @cached_property
    def ranks(self) -> pd.DataFrame:
        """Objects by rankings. 1 is best, and ties share the best rank; missing where unranked."""
        ranks = {key: whole_numbers(self.column(key, "ranks")) for key in self.keys}
        return pd.DataFrame(ranks, index=self.objects, copy=False)

    @cached_property
    def consensus(self) -> pd.DataFrame:
        """Each object's `score` and `rank`. With one voter they are that method's own."""
        score = self.column(CONSENSUS, "scores")
        rank = whole_numbers(self.column(CONSENSUS, "ranks"))
        return pd.DataFrame({"score": score, "rank": rank}, index=self.objects)

    @cached_property
    def spread(self) -> pd.DataFrame:
        """Each object's `best` and `worst` rank among the main voters."""
        best = self._by_object([each.band[0] for each in self.contests])
        worst = self._by_object([each.band[1] for each in self.contests])
        columns = {"best": whole_numbers(best), "worst": whole_numbers(worst)}
        return pd.DataFrame(columns, index=self.objects)

    @property
    def details(self) -> dict[str, Details]:
        rankings = self.rankings.items()
        return {key: each.details for key, each in rankings if each.details is not None}

    @property
    def votes(self) -> dict[str, float]:
        """What each voter counts in the consensus."""
        return {key: each.vote for key, each in self.rankings.items() if each.votes}

    @cached_property
    def voters(self) -> list[str]:
        voting = {key for one in self.contests for key, each in one.rankings.items() if each.votes}
        return [key for key in self.keys if key in voting]

    @property
    def official(self) -> str | None:
        """The method whose own scores the consensus shows, if only one votes."""
        return self.voters[0] if len(self.voters) == 1 else None

    @property
    def prepared(self) -> Prepared:
        return self._contest.prepared

    @property
    def problem(self) -> Problem:
        return self.prepared.problem

    @property
    def rows(self) -> Integers:
        """Where `problem.objects` stand in the table."""
        return self.prepared.rows

    @property
    def rankings(self) -> Mapping[str, Ranking]:
        """Methods and outside rankings by key, without the consensus."""
        return self._contest.rankings

    @property
    def rankings_and_consensus(self) -> dict[str, Ranking]:
        return {**self.rankings, CONSENSUS: self._contest.consensus}

    def ranking(self, key: str = CONSENSUS) -> Ranking:
        if found := self._contest.find(key):
            return found
        if key in self.skipped:
            raise StudyError(f"'{key}' did not run: {self.skipped[key]}")
        raise StudyError(unknown("ranking", key, self.rankings_and_consensus))

    def name_of(self, key: str) -> str:
        """A ranking's short name, for a reader."""
        if key == CONSENSUS:
            key = self.official or key
        if method := list_methods().get(key):
            return method.name
        found = (each.find(key) for each in self.contests)
        return next((each.title for each in found if each), key)

    def measures(self, key: str = CONSENSUS) -> bool:
        """Whether a ranking's score is an amount, and not only a standing among the others."""
        if key == CONSENSUS:
            return self.official is not None and self.measures(self.official)
        method = list_methods().get(key)
        return method is None or method.measures

    def label(self, name: object) -> object:
        """An object's label as the tables have it: the text "7" finds row number 7."""
        return self.table.frame.index[locate(self.table.frame.index, [name])[0]]

    def position(self, label: object) -> int:
        """Where an object stands in `problem.objects`."""
        row = locate(self.table.frame.index, [label])[0]
        found = np.flatnonzero(self.rows == row)
        if not len(found):
            reason = self.unranked.get(self.table.frame.index[row], "it was left out")
            raise StudyError(f"'{label}' has no rank: {reason}.")
        return int(found[0])

    def column(self, key: str, attribute: str) -> Floats:
        """One of a ranking's arrays, such as "ranks", for `objects`. NaN where one is unranked."""
        rankings = [each.find(key) for each in self.contests]
        return self._by_object([getattr(each, attribute) if each else np.nan for each in rankings])

    @property
    def _contest(self) -> Contest:
        if self.groups:
            raise StudyError(
                f"The objects were ranked within each '{self.settled.objects.by}', so this needs "
                f"one group. Choose from {listing(self.groups)}.",
                settings=["objects.only"],
            )
        return self.contests[0]

    def _by_object(self, pieces: list[Floats | float]) -> Floats:
        """One array for each contest, as one array for `objects`."""
        if np.shape(pieces[0]) == self.kept.shape:
            return np.asarray(pieces[0])
        column = np.full(len(self.kept), np.nan)
        for contest, values in zip(self.contests, pieces, strict=True):
            column[np.searchsorted(self.kept, contest.prepared.rows)] = values
        return column

    def _stacked(self, cells_of: Callable[[Prepared], pd.DataFrame]) -> pd.DataFrame:
        frames = [cells_of(each.prepared) for each in self.contests]
        return pd.concat([each for each in frames if len(each)] or frames[:1], ignore_index=True)

    def __repr__(self) -> str:
        return repr(workbench.view(self))

    def _repr_html_(self) -> str:
        return workbench.view(self)._repr_html_()


def whole_numbers(values: Floats) -> pd.arrays.IntegerArray:
    """Floats as nullable integers, NaN as missing."""
    missing = np.isnan(values)
    known = np.where(missing, 0, values) if missing.any() else values
    return pd.arrays.IntegerArray(known.astype(int), missing)
