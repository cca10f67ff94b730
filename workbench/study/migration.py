"""Studies of earlier formats, as plain data, brought to the present one with their ranks kept."""

from collections.abc import Mapping
from typing import Any

from workbench.study.robustness import robustness_of_format_1

FORMAT = 2


def migrated(data: Mapping[str, Any]) -> Mapping[str, Any]:
    if data.get("format") != 1:
        return data
    study = {**data, "format": FORMAT}
    # Which methods voted depended on the table too, so the first run names them.
    _set(study, "consensus", format_1_votes=True)
    _set(study, "shape", row_by_row=True)
    if "example" not in _section(study, "input"):
        _set(study, "input", percent_cells="stored", plain=True)
    if isinstance(study.get("robustness"), Mapping):
        study["robustness"] = robustness_of_format_1(dict(study["robustness"]))
    _keep_geometric_groups(study)
    _keep_fitted_scorecard(study)
    _keep_worst_fills(study)
    return study


def _keep_geometric_groups(study: dict[str, Any]) -> None:
    """Their criteria were scaled from 0, and `composite` ran only if it was asked for."""
    if not any(each.get("aggregation") == "geometric" for each in _entries(study, "groups")):
        return
    methods = _section(study, "methods")
    params = _section(methods, "params")
    _set(params, "composite", floor=0)
    _set(study, "methods", params=params)
    run = _as_list(methods.get("run")) or ["default"]
    if not {"all", "composite"} & set(map(str, run)):  # it now stands beside them, with no vote
        by_default = [*_as_list(methods.get("by_default")), "composite"]
        _set(study, "methods", run=[*run, "composite"], by_default=by_default)
        consensus = _section(study, "consensus")
        _set(study, "consensus", weights={**_section(consensus, "weights"), "composite": 0})


def _keep_fitted_scorecard(study: dict[str, Any]) -> None:
    """It had no pure classes, took dates as columns, and left out what the ranking ignored."""
    if (
        "outcome" in study
        and "scorecard" in study
        and not _section(study, "scorecard").get("points")
    ):
        _set(study, "outcome", pure_classes=False, with_dates=True, ignore=study.get("ignore", []))


def _keep_worst_fills(study: dict[str, Any]) -> None:
    """Of winsorised values that tied for the worst, a gap got the first in the table."""
    winsorised = any(each.get("winsorize") for each in _entries(study, "criteria"))
    if winsorised and _section(study, "objects").get("gaps") == "worst":
        _set(study, "objects", format_1_worst=True)


def _entries(data: Mapping[str, Any], name: str) -> list[Mapping[str, Any]]:
    return [each for each in _as_list(data.get(name)) if isinstance(each, Mapping)]


def _section(data: Mapping[str, Any], name: str) -> dict[str, Any]:
    section = data.get(name)
    return dict(section) if isinstance(section, Mapping) else {}


def _set(data: dict[str, Any], name: str, **settings: Any) -> None:
    """A section that is no table is left for the validation to name."""
    if isinstance(data.get(name, {}), Mapping):
        data[name] = _section(data, name) | settings


def _as_list(value: Any) -> list[Any]:
    if isinstance(value, list | tuple):
        return list(value)
    return [value] if value else []
