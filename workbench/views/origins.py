"""Which call made a DataFrame, so that `view` can give its finding and charts too.

The frame itself stays plain: a subclass or `attrs` would follow it into users' own work and files.
"""

import weakref
from collections.abc import Callable
from functools import wraps
from typing import Any, NamedTuple, ParamSpec

import pandas as pd

P = ParamSpec("P")


class Call(NamedTuple):
    function: str
    arguments: tuple[Any, ...]
    keywords: dict[str, Any]
    as_returned: pd.DataFrame


_ORIGINS: dict[int, Call] = {}  # by the frame's id, for as long as it lives


def keeps_origin(analysis: Callable[P, pd.DataFrame]) -> Callable[P, pd.DataFrame]:
    """For a public analysis that returns a DataFrame. analyses/viewing.py lists its views."""

    @wraps(analysis)
    def remembering(*args: P.args, **kwargs: P.kwargs) -> pd.DataFrame:
        frame = analysis(*args, **kwargs)
        _ORIGINS[id(frame)] = Call(analysis.__name__, args, kwargs, frame.copy())
        weakref.finalize(frame, _ORIGINS.pop, id(frame), None)
        return frame

    return remembering


def origin_of(frame: pd.DataFrame) -> Call | None:
    """None for any other frame, and for one that has been changed since."""
    origin = _ORIGINS.get(id(frame))
    return origin if origin and frame.equals(origin.as_returned) else None
