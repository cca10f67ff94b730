"""A fixed index: what its file holds, and how that scores a row."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

import numpy as np
import pandas as pd
from pydantic import Field, model_validator

from workbench.analyses.model.saved import ModelScores, SavedModel
from workbench.arrays import Booleans, Floats, Integers
from workbench.core.fitted import FittedCriterion
from workbench.core.prepared import Completed
from workbench.kernels.scaling import Scale, lifted
from workbench.kernels.tree import aggregate, tree_of
from workbench.messages.errors import TableError, unknown
from workbench.messages.notes import Note
from workbench.messages.wording import count, listing
from workbench.pipeline.fit.prepare import transform
from workbench.pipeline.select import failed_requirements
from workbench.study.base import EMPTY, Section, Weight
from workbench.study.criteria import Criterion, Group
from workbench.study.gaps import OVER_TIME, gap_changes
from workbench.study.model import Earlier
from workbench.study.names import ByPlain, Plains
from workbench.study.objects import Objects
from workbench.study.shape import Shape
from workbench.study.study import Study
from workbench.study.weighting import Weighting
from workbench.tables.table import Table

FixableMethod = Literal["pca", "uti", "composite"]


class Term(Section):
    """One criterion's way into the index.

    `fitted` fills and treats a cell. That value, or 1 over it if `reciprocal`, is scaled to
    (value - origin) / span. In a geometric group the scale then starts at `floor`, not at 0.
    """

    fitted: FittedCriterion
    coefficient: Weight
    origin: float
    span: float
    reciprocal: bool = False
    floor: Annotated[float, Field(ge=0, lt=1)] = 0.0

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        name, settings = self.fitted.name, self.fitted.settings
        if not self.span:
            raise ValueError(f"'{name}' has a span of 0.")
        if settings.winsorize and not self.fitted.limits:
            raise ValueError(f"'{name}' is winsorised, but has no limits.")
        numbers = self.fitted.numbers
        needs_numbers = settings.ordinal and not settings.levels
        if needs_numbers != bool(numbers) or len(set(numbers)) < len(numbers):
            raise ValueError(
                f"'{name}': ordinal numbers, and only they, need their distinct values in"
                " 'numbers'."
            )
        return self


@dataclass(frozen=True, eq=False)
class Indexed:
    """Rows on a fixed index. The arrays are of `completed.rows`, those that have a score."""

    completed: Completed
    values: Floats
    scores: Floats
    pillars: dict[str, Floats]
    reasons: pd.Series  # why each of the other rows has no score, by row
    notes: list[str]


class IndexModel(SavedModel):
    """An index on stored scales and weights. An object's score depends on its own cells alone.

    source, objects  the table that it was fitted on, and how many objects were ranked there
    where            the requirements
    shape, rules     how that table's rows became objects, and its rule for gaps
    weighting        serves only the refit of the drift check
    earlier          the scores that the index gave then
    """

    format: Literal[2] = 2
    kind: Literal["index"] = "index"
    method: FixableMethod
    params: ByPlain[Any] = EMPTY
    source: str
    objects: Annotated[int, Field(ge=2)]
    notes: tuple[str, ...] = ()
    where: Plains = ()
    shape: Shape = Field(default_factory=Shape)
    rules: Objects = Field(default_factory=Objects)
    terms: Annotated[tuple[Term, ...], Field(min_length=1)]
    groups: tuple[Group, ...] = ()
    weighting: Weighting = Field(default_factory=Weighting)
    earlier: Earlier | None = None

    @model_validator(mode="after")
    def _can_score(self) -> Self:
        if not self.coefficients.any():
            raise ValueError("Every coefficient is 0.")
        if len({each.name for each in self.criteria}) < len(self.terms):
            raise ValueError("A criterion is listed twice.")
        Study.parse({"criteria": self.criteria, "groups": self.groups}, "The model")
        return self

    @property
    def criteria(self) -> list[Criterion]:
        return [each.fitted.settings for each in self.terms]

    @property
    def coefficients(self) -> Floats:
        return np.array([each.coefficient for each in self.terms])

    @property
    def weights(self) -> pd.Series:
        """Each criterion's coefficient. Those of `pca` have unit length; the others sum to 1."""
        return pd.Series(self.coefficients, [each.name for each in self.criteria], name="weight")

    @property
    def scale(self) -> Scale:
        free = -np.inf, np.inf
        low, high = np.array([each.fitted.clip or free for each in self.terms]).T
        return Scale(
            origin=np.array([each.origin for each in self.terms]),
            span=np.array([each.span for each in self.terms]),
            low=low,
            high=high,
            reciprocal=np.array([each.reciprocal for each in self.terms]),
        )

    def recipe(self) -> Study:
        return Study().changed(
            input={"derive": self.derive},
            shape=self.shape.changed(row_by_row=not self.shape.reshapes),
            objects=self.rules,
            criteria=self.criteria,
            groups=self.groups,
            weighting=self.weighting,
        )

    def score_rows(self, table: Table, rows: Integers) -> ModelScores:
        return self.summary_of(self.index_rows(table, rows), table, rows)

    def summary_of(self, indexed: Indexed, table: Table, rows: Integers) -> ModelScores:
        """What `indexed` says of `rows`, which may be only some of its own."""
        scores = np.full(len(table.frame), np.nan)
        scores[indexed.completed.rows] = indexed.scores
        reasons = indexed.reasons[indexed.reasons.index.isin(rows)]
        reasons = reasons.set_axis(table.frame.index[reasons.index.astype(int)])
        return ModelScores(scores[rows], reasons, [*self.notes, *indexed.notes])

    def index_rows(self, table: Table, rows: Integers) -> Indexed:
        """`score_rows`, with the steps on the way."""
        self._check_columns(table)
        refused, requirement_notes = failed_requirements(table, rows, Objects(where=self.where))
        admitted = np.setdiff1d(rows, refused.index.astype(int)) if len(refused) else rows
        fitted = [each.fitted for each in self.terms]
        completed, values = transform(fitted, table, admitted, self.rules_for(table))
        objects = completed.readings.objects[completed.ranked]
        self._check_reciprocals(values, objects)
        scores, pillars, floored = self._scores(values)
        if not np.isfinite(scores).all():
            label = objects[np.isfinite(scores).argmin()]
            raise TableError(f"The values of '{label}' are too large to compute with.")
        reasons = pd.concat([refused, completed.unranked]).sort_index()
        notes = [*requirement_notes, *_gap_notes(completed), *_floor_notes(objects[floored])]
        return Indexed(completed, values, scores, pillars, reasons, notes)

    def _check_columns(self, table: Table) -> None:
        columns = [*table.names, *table.frame]
        needed = [name for each in self.criteria for name in (each.name, each.denominator) if name]
        if missing := [name for name in dict.fromkeys(needed) if name not in columns]:
            text = f"{table.source} lacks {listing(missing, 12)}, which the model needs by name."
            if len(missing) < len(needed) / 2 + 1:  # else it is another kind of table altogether
                text += " " + unknown("column", missing[0], columns)
            raise TableError(text)

    def _check_reciprocals(self, values: Floats, objects: pd.Index) -> None:
        wrong = np.argwhere((values <= 0) & self.scale.reciprocal)
        if len(wrong):
            row, j = wrong[0]
            raise TableError(
                f"'{self.criteria[j].name}' is {values[row, j]:g} for '{objects[row]}', but the"
                " model's scaling needs positive values. Correct the cell, leave the object out, or"
                " fit a new model.",
                settings=["input.corrections", "objects.exclude"],
            )

    def rules_for(self, table: Table) -> Objects:
        """A table without the column of periods or of gap groups cannot have gaps filled by it."""
        rules, present = self.rules, {None, *table.names, *table.frame}
        undated = rules.period not in present
        if rules.gap_group not in present or (undated and rules.gaps in OVER_TIME):
            rules = rules.changed(**gap_changes(rules, {"gaps": "unranked"}))
        return rules.changed(period=None) if undated else rules

    def _scores(self, values: Floats) -> tuple[Floats, dict[str, Floats], Booleans]:
        """The index, its groups, and the rows that fell off the bottom of a geometric scale."""
        gaps = np.isnan(values) if self.rules.gaps == "own-average" else None
        if self.method != "composite" and gaps is None:
            return self.scale.total(values, self.coefficients), {}, np.zeros(len(values), bool)
        tree, table = tree_of(self.criteria, self.groups), self.scale.table(values)
        below = (table < 0) & tree.in_geometric
        table = lifted(np.where(below, 0, table), np.array([each.floor for each in self.terms]))
        scores, pillars = aggregate(tree, table, self.coefficients, gaps)
        out_of = float(self.params.get("out_of", 1))
        held = [group.name for group in self.groups if group.name in pillars]
        pillars = {name: out_of * pillars[name] for name in held}
        floored = np.asarray(below.any(axis=1))
        return out_of * scores, pillars if self.method == "composite" else {}, floored


def _gap_notes(completed: Completed) -> list[Note]:
    notes = []
    if len(filled := completed.filled):
        over_time = completed.settings.gaps in OVER_TIME
        how = (
            "from the same object's other periods"
            if over_time
            else "with the model's stored values"
        )
        text = (
            f"Filled {count(len(filled), 'gap')} {how}, for {listing(filled['object'].unique())}."
        )
        notes.append(Note(text, "gaps"))
    if len(unscored := completed.readings.objects[~completed.ranked]):
        text = f"Gaps leave {count(len(unscored), 'object')} unscored: {listing(unscored)}."
        notes.append(Note(text, "gaps", "warning"))
    return notes


def _floor_notes(objects: pd.Index) -> list[Note]:
    if objects.empty:
        return []
    text = (
        "A geometric mean cannot go below the stored worst value, so a worse one counts as that,"
        f" for {listing(objects)}."
    )
    return [Note(text, "bounds", "warning")]
