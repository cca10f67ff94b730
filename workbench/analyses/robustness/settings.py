"""The settings of one run: the study's, under those that the caller gives."""

from typing import Any

from workbench.messages.errors import StudyError
from workbench.messages.wording import listing
from workbench.study.robustness import USUAL_SPREAD, Robustness, Source
from workbench.study.study import Study

# The settings that say how a source of uncertainty is drawn.
SETTINGS_OF_SOURCE: dict[Source, tuple[str, ...]] = {
    "weights": ("weights", "spread", "importance", "bounds"),
    "scaling": ("scalings",),
    "noise": ("noise",),
}
_ANY_WEIGHTS = {"spread": USUAL_SPREAD}
_NO_LIMITS = {"importance": (), "bounds": {}}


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
            "Weights are drawn around yours, or within an order or bounds, but not both.",
            settings=["robustness.weights"],
        )
    replaced: dict[str, Any] = {}
    if limited or given.get("weights") == "any":
        replaced |= _ANY_WEIGHTS
        if "spread" in given:
            raise idle_spread()
    if "spread" in given:
        replaced |= {"weights": "around"} | _NO_LIMITS
    if "weights" in given:
        replaced |= _NO_LIMITS
    if given.get("vary"):
        sources = section.changed(vary=given["vary"]).vary
        replaced |= {} if "noise" in sources else {"noise": {}}
        replaced |= {} if "scaling" in sources else {"scalings": ()}
    return section.changed(**replaced | given)


def idle_spread() -> StudyError:
    return StudyError(
        "A spread says how far weights are drawn around yours. It does not go with any weights, an"
        " order or bounds: give one or the other.",
        settings=["robustness.spread"],
    )


def refuse_unvaried(settings: Robustness, given: dict[str, Any]) -> None:
    """Refuse those of the `given` settings that belong to a source which does not vary."""
    for source, names in SETTINGS_OF_SOURCE.items():
        idle = [name for name in names if given.get(name)]
        if idle and settings.vary and source not in settings.vary:
            raise StudyError(
                f"The setting '{idle[0]}' has no effect while only {listing(settings.vary)} may"
                f" vary. Let '{source}' vary too, or leave the setting out.",
                settings=["robustness.vary", f"robustness.{idle[0]}"],
            )
