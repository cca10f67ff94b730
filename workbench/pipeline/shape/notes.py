"""What the user should check about a reshaping."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from workbench.arrays import Booleans
from workbench.core.shaped import Repeats
from workbench.messages.errors import StudyError
from workbench.messages.notes import Note
from workbench.messages.wording import count, listing
from workbench.pipeline.shape.leniency import separate_panels
from workbench.pipeline.shape.placement import Placement
from workbench.pipeline.shape.source import UNNAMED
from workbench.study.criteria import Criterion
from workbench.study.study import Study


def shape_notes(
    placed: Placement,
    repeats: Repeats | None,
    criteria: Mapping[str, Criterion],
    counted: Booleans,
    study: Study,
) -> list[Note]:
    settings, notes = study.shape, [_what_was_done(placed, study)]
    if repeats is None:
        return notes
    repeated = [name for name in criteria if name in repeats.columns]
    full = len(repeats.objects) * len(repeats.run_names)
    if not repeats.are_raters and any(len(repeats.columns[name].rows) < full for name in repeated):
        notes += _missing_runs(placed, repeats.counts[repeated][counted], counted, study)
    derived = [name for name in criteria if name in study.input.derive]
    if derived and (settings.combine == "worst" or settings.correct_leniency):
        text = (
            f"{listing(derived)} is derived from combined cells. In a column that is no criterion,"
            " those are plain means."
        )
        notes.append(Note(text, "shape", "warning"))
    if settings.correct_leniency and repeated:
        notes += _leniency_doubts(repeats, [criteria[name] for name in repeated])
    return notes


def _what_was_done(placed: Placement, study: Study) -> Note:
    settings = study.shape
    names = [name for name in placed.name_columns if not name.startswith(UNNAMED)]
    text = f"{count(len(placed.rows), 'row')} make {count(len(placed.objects), 'object')}"
    if names:
        text += f", named by {listing(names)}"
    if placed.criteria is not None:
        text += f", with {count(len(placed.criteria), 'column')} from '{settings.long[0]}'"
    text += "."
    if placed.runs:
        text += f" A cell is the {settings.combine} over '{placed.runs[0].column}'"
        text += ", corrected for leniency." if settings.correct_leniency else "."
    return Note(text, "shape")


def _missing_runs(
    placed: Placement, counts: pd.DataFrame, counted: Booleans, study: Study
) -> list[Note]:
    """An object lacks the runs that another of its group or period has on that criterion."""
    if not len(counts):
        return []
    have = counts.to_numpy()
    expected = have.max(axis=0)
    split = study.objects.by or study.objects.period
    for frame in (placed.names, placed.splits):
        if split in frame:
            groups = frame[split].factorize()[0][counted]
            expected = counts.groupby(groups).transform("max").to_numpy()
    lacking = expected - have
    if not lacking.any():
        return []
    text = (
        f"Missing runs: {int(lacking.sum()):,} of {int(have.sum() + lacking.sum()):,}, from"
        f" {listing(counts.index[lacking.any(axis=1)])}. Each cell rests on the runs that it has,"
        " which flatters an object whose bad runs failed."
    )
    return [Note(text, "missing runs", "warning")]


def _leniency_doubts(repeats: Repeats, criteria: list[Criterion]) -> list[Note]:
    setting, notes = ["shape.correct_leniency"], []
    levels = [each.name for each in criteria if each.is_ordinal]
    if len(levels) == len(criteria):
        raise StudyError(
            f"Leniency cannot be taken off the levels of {listing(levels)}: they are not numbers.",
            settings=setting,
        )
    if levels:
        text = f"The levels of {listing(levels)} are not corrected for leniency."
        notes.append(Note(text, "leniency", "warning", setting))
    rows, raters, _ = map(
        np.concatenate, zip(*(repeats.of(each.name) for each in criteria), strict=True)
    )
    if len(rows) and (panels := separate_panels(rows, raters)) > 1:
        text = (
            f"The raters form {panels:,} panels with no object in common. A harsh panel cannot be"
            " told from one that got weak objects, so the correction holds only within each."
        )
        notes.append(Note(text, "leniency", "warning", setting))
    return notes
