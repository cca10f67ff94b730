"""The study file: a Study as TOML."""

import os
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import tomli_w

from workbench.files import bundled_folder, read_settings, write_settings
from workbench.messages.errors import StudyError
from workbench.study.migration import FORMAT
from workbench.study.study import Study

_FILES = (("input", "path"), ("shape", "join"))  # the settings that name a file


def load_study(source: str | Path | bytes) -> Study:
    """Read a study file of this or an earlier format.

    Args:
        source: A path, or a file's bytes. The files that a study names are relative to it. One
            given as bytes, such as an upload, loses their paths: it cannot make us read a file.

    Returns:
        The Study, to pass to `compare` as `study`.
    """
    owner = "The study" if isinstance(source, bytes) else str(source)
    try:
        data = tomllib.loads(read_settings(source, "study"))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise StudyError(f"{owner} is not valid TOML: {error}.") from None
    if "format" not in data:
        raise StudyError(f"{owner} must start with the line 'format = {FORMAT}'.")
    if data["format"] not in range(1, FORMAT + 1):
        raise StudyError(
            f"{owner} has format {data['format']!r}; this version reads formats up to {FORMAT}."
        )
    study = Study.parse(data, owner)
    if study.provenance:  # it was saved from a result, so a weight that it leaves out is 1
        study = study.changed(
            criteria=[each.changed(weight=each.weight) for each in study.criteria]
        )
    if isinstance(source, bytes):
        return _with_paths(study, lambda path: None)
    return _with_paths(study, lambda path: str(Path(source).absolute().parent / path))


def study_text(study: Study) -> str:
    """The study as TOML, without the settings that are empty or neutral."""
    data = study.model_dump(mode="json", exclude_defaults=True, exclude_none=True)
    if study.provenance is None:  # a weight of 1 that was given must override a file's own
        for criterion, settings in zip(study.criteria, data.get("criteria", ()), strict=True):
            if "weight" in criterion.model_fields_set:
                settings["weight"] = criterion.weight
    params = data.get("methods", {}).pop("params", {})
    for key, values in params.items():
        if given := {name: value for name, value in values.items() if value is not None}:
            data["methods"].setdefault("params", {})[key] = given
    # An optional section says that its analysis is wanted, even when it is empty.
    always = [name for name, each in Study.model_fields.items() if each.default is not None]
    data = {name: value for name, value in data.items() if value or name not in always}
    return tomli_w.dumps({"format": FORMAT, **data})


def save_study(study: Study, path: str | Path) -> None:
    """Write a study file. It names its tables relative to itself.

    Args:
        study: A Study, such as `result.study`.
        path: The file to write, which ends in .toml.

    >>> import tempfile, workbench as wb
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     save_study(wb.compare("cars", methods="sar").study, f"{folder}/cars.toml")
    ...     load_study(f"{folder}/cars.toml").methods.run
    ('sar',)
    """
    study = getattr(study, "study", study)  # a result stands for its study
    folder = Path(path).absolute().parent

    def relative(table: str) -> str:
        if Path(table).absolute().drive != folder.drive:
            return table
        return Path(os.path.relpath(Path(table).resolve(), folder.resolve())).as_posix()

    write_settings(path, study_text(_with_paths(study, relative)).encode(), ".toml")


def _with_paths(study: Study, change: Callable[[str], str | None]) -> Study:
    changes: dict[str, Any] = {}
    for section, setting in _FILES:
        path = getattr(getattr(study, section), setting)
        if path is not None and not _is_bundled(path, study):
            changes[section] = {setting: change(path)}
    return study.changed(**changes)


def _is_bundled(path: str, study: Study) -> bool:
    """An example's second table goes by its bare name, wherever the package is installed."""
    bundled = (each.name for each in bundled_folder("datasets").glob("*.csv"))
    return study.input.example is not None and path in bundled
