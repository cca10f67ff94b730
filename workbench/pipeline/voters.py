"""The voters and the methods' weights that a study names, checked against the methods that run."""

from collections.abc import Mapping
from typing import Any

from workbench.messages.errors import StudyError, unknown
from workbench.messages.notes import Note
from workbench.pipeline.ballot import Ballot
from workbench.study.names import as_tuple
from workbench.study.study import Study

_SETTINGS = ["consensus.voters", "methods.run"]


def settle_voters(study: Study, options: Mapping[str, Any]) -> tuple[Study, list[Note]]:
    """Methods that are named anew take the place of the study's, and of its voters among them."""
    settings, run = study.consensus, study.methods.run
    weighed = options.get("method_weights", {})
    asked = {*as_tuple(options.get("voters", ())), *weighed}
    for key in (*settings.voters, *settings.weights):
        silenced = settings.weights.get(key) == 0
        if key not in run and (key in asked or not ("methods" in options or silenced)):
            raise StudyError(
                "Only a method that runs can vote. " + unknown("running method", key, run),
                settings=_SETTINGS,
            )
    if "methods" in options:
        voters = [key for key in settings.voters if key in run]
        weights = {key: vote for key, vote in settings.weights.items() if key in run}
        study = study.changed(consensus={"voters": voters, "weights": weights})
    if weighed or "consensus" in options:
        return study, _idle_notes(study, weighed)
    return study, []


def _idle_notes(study: Study, weighed: Mapping[str, float]) -> list[Note]:
    voters = Ballot.of(study, study.methods.run).keys
    if idle := [key for key in weighed if study.consensus.weights[key] and key not in voters]:
        raise StudyError(
            f"'{idle[0]}' has a weight in the consensus, but is not among the voters.",
            settings=_SETTINGS,
        )
    if len(voters) > 1 or 0 in weighed.values():
        return []
    text = "With one voter, the ranking is its own under every rule and weight of the consensus."
    return [Note(text, "votes", "warning", _SETTINGS)]
