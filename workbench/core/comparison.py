"""The Comparison: a set of rankings of the same objects, with everything that led to them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from html import escape
from typing import Literal

import numpy as np
import pandas as pd

from workbench.arrays import Floats, Integers
from workbench.core.details import Details
from workbench.core.problem import Problem, read_only
from workbench.kernels.ranks import rank_scores
from workbench.messages.errors import StudyError, unknown
from workbench.messages.wording import count, listing
from workbench.study.study import Study
from workbench.tables.table import Table, locate

CONSENSUS = "consensus"
Kind = Literal["method", "consensus", "reference", "expert", "scorecard"]


@dataclass(frozen=True, eq=False)
class Ranking:
    """One ranking of `problem.objects`.

    Rank 1 is best; the arrays hold NaN for objects that it leaves out.
    """

    key: str
    kind: Kind
    title: str
    scores: Floats
    ranks: Floats
    midranks: Floats
    details: Details | None = None
    votes: bool = False

    @classmethod
    def of(
        cls, key: str, kind: Kind, title: str, scores: Floats, details: Details | None = None
    ) -> "Ranking":
        """A reference's scores are data, not sums that were rounded, so only equal ones tie."""
        ranks, midranks = rank_scores(scores, 0.0) if kind == "reference" else rank_scores(scores)
        return cls(
            key, kind, title, read_only(scores), read_only(ranks), read_only(midranks), details
        )

    @cached_property
    def ties_all(self) -> bool:
        return not (self.ranks > 1).any()


@dataclass(frozen=True, eq=False)
class Part:
    """Objects ranked against each other: all of them, or one group under `by`."""

    problem: Problem
    rows: Integers  # where `problem.objects` stand in the table
    rankings: Mapping[str, Ranking]
    consensus: Ranking


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """The result of `compare`.

    source    the table as it was read; `table` is that with corrections and derived columns
    study     every setting, with columns and methods named outright; it replays to the same numbers
    kept      the table's rows that appear in the results, ranked or not
    unranked  the reason, for each object without a rank
    filled    the gaps that were filled: columns object, criterion, value
    skipped   the reason, for each method that did not run; `failed` holds those that broke
    groups    under `by`, one Comparison for each group
    """

    source: Table
    table: Table
    study: Study
    kept: Integers
    parts: tuple[Part, ...]
    unranked: pd.Series
    filled: pd.DataFrame
    notes: list[str]
    skipped: dict[str, str]
    failed: dict[str, str]
    groups: Mapping[str, "Comparison"] = field(default_factory=dict)

    @cached_property
    def objects(self) -> pd.Index:
        labels = self.table.frame.index
        return labels if len(self.kept) == len(labels) else labels[self.kept]

    @cached_property
    def keys(self) -> list[str]:
        return list(dict.fromkeys(key for part in self.parts for key in part.rankings))

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Objects by rankings. Higher is better; NaN where an object is unranked."""
        return pd.DataFrame(
            {key: self._column(key, "scores") for key in self.keys}, index=self.objects
        )

    @cached_property
    def ranks(self) -> pd.DataFrame:
        """Objects by rankings. 1 is best, ties share the best rank; missing where an object is
        unranked.
        """
        ranks = {key: whole_numbers(self._column(key, "ranks")) for key in self.keys}
        return pd.DataFrame(ranks, index=self.objects, copy=False)

    @cached_property
    def consensus(self) -> pd.DataFrame:
        rank = whole_numbers(self._column(CONSENSUS, "ranks"))
        return pd.DataFrame(
            {"score": self._column(CONSENSUS, "scores"), "rank": rank}, index=self.objects
        )

    @cached_property
    def spread(self) -> pd.DataFrame:
        """Each object's best and worst rank among the voters.

        One that ties all objects says nothing here.
        """
        best, worst = np.full((2, len(self.kept)), np.nan)
        for part in self.parts:
            telling = [
                each.ranks for each in part.rankings.values() if each.votes and not each.ties_all
            ]
            ranks = np.array(telling or [part.consensus.ranks])
            places = np.searchsorted(self.kept, part.rows)
            best[places], worst[places] = ranks.min(axis=0), ranks.max(axis=0)
        return pd.DataFrame(
            {"best": whole_numbers(best), "worst": whole_numbers(worst)}, index=self.objects
        )

    @property
    def details(self) -> dict[str, Details]:
        return {
            key: each.details for key, each in self.rankings.items() if each.details is not None
        }

    @property
    def voters(self) -> list[str]:
        voting = (key for part in self.parts for key, each in part.rankings.items() if each.votes)
        return list(dict.fromkeys(voting))

    @property
    def problem(self) -> Problem:
        return self._only_part.problem

    @property
    def rows(self) -> Integers:
        """Where `problem.objects` stand in the table."""
        return self._only_part.rows

    @property
    def rankings(self) -> Mapping[str, Ranking]:
        """Methods and outside rankings by key, without the consensus."""
        return self._only_part.rankings

    @property
    def rankings_and_consensus(self) -> dict[str, Ranking]:
        return {**self.rankings, CONSENSUS: self._only_part.consensus}

    def ranking(self, key: str = CONSENSUS) -> Ranking:
        rankings = self.rankings_and_consensus
        if key in self.skipped:
            raise StudyError(f"'{key}' did not run: {self.skipped[key]}")
        if key not in rankings:
            raise StudyError(unknown("ranking", key, rankings))
        return rankings[key]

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

    @property
    def _only_part(self) -> Part:
        if self.groups:
            raise StudyError(
                f"The objects were ranked within each '{self.study.objects.by}', so this needs one"
                f" group: choose from result.groups, which has {listing(self.groups)}."
            )
        return self.parts[0]

    def _column(self, key: str, view: str) -> Floats:
        pieces = [
            (part.rows, getattr(ranking, view))
            for part in self.parts
            if (ranking := part.consensus if key == CONSENSUS else part.rankings.get(key))
        ]
        if len(pieces[0][0]) == len(self.kept):
            return np.asarray(pieces[0][1])
        column = np.full(len(self.table.frame), np.nan)
        for rows, values in pieces:
            column[rows] = values
        return column[self.kept]

    def _overview(self) -> tuple[str, pd.DataFrame]:
        ranks = pd.concat([self.consensus["rank"].rename(CONSENSUS), self.ranks], axis=1)
        heading = f"{count(len(self.kept), 'object')} ranked by {', '.join(self.keys)}"
        return heading, ranks.sort_values(CONSENSUS, kind="stable").head(15)

    def __repr__(self) -> str:
        heading, top = self._overview()
        return "\n".join([heading, top.to_string(), *(f"Note: {note}" for note in self.notes)])

    def _repr_html_(self) -> str:
        heading, top = self._overview()
        notes = "".join(f"<li>{escape(note)}</li>" for note in self.notes)
        return f"<p>{escape(heading)}</p>{top.to_html()}<ul>{notes}</ul>"


def whole_numbers(values: Floats) -> pd.arrays.IntegerArray:
    """Floats as nullable integers, NaN as missing."""
    missing = np.isnan(values)
    return pd.arrays.IntegerArray(
        (np.where(missing, 0, values) if missing.any() else values).astype(int), missing
    )
