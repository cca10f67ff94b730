"""The options of a comparison, when its only purpose is to fix an index."""

from collections.abc import Mapping
from typing import Any

from workbench.analyses.model.fit import check_fixable, states_weights, usual_method
from workbench.messages.errors import StudyError
from workbench.pipeline.compare import set_up
from workbench.pipeline.sources import Data
from workbench.study.study import Study

# The keywords of `compare` that cannot reach a model, each with its setting.
WITHOUT_EFFECT = {
    "consensus": "consensus.rule",
    "voters": "consensus.voters",
    "official": "consensus.official",
    "method_weights": "consensus.weights",
    "references": "references",
    "ridge": "relevance.ridge",
    "allow_large": "methods.allow_large",
}
STATED = ("manual", "roc", "ahp")
WEIGHING = ("weights", "weighting", "groups")


def study_to_fix(data: Data, study: Study, options: Mapping[str, Any]) -> tuple[Study, str]:
    """The study for one method alone, and that method. An option without effect is refused."""
    given = {name for name, value in options.items() if value or value == 0}
    idle = [setting for name, setting in WITHOUT_EFFECT.items() if name in given]
    if idle:
        raise StudyError(
            "A model holds one method's index, and nothing about a consensus or other rankings."
            " Leave that out.",
            settings=idle,
        )
    ready = set_up(data, study, options)
    settled = ready.run.study
    method, *others = options.get("methods") or [usual_method(settled)]
    if others:
        raise StudyError("A model fixes one method. Name only one.", settings=["methods.run"])
    check_fixable(method, settled)
    if (
        method == "pca"
        and given.intersection(WEIGHING)
        and (states_weights(settled) or settled.groups)
    ):
        raise StudyError(
            "pca finds its own weights, and would ignore these weights and groups. Fix uti or"
            " composite.",
            settings=["methods.run"],
        )
    if "row_weights" in given and method != "pca" and settled.weighting.scheme in STATED:
        raise StudyError(
            "Row weights count only in weights that are drawn from the data, and these are stated.",
            settings=["objects.row_weights"],
        )
    if strangers := options.get("params", {}).keys() - {method}:
        raise StudyError(
            f"The model fixes {method}, so parameters of {min(strangers)} would do nothing.",
            settings=["methods.params"],
        )
    if settled.objects.by and len(ready.selection.groups) > 1:
        raise StudyError(
            f"A model has one scale, not one for each '{settled.objects.by}'. Choose one group, or"
            " make the column a period.",
            settings=["objects.only", "objects.period"],
        )
    return study.changed(consensus=Study().consensus), method
