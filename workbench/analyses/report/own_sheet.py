"""A sheet that tells one object its own result, and can be sent to it.

It names no rival but the winner, and no evaluator. So it is built from this object's cells and the
winner's alone, and quotes no finding, note, description or file name. The title, the reason for a
refusal and a refused object's cells are free text, and each is withheld if it holds such a name.
"""

import re
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from workbench.analyses.decision.deciding import decide
from workbench.analyses.decision.terms import (
    NO_BAND,
    NOT_ADMITTED,
    NOT_SELECTED,
    SELECTED,
    TIED,
    UNDECIDED,
    not_admitted,
)
from workbench.analyses.explain.explanation import value_text
from workbench.analyses.explain.requirements import reason_in_words
from workbench.analyses.index.pillars import has_pillars, pillars
from workbench.analyses.report.prose import sense_of
from workbench.analyses.report.settings_view import stamp_of
from workbench.analyses.report.values_view import point_decimals, points_of
from workbench.core.comparison import Comparison
from workbench.messages.wording import nth
from workbench.views.blocks import Block, Grid, Text, View
from workbench.views.document import Document
from workbench.views.numbers import plain_value, writer_for

_OUTCOMES = {
    SELECTED: "It is selected",
    NOT_SELECTED: "It is not selected",
    NO_BAND: "It reaches no band",
    TIED: "Its outcome is still to be decided",
    UNDECIDED: "Its outcome is still to be decided",
}


def own_sheets(result: Comparison, labels: pd.Index) -> dict[object, Document]:
    """A sheet for each of these objects. Within groups, the winner is that of its own group."""
    discretion = _Discretion(result)
    views: dict[object, tuple[View, object]] = {}
    for group in result.groups.values() or [result]:
        if len(wanted := labels.intersection(group.problem.objects)):
            field = _Field(group)
            views |= {label: (field.view_for(label), field.winner) for label in wanted}

    sheets, refused = {}, result.table.frame.index[not_admitted(result)]
    for label in labels:
        if label not in views:
            outcome = NOT_ADMITTED if label in refused else "not ranked"
            views[label] = _without_a_rank(result, label, outcome, discretion), None
        view, winner = views[label]
        sheets[label] = Document(
            f"Result for {_name(label)}",
            [view],
            description=discretion.allowed(result.settled.title, label, winner),
            stamp=stamp_of(result),
        )
    return sheets


def _without_a_rank(
    result: Comparison, label: object, outcome: str, discretion: "_Discretion"
) -> View:
    """Its cells were never read as numbers, so they may hold any remark."""
    study, row = result.settled, result.table.frame.index.get_loc(label)
    reason = discretion.allowed(reason_in_words(result.unranked[label], study), label)
    values = {}
    for criterion in study.criteria:
        cell = result.table.column(criterion.name).iloc[row]
        text = discretion.allowed(cell, label) if isinstance(cell, str) else plain_value(cell)
        values[study.label_of(criterion.name, unit=True)] = "missing" if pd.isna(cell) else text
    table = pd.Series(values).rename_axis("Criterion").to_frame("Value")
    return View("", _sentence(f"{_name(label)} is {outcome}", reason), [Grid("Its values", table)])


