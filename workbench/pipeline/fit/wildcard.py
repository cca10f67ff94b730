"""What is said of '*' goes to every column that it fits."""

from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np

from workbench.messages.errors import StudyError
from workbench.messages.notes import Note
from workbench.messages.wording import listing
from workbench.pipeline.fit.keywords import Layer, Settings
from workbench.study.criteria import Criterion
from workbench.tables.factors import are_shares
from workbench.tables.table import Table

DEFINING = ("direction", "levels", "target", "marks")
NO_ORDER = "text needs an order of its levels"
NOT_AMOUNTS = "dates, durations and truth values are criteria only when named"


def is_defined(settings: Settings) -> bool:
    """Whether the settings say which way is better. More marks are, unless they say otherwise."""
    return any(settings.get(key) not in (None, ()) for key in DEFINING)


def give_to_all(
    merged: Layer,
    for_all: Settings,
    own: Layer,
    table: Table,
    ignored: Collection[str],
    busy: Collection[str],
) -> list[Note]:
    """Change `merged`, and name the columns left out.

    An order, a direction or a target makes criteria of the free columns. Any other setting goes to
    each criterion that can take it, unless it has its `own` from an option.
    """
    rest = dict(for_all)
    free = [name for name in table.frame if name not in ignored]
    if "levels" in rest:
        _give_levels(merged, rest.pop("levels"), table, [name for name in free if name not in busy])
    sense: Settings = {key: rest.pop(key) for key in ("direction", "target") if key in rest}
    if "marks" in rest and not sense and not _takers(merged, own, ignored, "marks", rest["marks"]):
        sense = {"direction": "max"}
        free = [name for name in free if not _is_words(table, name)]  # nobody takes them for marks
    # Where a file's weights add up to the whole, its other columns are results, such as a rank.
    all_weighed = "weight" not in rest and are_shares(np.array([*table.weights.values()], float))
    notes = _give_sense(merged, sense, table, free, busy, all_weighed) if sense else []
    for setting, value in rest.items():
        takers = _takers(merged, own, ignored, setting, value)
        for name in takers:
            merged[name][setting] = value
        criteria = [name for name in merged if name not in ignored and is_defined(merged[name])]
        lacking = [name for name in criteria if setting not in own.get(name, {})]
        if lacking and not takers:  # the first of them says why
            name = lacking[0]
            Criterion.parse({**merged[name], "name": name, setting: value}, f"Criterion '{name}'")
    return notes


def _is_words(table: Table, name: str) -> bool:
    return table.kind_of(name) == "text" and name not in table.unclear_columns


def _takers(
    merged: Layer, own: Layer, ignored: Collection[str], setting: str, value: object
) -> list[str]:
    takers = []
    for name, settings in merged.items():
        if name in ignored or not is_defined(settings) or setting in own.get(name, {}):
            continue
        try:
            Criterion.parse({**settings, "name": name, setting: value})
        except StudyError:
            continue
        takers.append(name)
    return takers


def _give_levels(merged: Layer, levels: Sequence[str], table: Table, free: list[str]) -> None:
    levels = Criterion.parse({"name": "*", "levels": levels}, "Criterion '*'").levels
    numeric, fitting = set(table.numeric_columns), 0
    for name in free:
        settings = merged.get(name, {})
        if settings.get("levels") or (name in numeric and is_defined(settings)):
            continue
        held, matching = table.frame[name].count(), table.matches(name, levels).sum()
        # A question with a stray answer is taken in, and refused with its cell, not passed over.
        if matching and matching >= (held if name in numeric else held / 2):
            turned = settings.get("direction") == "min"  # a question that is put the other way
            merged[name] = settings | {"direction": "max", "levels": levels[:: -1 if turned else 1]}
            fitting += 1
    if not fitting:
        raise StudyError(
            f"No free column holds the levels {listing(levels, most=12)}. Check their spelling.",
            settings=["criteria.levels"],
        )


def _give_sense(
    merged: Layer,
    sense: Settings,
    table: Table,
    free: list[str],
    busy: Collection[str],
    all_weighed: bool,
) -> list[Note]:
    numeric, left_out = {*table.numeric_columns, *table.unclear_columns}, defaultdict(list)
    for name in free:
        settings = merged.get(name, {})
        if is_defined({**settings, "marks": None}):
            continue
        if name in busy and not settings:
            left_out["the study has another use for them"].append(name)
        elif name not in numeric and not settings:
            text = table.kind_of(name) == "text"
            left_out[NO_ORDER if text else NOT_AMOUNTS].append(name)
        elif not table.frame[name].count():
            left_out["there are no values"].append(name)
        elif all_weighed and not settings:
            left_out["the file gives all the weight to other columns"].append(name)
        else:
            merged[name] = sense | settings
    return [
        Note(f"'*' leaves out {listing(names)}: {why}.", "criteria")
        for why, names in left_out.items()
    ]
