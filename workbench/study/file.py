"""The study file: a Study as TOML."""

import os
import tomllib
from pathlib import Path

import tomli_w

from workbench.files import read_settings, write_settings
from workbench.messages.errors import StudyError
from workbench.study.study import FORMAT, Study


def load_study(source: str | Path | bytes) -> Study:
    """Read a study file. Its table's path is relative to the file.

    A study given as bytes, such as an upload, has its path removed: it cannot make the program read
    a file.
    """
    owner = "The study" if isinstance(source, bytes) else str(source)
    try:
        data = tomllib.loads(read_settings(source, "study"))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise StudyError(f"{owner} is not valid TOML: {error}.") from None
    if "format" not in data:
        raise StudyError(f"{owner} must start with the line 'format = {FORMAT}'.")
    if data["format"] != FORMAT:
        raise StudyError(
            f"{owner} has format {data['format']!r}; this version reads format {FORMAT}."
        )
    study = Study.parse(data, owner)
    if study.input.path is None:
        return study
    path = (
        None
        if isinstance(source, bytes)
        else str(Path(source).absolute().parent / study.input.path)
    )
    return study.changed(input={"path": path})


def study_text(study: Study) -> str:
    """The study as TOML, with every setting that has a value."""
    data = study.model_dump(mode="json", exclude_none=True)
    data["methods"]["params"] = {
        key: {name: value for name, value in params.items() if value is not None}
        for key, params in data["methods"]["params"].items()
    }
    return tomli_w.dumps(data)


def save_study(study: Study, path: str | Path) -> None:
    """Write a study file, such as `result.study`. It names its table relative to itself."""
    study = getattr(study, "study", study)  # a result stands for its study
    table = study.input.path
    if table is not None and Path(table).absolute().drive == Path(path).absolute().drive:
        relative = os.path.relpath(Path(table).resolve(), Path(path).absolute().parent.resolve())
        study = study.changed(input={"path": Path(relative).as_posix()})
    write_settings(path, study_text(study).encode(), ".toml")
