"""Finding the table: a file, a bundled example, a Table or a DataFrame."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from workbench.arrays import Floats
from workbench.expressions import ExpressionError, depends_on_other_rows, evaluate
from workbench.files import bundled_folder
from workbench.messages.errors import StudyError, TableError, unknown
from workbench.pipeline.corrections import corrected
from workbench.pipeline.select import kept_rows
from workbench.study.file import load_study
from workbench.study.input import Input
from workbench.study.objects import Objects
from workbench.study.study import Study
from workbench.tables.frames import from_frame
from workbench.tables.read import read
from workbench.tables.table import Table

Data: TypeAlias = str | Path | Table | pd.DataFrame | None
OPENING_EXAMPLE = "cars"


@cache
def example_names() -> tuple[str, ...]:
    names = sorted(path.stem for path in bundled_folder("datasets").glob("*.toml"))
    return tuple(sorted(names, key=lambda name: name != OPENING_EXAMPLE))


def example_study(name: str) -> Study:
    if name not in example_names():
        raise StudyError(unknown("example", name, example_names()))
    return load_study(bundled_folder("datasets") / f"{name}.toml")


def list_examples() -> dict[str, Study]:
    """The bundled examples' studies, by the name that `compare` takes in place of a path."""
    return {name: example_study(name) for name in example_names()}


def name_source(data: Data, study: Study | None) -> Study:
    """The study with `data` as its source. An example brings its own study unless one is given."""
    study = study if study is None or isinstance(study, Study) else Study.parse(study, "The study")
    if data is None:
        return study or Study()
    source: dict[str, Any] = {"path": None, "example": None}
    if isinstance(data, str) and data in example_names() and not Path(data).is_file():
        study, source["example"] = study or example_study(data), data
    elif isinstance(data, str | Path) and str(data) != "-":
        source["path"] = str(Path(data).expanduser().absolute())
    elif isinstance(data, Table):
        source |= data.recipe
    return (study or Study()).changed(input=source)


def load_table(data: Data, settings: Input) -> Table:
    """Read the table that `settings` name, unless `data` is one already."""
    if isinstance(data, Table):
        return data
    if isinstance(data, pd.DataFrame):
        return from_frame(data)
    if data is not None and not isinstance(data, str | Path):
        raise TableError(
            f"A table is a path, a Table or a pandas DataFrame, not a {type(data).__name__}."
        )
    return read(source_path(data, settings), **read_options(settings))


def source_path(data: str | Path | None, settings: Input) -> str | Path:
    if settings.example is not None:
        example_study(settings.example)
        return bundled_folder("datasets") / f"{settings.example}.csv"
    if (
        isinstance(data, str)
        and data != "-"
        and Path(data).stem == data
        and not Path(data).exists()
    ):
        raise TableError(unknown("file or example", data, example_names()))
    if (path := data or settings.path) is None:
        raise StudyError(
            "There is no table to rank. Name a file or an example, or a study that names one."
        )
    return path


def read_options(settings: Input) -> dict[str, Any]:
    return settings.model_dump(include={"sheet", "header_row", "name", "transposed", "decimal"})


def working_table(table: Table, study: Study) -> Table:
    """The table with the study's corrections and derived columns."""
    table = corrected(table, study.input.corrections)
    for name, expression in study.input.derive.items():
        if name in table.frame or name in table.names:
            raise StudyError(
                f"The table already has a column '{name}'. Give the derived one another name."
            )
        frame = table.frame.copy(deep=False)
        frame[name] = _derived(expression, table, study.objects)
        table = replace(table, frame=frame)
    return table


def _derived(expression: str, table: Table, filters: Objects) -> Floats:
    """A cell that is no number does not matter in an object that is left out."""
    try:
        return evaluate(expression, table)
    except ExpressionError:
        if depends_on_other_rows(expression, table):
            raise
    keep = {
        name: values
        for name, values in filters.keep.items()
        if name in table.frame or name in table.names
    }
    rows, values = (
        kept_rows(table, filters.changed(keep=keep))[0],
        np.full(len(table.frame), np.nan),
    )
    values[rows] = evaluate(expression, table, rows)
    return values
