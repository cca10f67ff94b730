"""An index file of format 1, in today's form. It scores as it always did."""

from collections.abc import Mapping
from typing import Any

from workbench.messages.errors import StudyError

FITTED = ("fill", "fill_by_group", "numbers", "limits", "clip", "worst", "best")
SCALED = ("coefficient", "origin", "span", "reciprocal")


def upgraded_index(data: Mapping[str, Any], owner: str) -> dict[str, Any]:
    """Format 1 kept each criterion's settings, fit and scale side by side."""
    model = {**data, "format": 2}
    criteria = model.pop("criteria", None)
    if not isinstance(criteria, list) or not all(isinstance(each, dict) for each in criteria):
        raise StudyError(f"{owner} has no list of criteria.")
    gap_group = model.pop("gap_group", None)
    # The rule was not stored, only its values. Any rule that fills uses them alike.
    fills = any(each.get("fill") is not None for each in criteria)
    model["terms"] = [_term(each) for each in criteria]
    model["rules"] = {
        "gaps": "group-median" if gap_group else "median" if fills else "unranked",
        "gap_group": gap_group,
        "row_weights": model.pop("row_weights", None),
    }
    model["weighting"] = model.get("weighting") or {}
    return model


def _term(criterion: Mapping[str, Any]) -> dict[str, Any]:
    settings = {name: value for name, value in criterion.items() if name not in FITTED + SCALED}
    if criterion.get("clip") is None:
        settings.pop("goalposts", None)  # a pca index did not clip to them
    fitted = {name: criterion[name] for name in FITTED if name in criterion}
    scaled = {name: criterion[name] for name in SCALED if name in criterion}
    return {"fitted": {"settings": settings, **fitted}, **scaled}
