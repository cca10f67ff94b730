"""The settings of one run: the study's, under those that the caller gives."""

from typing import Any

from workbench.messages.errors import StudyError
from workbench.study.names import as_tuple
from workbench.study.robustness import IDLE_SPREAD, USUAL_SPREAD, Robustness, not_varied
from workbench.study.study import Study

WEIGHT_SETTINGS = ("weights", "spread", "importance", "bounds")


def robustness_settings(study: Study, **given: Any) -> Robustness:
    """The study's section, or the defaults, under the arguments that are not None.

    An argument also replaces those of the study's settings that it would contradict.
    """
    section = study.robustness or Robustness()
    given = {name: value for name, value in given.items() if value is not None}
    if not given:
        return section
    limited = bool(given.get("importance") or given.get("bounds"))
    if given.get("weights") == "around" and limited:
        raise StudyError(
            "Weights are drawn around the study's, or within an order or bounds, but not both.",
            settings=["robustness.weights"],
        )
    replaced: dict[str, Any] = {}
    if limited or given.get("weights") == "any":
        if "spread" in given:
            raise StudyError(IDLE_SPREAD, settings=["robustness.spread"])
        replaced["spread"] = USUAL_SPREAD
    if "spread" in given or "weights" in given:
        replaced |= {"weights": "around", "importance": (), "bounds": {}}
    sources = as_tuple(given.get("vary", ()))
    if sources and "noise" not in sources:
        replaced["noise"] = {}
    if sources and "scaling" not in sources:
        replaced["scalings"] = ()
    return section.changed(**replaced | given)


def refuse_idle_weights(settings: Robustness, given: dict[str, Any]) -> None:
    """Refuse `given` settings for drawing weights, if the weights are not among what varies."""
    idle = [name for name in WEIGHT_SETTINGS if given.get(name)]
    if idle and settings.vary and "weights" not in settings.vary:
        raise StudyError(
            not_varied("weights", settings.vary),
            settings=["robustness.vary", f"robustness.{idle[0]}"],
        )
