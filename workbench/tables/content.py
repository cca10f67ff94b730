"""A file's bytes and name, from a path, standard input or an open file."""

import mmap
import os
import sys
from pathlib import Path
from typing import BinaryIO

from workbench.messages.errors import TableError
from workbench.tables.limits import MAX_BYTES, check_limit

Source = str | Path | bytes | BinaryIO
Content = bytes | mmap.mmap
MAPPED_BYTES = 10_000_000  # a larger file is mapped, not copied


def name_of(source: Source) -> str:
    if isinstance(source, str) and source == "-":
        return "standard input"
    path = source if isinstance(source, str | os.PathLike) else getattr(source, "name", None)
    return Path(path).name or str(path) if isinstance(path, str | os.PathLike) else "the file"


def bytes_of(source: Source) -> Content:
    data: Content
    if isinstance(source, bytes):
        data = source
    elif not isinstance(source, str | os.PathLike):
        data = _read_all(source)
    elif source == "-":
        data = _read_all(sys.stdin.buffer)
    else:
        try:
            path = Path(source).expanduser()
            check_limit(size := path.stat().st_size, MAX_BYTES, "bytes")
            with path.open("rb") as file:
                data = (
                    mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
                    if size > MAPPED_BYTES
                    else _read_all(file)
                )
        except (OSError, ValueError) as error:
            why = getattr(error, "strerror", None) or error
            raise TableError(
                f"Cannot open '{source}' ({why}). Check the file's name and folder."
            ) from error
    check_limit(len(data), MAX_BYTES, "bytes or more")
    return data


def _read_all(file: BinaryIO) -> bytes:
    parts, size = [], 0
    while part := file.read(1 << 24):
        parts.append(part.encode() if isinstance(part, str) else part)
        check_limit(size := size + len(part), MAX_BYTES, "bytes or more")
    return b"".join(parts)
