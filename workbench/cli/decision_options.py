"""The options that turn a ranking into a decision."""

from typing import Any


def decision() -> dict[str, Any]:
    return {}
