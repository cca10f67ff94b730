"""Finding the table: a file, a bundled example, a Table or a DataFrame."""

from collections.abc import Collection
from dataclasses import fields
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from workbench.files import bundled_folder
from workbench.messages.errors import StudyError, TableError, unknown
from workbench.pipeline.corrections import corrected
from workbench.pipeline.derived import with_derived
from workbench.study.file import load_study
from workbench.study.input import Input
from workbench.study.study import Study
from workbench.tables.content import Source, bytes_of, name_of
from workbench.tables.draft import RowQuestion
from workbench.tables.frames import from_frame
from workbench.tables.options import ReadOptions
from workbench.tables.percentages import as_when_fitted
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
        if study and study.input.percent_cells == "stored":  # its targets are written as fractions
            source["percent_cells"] = "stored"
    return (study or Study()).changed(input=source)


def load_table(data: Data, settings: Input, excluded: Collection[str] = ()) -> Table:
    """Read the table that `settings` name, unless `data` is one already."""
    if isinstance(data, Table):
        return as_when_fitted(data, {}, settings.percent_cells)
    if isinstance(data, pd.DataFrame):
        return from_frame(data)
    if data is not None and not isinstance(data, str | Path):
        raise TableError(
            f"A table is a path, a Table or a pandas DataFrame, not a {type(data).__name__}."
        )
    path = source_path(data, settings)
    # Standard input can be read only once, and an answered question reads again.
    source = bytes(bytes_of(path)) if path == "-" and excluded else path
    return read_answering(source, settings, excluded, name_of(path))


def read_answering(source: Source, settings: Input, excluded: Collection[str], name: str) -> Table:
    """Read a file. A doubtful row that the user leaves out by name needs no question."""
    options = read_options(settings)
    while True:
        try:
            return read(source, source_name=name, **options)
        except RowQuestion as question:
            answers = dict(options["rows"] or {})
            if question.key not in excluded or question.key in answers:
                raise
            options["rows"] = answers | {question.key: "skip"}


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
    """The keywords of `read`."""
    return {each.name: getattr(settings, each.name) for each in fields(ReadOptions)}


def working_table(table: Table, study: Study) -> Table:
    """The table with the study's corrections and derived columns."""
    table = corrected(table, study.input.corrections)
    return with_derived(table, study.input.derive, study.objects)
