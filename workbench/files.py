"""Reading and writing the small files that users keep. A write is whole or not at all."""

import os
import secrets
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from workbench.messages.errors import WorkbenchError

LARGEST_SETTINGS_FILE = 20_000_000


def bundled_folder(name: str) -> Path:
    """`methods` or `datasets`: inside the package once installed, beside it in a checkout."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name


def read_settings(source: str | Path | bytes, kind: str) -> str:
    """The text of a study or model file, from its path or its bytes."""
    name = f"The {kind}" if isinstance(source, bytes) else f"The {kind} {source}"
    try:
        if not isinstance(source, bytes):
            with Path(source).open("rb") as file:
                source = file.read(LARGEST_SETTINGS_FILE + 1)
        if len(source) > LARGEST_SETTINGS_FILE:
            raise WorkbenchError(
                f"{name} is over {LARGEST_SETTINGS_FILE // 10**6} MB. Is it the right file?"
            )
        return source.decode("utf-8-sig")
    except OSError as error:
        raise WorkbenchError(f"{name} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise WorkbenchError(f"{name} is not UTF-8 text. Is it the right file?") from None


def check_writable(path: str | Path, inputs: Iterable[str | Path | None] = ()) -> None:
    """Refuse a path that is an input file or has no folder, before any work is spent on it."""
    path = Path(path)
    if path.exists() and any(
        each and Path(each).exists() and path.samefile(each) for each in inputs
    ):
        raise WorkbenchError(
            f"{path} is an input file and will not be replaced. Choose another name."
        )
    if not path.parent.is_dir():
        raise WorkbenchError(f"{path} cannot be written: there is no folder {path.parent}.")
    if path.exists() and not path.is_file():
        raise WorkbenchError(f"{path} cannot be written: it is not a file. Choose another name.")


def make_folder(path: Path) -> None:
    try:
        path.mkdir(exist_ok=True)
    except OSError as error:
        raise WorkbenchError(f"The folder {path} cannot be made: {error.strerror}.") from None


def write_settings(path: str | Path, content: bytes, ending: str) -> None:
    """Write a study or a model.

    It may replace an earlier one, but never a file of another kind, such as a table.
    """
    if Path(path).is_file() and Path(os.path.realpath(path)).suffix.lower() != ending:
        raise WorkbenchError(
            f"{path} exists and may be an input file. Choose a name that ends in {ending}."
        )
    write_whole(path, content)


def write_whole(path: str | Path, content: bytes, inputs: Iterable[str | Path | None] = ()) -> None:
    """Write beside `path` and rename, so that an interruption leaves no partial file."""
    check_writable(path, inputs)
    target = Path(os.path.realpath(path))
    partial = target.with_name(f".{secrets.token_hex(6)}.partial")
    try:
        partial.touch(target.stat().st_mode if target.exists() else 0o666)
        partial.write_bytes(content)
        partial.replace(target)
    except OSError as error:
        raise WorkbenchError(f"{path} cannot be written: {error.strerror}.") from None
    finally:
        with suppress(OSError):
            partial.unlink()
