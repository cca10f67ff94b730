"""The options for long tables, repeats and joins."""

from typing import Any


def shape() -> dict[str, Any]:
    return {}