class _Field:
    """The objects that were ranked against each other."""

    def __init__(self, result: Comparison) -> None:
        self.result, self.study = result, result.settled
        self.decided = decide(result, draws=0)
        self.key = self.decided.settings.ranking
        self.summary, self.points = self.decided.summary, points_of(result, self.key)
        self.score_text = writer_for(self.summary["score"])

    @cached_property
    def winner(self) -> object:
        """The one object in first place, unless that is shared or the decision turns it down."""
        summary, settings = self.summary, self.decided.settings
        first = summary[(summary["rank"] == 1).fillna(False)]
        if self.study.decision and not settings.bands:
            first = first[first["outcome"] == SELECTED]
        elif settings.bands:
            first = first[first["outcome"] == self.decided.chances.columns[0]]
        return first.index[0] if len(first) == 1 else None

    def view_for(self, label: object) -> View:
        if self.result.ranking(self.key).kind not in ("method", "consensus"):
            return View("", self._finding(label))  # the criteria play no part in its score
        compared = [label] if self.winner in (None, label) else [label, self.winner]
        blocks: list[Block] = [self._criteria_grid(compared)]
        if self._pillars is not None:
            scores = self._pillars.loc[compared].T.rename(index=self.study.label_of, columns=_name)
            blocks.append(Grid("Scores by group of criteria", scores.rename_axis("Group")))
        filled = self.result.filled
        if len(own := filled["criterion"][filled["object"] == label]):
            names = ", ".join(map(self.study.label_of, own))
            blocks.append(Text(f"No value was given for {names}, so one was filled in.", "aside"))
        return View("", self._finding(label), blocks)

    def _finding(self, label: object) -> str:
        rank, outcome, reason = self.summary.loc[label, ["rank", "outcome", "reason"]]
        if pd.isna(rank):
            return f"{_name(label)} has no rank in the ranking that decides."
        joint = "joint " if (self.summary["rank"] == rank).sum() > 1 else ""
        place = f"{joint}{nth(rank)} of {len(self.decided.order):,}"
        if self.result.period:
            place += f" in {self.result.period}"
        sentences = [f"{_name(label)} ranks {place}{self._with_score(label)}."]
        if self.study.decision:
            is_band = outcome in self.study.decision.bands
            told = f"Its band is “{outcome}”" if is_band else _OUTCOMES[outcome]
            sentences.append(_sentence(told, reason))
        if self.winner not in (None, label):
            sentences.append(f"{_name(self.winner)} is first{self._with_score(self.winner)}.")
        return " ".join(sentences)

    def _with_score(self, label: object) -> str:
        if not self.decided.measures:
            return ""
        return f", with a score of {self.score_text(self.summary['score'].loc[label])}"

    def _criteria_grid(self, compared: list[object]) -> Grid:
        problem = self.result.problem
        columns = [("Weight", list(problem.weights))]
        for label in compared:
            place = problem.objects.get_loc(label)
            whose = "Its" if label == compared[0] else "Winner's"
            columns.append((f"{whose} value", self._values(place)))
            if self.points is not None:
                columns.append((f"{whose} points", list(self.points[place])))
        columns.append(("How it counts", [sense_of(each) for each in problem.settings]))
        names = [self.study.label_of(name, unit=True) for name in problem.criteria]
        table = pd.DataFrame(dict(columns), pd.Index(names, name="Criterion"))
        grid = Grid("Criterion by criterion", table, percent=["Weight"])
        if self.points is None:
            return grid
        caption = "The points add up to the score."
        return replace(grid, caption=caption, decimals=point_decimals(self.points))

    def _values(self, place: int) -> list[str]:
        """As the table shows them, unless they were filled in or divided by another column."""
        result, texts = self.result, []
        for criterion, raw in zip(result.problem.settings, result.problem.raw[place], strict=True):
            cell = result.table.column(criterion.name).iloc[result.rows[place]]
            if np.isnan(raw):
                texts.append("missing")
            elif criterion.levels or criterion.denominator or pd.isna(cell):
                texts.append(value_text(result, criterion, float(raw)))
            else:
                texts.append(plain_value(cell))
        return texts

    @cached_property
    def _pillars(self) -> pd.DataFrame | None:
        return pillars(self.result).scores if has_pillars(self.result) else None


class _Discretion:
    """Knows the names that a sheet must not hold: of every row in the data, and every evaluator."""

    def __init__(self, result: Comparison) -> None:
        table, shaped, rater = result.table, result.shaped, result.settled.shape.rater
        names = [*result.settled.shape.without_raters, *result.settled.objects.exclude]
        if not pd.api.types.is_integer_dtype(table.frame.index):
            names += list(table.frame.index)
        for source in (table, result.source):
            for column in source.names:
                names += list(source.names[column].dropna().unique())
        if rater and shaped.repeats:
            names += list(shaped.repeats.run_names)
            names += list(shaped.table_of(rater)[0].column(rater).dropna().unique())
        self.names = {_words(name) for name in names} - {" "}
        self.held: dict[str, list[str]] = {}

    def allowed(self, text: str, *own: object) -> str:
        """The text; or nothing, if it holds a name that is not one of the `own`."""
        words = _words(text)
        if text not in self.held:
            self.held[text] = [name for name in self.names if name in words]
        permitted = [_words(label) for label in own if label is not None]
        for name in self.held[text]:
            rest = words
            for each in permitted:
                if name in each:  # "Acme" may be named as a part of "Acme North"
                    rest = rest.replace(each, " ")
            if name in rest:
                return ""
        return text


def _words(text: object) -> str:
    """Text in a form in which names match as whole words, whatever their case and punctuation.

    Chinese and Japanese put no spaces between words, so each of their letters counts as one.
    """
    words = re.findall(r"[\u2e80-\u9fff]|[^\W_\u2e80-\u9fff]+", str(text).casefold())
    return " ".join(["", *words, ""])


def _sentence(statement: str, reason: str) -> str:
    return f"{statement}: {reason}." if reason else f"{statement}."


def _name(label: object) -> str:
    return f"Row {label}" if isinstance(label, int | np.integer) else str(label)
