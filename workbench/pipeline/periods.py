"""The same objects over time: one scale from all periods together, and ranks within each."""

from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.core.comparison import Comparison
from workbench.core.selection import Selection
from workbench.messages.errors import NothingToRank, StudyError
from workbench.messages.notes import Note
from workbench.pipeline.contests import Run, announce, rank_contest, rank_each
from workbench.pipeline.period_order import order_notes
from workbench.pipeline.select import group_named
from workbench.pipeline.shape.source import UNNAMED, plain_names
from workbench.tables.table import Table


def rank_periods(run: Run, selection: Selection) -> Comparison:
    """The chosen period's comparison, which holds those of all periods."""
    column, only = str(run.study.objects.period), run.study.objects.only
    names = plain_names(run.shaped.table, without=[column]).to_numpy(object)
    _refuse_repeated_names(names, selection, column)
    if run.shaped.table.names.empty:  # or the labels, which now change, would be the only names
        named = replace(run.shaped.table, names=pd.DataFrame({UNNAMED: names}))
        run = replace(run, shaped=replace(run.shaped, table=named))
    dated = _dated_labels(run.shaped.table, names, selection)
    pooled = _relabelled(run, dated).prepare(selection)
    announce(run, pooled.problem, [pooled.problem.n])
    if run.cache is None:  # a method that measures then scores all periods only once
        run = replace(run, cache={})
    periods: dict[str, Comparison] = {}

    def rank(period: str, members: Selection) -> Comparison:
        if (ranked := np.isin(members.admitted, pooled.rows).sum()) < 2:
            raise NothingToRank(f"Ranking takes at least two objects, and the period has {ranked}.")
        labels = dated.copy()
        labels[members.kept] = names[members.kept]
        own = _relabelled(run.only(period), labels)
        part = pooled.part(members.admitted, own.shaped.table.frame.index)
        result = rank_contest(own, members, part, pooled)
        return replace(result, periods=periods, period=period)

    ranked, notes = rank_each(selection, rank)
    periods.update(ranked)
    chosen = list(selection.groups)[-1] if only is None else group_named(selection, column, only)
    if chosen not in periods:
        raise NothingToRank(
            f"Fewer than two objects can be ranked in {chosen}. Choose another period.",
            settings=["objects.only"],
        )
    doubts = [*order_notes(run.shaped.table, column), *_correction_notes(run, names, selection)]
    return replace(periods[chosen], settled=run.to_save, notes=[*pooled.notes, *doubts, *notes])


def _refuse_repeated_names(names: np.ndarray, selection: Selection, column: str) -> None:
    if not selection.groups:
        raise NothingToRank(f"No object has a value in '{column}'.", settings=["objects.period"])
    every_name = names[selection.kept]
    if len(selection.groups) > 1 and len(set(every_name)) == len(every_name):
        raise StudyError(
            f"No object occurs in two periods of '{column}'. Say which column names the objects.",
            settings=["input.name", "objects.period"],
        )
    for period, members in selection.groups.items():
        own = pd.Index(names[members.kept])
        if own.has_duplicates:
            raise StudyError(
                f"'{own[own.duplicated()][0]}' occurs more than once in {period}. An object needs "
                "one row a period: name the objects by more columns, or say that the rows repeat.",
                settings=["input.name", "shape.repeat"],
            )


def _dated_labels(table: Table, names: np.ndarray, selection: Selection) -> np.ndarray:
    """Labels that hold across all periods, such as "Kuwait 1952"."""
    labels: np.ndarray = table.frame.index.astype("str").to_numpy(object, copy=True)
    # A row that takes no part must not keep a name that a period's own object needs.
    labels += np.where(pd.Index(labels).isin(names), " (left out)", "").astype(object)
    for period, members in selection.groups.items():
        labels[members.kept] = names[members.kept] + f" {period}"
    return labels


def _relabelled(run: Run, labels: np.ndarray) -> Run:
    table, index = run.shaped.table, pd.Index(labels, dtype="str")
    names = table.names.set_axis(index)
    table = replace(table, frame=table.frame.set_axis(index), names=names)
    return replace(run, shaped=replace(run.shaped, table=table))


def _correction_notes(run: Run, names: np.ndarray, selection: Selection) -> list[Note]:
    """Where the reader numbered namesakes, a plain name is the label of only the first row."""
    notes = []
    labels = run.shaped.table.frame.index
    for name in dict.fromkeys(each.object for each in run.study.input.corrections):
        if (names == name).sum() < 2 or name not in labels:
            continue
        row = labels.get_loc(name)
        for period, members in selection.groups.items():
            if row in members.kept:
                text = (
                    f"The correction of '{name}' holds for {period} only. For another period, add "
                    "that to the name."
                )
                notes.append(Note(text, "corrections", "warning", ["input.corrections"]))
    return notes
