"""Settings about weights and gaps that would be accepted and do nothing are refused here."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from workbench.core.registry import FORMULA_METHOD
from workbench.messages.errors import StudyError
from workbench.messages.wording import listing
from workbench.pipeline.fit.completing import missing_column
from workbench.pipeline.fit.keywords import ALL, Keywords
from workbench.pipeline.fit.weighting import SCHEME_NAMES
from workbench.study.gaps import OVER_TIME
from workbench.study.objects import Objects
from workbench.study.study import Study
from workbench.tables.table import Table

_SCHEME_THAT_READS = {"importance": "roc", "judgements": "ahp"}


def with_scheme_checked(study: Study, options: Mapping[str, Any], keywords: Keywords) -> Study:
    """An order of importance or judgements choose their scheme, unless one is named."""
    given = options.get("weighting")
    given = given if isinstance(given, Mapping) else {}
    asked = [
        scheme
        for setting, scheme in _SCHEME_THAT_READS.items()
        if setting in given and getattr(study.weighting, setting)
    ]
    if len(asked) == 1 and "scheme" not in given:
        study = study.changed(weighting={"scheme": asked[0]})
    scheme = study.weighting.scheme
    if asked and scheme not in asked:
        raise StudyError(
            f"The scheme '{scheme}' would ignore {SCHEME_NAMES[asked[0]]}. Choose"
            f" {' or '.join(asked)}, or leave that out.",
            settings=["weighting.scheme"],
        )
    said = {**keywords.columns, ALL: keywords.for_all}
    weighed = [name for name, settings in said.items() if settings.get("weight")]
    if weighed and scheme != "manual":
        raise StudyError(
            f"The weights come from {SCHEME_NAMES[scheme]}, which would replace that of"
            f" {listing(weighed)}. Leave it out, or choose the scheme 'manual'.",
            settings=["criteria.weight", "weighting.scheme"],
        )
    return study


def check_floor(study: Study, options: Mapping[str, Any]) -> None:
    """A study keeps its floor while the user tries arithmetic means, but an option must act."""
    given = options.get("params", {}).get(FORMULA_METHOD, {})
    if "floor" in given and not any(each.aggregation == "geometric" for each in study.groups):
        raise StudyError(
            "A floor is for the criteria of a geometric group, and there is none.",
            settings=["methods.params"],
        )


def check_gap_settings(table: Table, settings: Objects) -> None:
    if settings.gaps in OVER_TIME and not settings.period:
        raise missing_column(settings)
    if not settings.gap_group:
        return
    groups = table.categories(settings.gap_group).codes.astype(np.int64)
    held = groups >= 0
    if settings.by:
        groups += (groups.max() + 1) * table.categories(settings.by).codes.astype(np.int64)
    if len(np.unique(groups[held])) < np.count_nonzero(held):
        return
    if settings.by:
        raise StudyError(
            f"Within each '{settings.by}', every object is alone in its '{settings.gap_group}', so"
            f" no gap can be filled from its group. To fill from an object's other values, take"
            f" '{settings.by}' as the period, with the gap rule 'earlier' or 'interpolate'.",
            settings=["objects.period", "objects.gaps"],
        )
    raise StudyError(
        f"Every object is alone in its '{settings.gap_group}', so no gap can be filled from its"
        " group. Choose a column that objects share.",
        settings=["objects.gap_group"],
    )
