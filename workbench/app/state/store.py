"""Work kept on disk, in the user's data folder, where only they can read it.

Each piece of work is a folder. Its `work.json` lists the steps that Undo goes back through, and
names each table and study by the checksum under which it lies beside it. Finished results of long
work lie there too. All of it is data: reading it runs no code.
"""

import json
import os
import re
import secrets
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from hashlib import sha256
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from platformdirs import user_data_path

from workbench.app.state.work import Origin, Work, study_in
from workbench.messages.errors import WorkbenchError

FORMAT = 1
MOST_BYTES = 500_000_000  # of all work together; the oldest goes first
MOST_BYTES_EACH = 200_000_000
MOST_KEPT = 100
INDEX = "work.json"
_UNREADABLE = (OSError, ValueError, LookupError, TypeError, WorkbenchError)


@dataclass(frozen=True)
class Stored:
    """`steps` end with the present one. `stamp` changes with every save."""

    steps: list[Work]
    focus: str | None
    stamp: str


@dataclass(frozen=True)
class Entry:
    """A line in the list of recent work."""

    id: str
    table: str
    title: str
    changed: datetime


def folder() -> Path:
    given = os.environ.get("WORKBENCH_DATA")
    return (Path(given) if given else user_data_path("ranking-workbench", appauthor=False)) / "work"


def new_id() -> str:
    return secrets.token_hex(8)


def is_id(text: str) -> bool:
    return bool(re.fullmatch("[0-9a-f]{16}", text))


def save(work_id: str, steps: Sequence[Work], focus: str | None) -> str:
    """Keep the work, with as many of its latest steps as the limit allows. Returns its stamp."""
    files: dict[str, bytes] = {}
    listed: list[dict[str, Any]] = []
    for step in reversed(steps):
        entry, contents = _described(step)
        if sum(map(len, (files | contents).values())) > MOST_BYTES_EACH:
            break
        files |= contents
        listed.insert(0, entry)
    if not listed:
        raise WorkbenchError(f"Its tables are over the limit of {MOST_BYTES_EACH // 10**6} MB.")
    index = {
        "format": FORMAT,
        "stamp": new_id(),
        "title": steps[-1].study.title,
        "focus": focus,
        "steps": listed,
    }
    place = folder() / work_id
    try:
        for each in (folder().parent, folder(), place):
            each.mkdir(mode=0o700, parents=True, exist_ok=True)
        present = {path.name for path in place.iterdir()}
        for name in files.keys() - present:
            _write(place / name, files[name])
        _write(place / INDEX, json.dumps(index).encode())
        for name in present - files.keys():
            if name.endswith((".table", ".toml")):
                (place / name).unlink()
        if any(name.endswith(".table") for name in files.keys() - present):
            _make_room(work_id)
    except OSError as error:
        raise WorkbenchError(f"{place} cannot be written: {error.strerror}.") from None
    return str(index["stamp"])


def load(work_id: str) -> Stored | None:
    """The work, or None if it is gone or damaged."""
    place = folder() / work_id

    @cache
    def origin(name: str, file: str, example: str | None, sheet: str | None) -> Origin:
        return Origin(name, _read_checked(place, file), example, sheet)

    def step(entry: dict[str, Any]) -> Work:
        tables = {role: origin(**each) for role, each in entry["tables"].items()}
        return Work(tables, study_in(_read_checked(place, entry["study"])))

    try:
        index = _index(work_id)
        return Stored([step(each) for each in index["steps"]], index["focus"], index["stamp"])
    except _UNREADABLE:
        return None


def stamp_of(work_id: str) -> str | None:
    try:
        return str(_index(work_id)["stamp"])
    except _UNREADABLE:
        return None


def recent(most: int = MOST_KEPT) -> list[Entry]:
    """The latest first."""
    entries = []
    for work_id, changed in _by_age()[:most]:
        with suppress(*_UNREADABLE):
            index = _index(work_id)
            table = index["steps"][-1]["tables"]["main"]
            name = table["example"] or table["name"]
            entries.append(Entry(work_id, name, index["title"], datetime.fromtimestamp(changed)))
    return entries


def forget(work_id: str) -> None:
    try:
        shutil.rmtree(folder() / work_id)
    except FileNotFoundError:
        return
    except OSError as error:
        raise WorkbenchError(f"{error.filename} cannot be removed: {error.strerror}.") from None


def forget_all() -> None:
    for work_id, _ in _by_age():
        forget(work_id)


def save_result(work_id: str, slot: str, content: bytes) -> None:
    """Keep a finished result if there is room. It can always be worked out again."""
    with suppress(OSError):
        if _size(work_id) + len(content) <= MOST_BYTES_EACH:
            _write(_result_path(work_id, slot), content)
            _make_room(work_id)


def load_result(work_id: str, slot: str) -> bytes | None:
    try:
        return _result_path(work_id, slot).read_bytes()
    except OSError:
        return None


def copy_results(source_id: str, target_id: str) -> None:
    with suppress(OSError):
        for path in (folder() / source_id).glob("*.result"):
            _write(folder() / target_id / path.name, path.read_bytes())


def _result_path(work_id: str, slot: str) -> Path:
    return folder() / work_id / f"{sha256(slot.encode()).hexdigest()}.result"


def _described(step: Work) -> tuple[dict[str, Any], dict[str, bytes]]:
    """A step's entry in the index, and the files that the entry names."""
    study_name = f"{sha256(step.study_file).hexdigest()}.toml"
    files, tables = {study_name: step.study_file}, {}
    for role, origin in step.tables.items():
        file = f"{origin.digest}.table"
        files[file] = origin.content
        tables[role] = {
            "name": origin.name,
            "file": file,
            "example": origin.example,
            "sheet": origin.sheet,
        }
    return {"study": study_name, "tables": tables}, files


def _index(work_id: str) -> dict[str, Any]:
    index: dict[str, Any] = json.loads((folder() / work_id / INDEX).read_bytes())
    if index["format"] != FORMAT:
        raise ValueError("Another version wrote this work.")
    return index


def _read_checked(place: Path, name: str) -> bytes:
    content = (place / Path(name).name).read_bytes()
    if sha256(content).hexdigest() != Path(name).stem:
        raise ValueError(f"{name} is damaged.")
    return content


def _write(path: Path, content: bytes) -> None:
    """Whole or not at all. A temporary file is readable by its owner alone from the start."""
    with NamedTemporaryFile(dir=path.parent, suffix=".partial", delete=False) as file:
        partial = Path(file.name)
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _by_age() -> list[tuple[str, float]]:
    """Each folder's id and time of change, the latest first."""
    found = []
    for place in folder().glob("*"):
        if is_id(place.name):
            with suppress(OSError):  # another tab may have just forgotten it
                found.append((place.name, place.stat().st_mtime))
    return sorted(found, key=lambda each: each[1], reverse=True)


def _size(work_id: str) -> int:
    size = 0
    for path in (folder() / work_id).glob("*"):
        with suppress(OSError):  # another tab may be saving
            size += path.stat().st_size
    return size


def _make_room(present_id: str) -> None:
    total = _size(present_id)
    others = [work_id for work_id, _ in _by_age() if work_id != present_id]
    for place, work_id in enumerate(others, start=2):
        total += _size(work_id)
        if total > MOST_BYTES or place > MOST_KEPT:
            shutil.rmtree(folder() / work_id, ignore_errors=True)
