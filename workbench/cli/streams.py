"""Standard output and error that lose nothing silently: on a full disk, or when one is closed."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

from workbench.messages.errors import WorkbenchError

_NO_ROOM = (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)


@contextmanager
def sound_streams() -> Iterator[None]:
    """Run a command so that output which is not written whole is a WorkbenchError."""
    if sys.stderr is None:
        sys.stderr = _opened(os.open(os.devnull, os.O_WRONLY))
    if sys.stdout is None:
        sys.stdout = _opened(os.open(os.devnull, os.O_RDONLY))  # so that printing is an error
    elif _is_unbuffered(sys.stdout):
        sys.stdout = _opened(sys.stdout.fileno(), sys.stdout.encoding)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        abandon(sys.stdout)
        sys.exit(1)
    except OSError as error:
        if error.errno not in (*_NO_ROOM, errno.EBADF):
            raise
        abandon(sys.stdout)
        raise WorkbenchError(f"The output cannot be written whole: {error.strerror}.") from None


def abandon(stream: TextIO) -> None:
    """Send a failing stream to nowhere, or Python tries it again at exit and prints a trace."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _is_unbuffered(stream: TextIO) -> bool:
    """As under PYTHONUNBUFFERED. Python then drops the rest of a write that was cut short."""
    return stream is sys.__stdout__ and isinstance(stream.buffer, io.FileIO)


def _opened(descriptor: int, encoding: str = "utf-8") -> TextIO:
    return open(descriptor, "w", 1, encoding, "backslashreplace", closefd=False)
