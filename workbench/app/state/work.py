"""A piece of work at one moment: its tables and its study, and nothing else."""

import sys
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import sha256
from pathlib import Path, PureWindowsPath
from typing import Literal

from workbench.files import bundled_folder
from workbench.messages.errors import TableError
from workbench.pipeline.sources import example_study, source_path
from workbench.study.file import load_study, study_text
from workbench.study.input import Input
from workbench.study.study import Study

Role = Literal["main", "join", "later"]
PASTED = "pasted-table.txt"


@dataclass(frozen=True)
class Origin:
    """A table's file. `example` is the name of the bundled example that it is.

    `sheet` is the one chosen in a table to score, of which the study says nothing.
    """

    name: str
    content: bytes = field(repr=False, compare=False)
    example: str | None = None
    sheet: str | None = None
    digest: str = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "digest", sha256(self.content).hexdigest())

    @property
    def as_input(self) -> dict[str, str | None]:
        """How a study that is saved beside this file names it."""
        return {"path": None if self.example else self.name, "example": self.example}

    @classmethod
    def named(cls, file: str | None, settings: Input) -> "Origin":
        """The file, or else the file or example that `settings` name, as it is now."""
        path = source_path(file, settings)
        if path == "-":
            return cls("standard input", sys.stdin.buffer.read())
        return cls.of_file(Path(path), settings.example)

    @classmethod
    def of_file(cls, path: Path, example: str | None = None) -> "Origin":
        try:
            return cls(path.name, path.expanduser().read_bytes(), example)
        except OSError as error:
            raise TableError(f"{path} cannot be read: {error.strerror}.") from None


Tables = Mapping[Role, Origin]


@dataclass(frozen=True, eq=False)
class Work:
    """`study` has every setting that the user gave, also those that do not fit these tables."""

    tables: Tables
    study: Study

    @property
    def main(self) -> Origin:
        return self.tables["main"]

    @cached_property
    def study_file(self) -> bytes:
        return study_text(self.study).encode()

    def with_study(self, study: Study) -> "Work":
        return replace(self, study=study)

    def with_table(self, role: Role, origin: Origin | None) -> "Work":
        tables = {**self.tables, role: origin}
        return replace(self, tables={key: each for key, each in tables.items() if each})


def study_in(content: bytes) -> Study:
    """An uploaded or stored study. Of its table to join it keeps the name, to ask the user for."""
    study = load_study(content)
    joined = tomllib.loads(content.decode("utf-8-sig")).get("shape", {}).get("join")
    return study.changed(shape={"join": PureWindowsPath(str(joined)).name}) if joined else study


def work_named(file: str | None, study: Study) -> Work:
    """The work on a file or an example that the user named when starting the program."""
    main = Origin.named(file, study.input)
    work = Work({"main": main}, study)
    if study.shape.join is None:
        return work
    second = Path(study.shape.join)
    if main.example and not second.is_absolute():
        second = bundled_folder("datasets") / second
    return work.with_table("join", Origin.of_file(second))


def example_work(name: str) -> Work:
    return work_named(None, example_study(name))
