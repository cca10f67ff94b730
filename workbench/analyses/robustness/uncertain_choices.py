"""The choices that an analyst could have made otherwise: which are open, and their alternatives."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from workbench.analyses.robustness.ranker import (
    Ranker,
    deciding_methods,
    steady_voter_notes,
    why_weights_do_nothing,
)
from workbench.analyses.robustness.weight_draws import BLOCK, WeightDraws, in_use, weight_draws
from workbench.analyses.robustness.what_if import WhatIf
from workbench.core.comparison import Comparison
from workbench.core.ranking import CONSENSUS
from workbench.messages.errors import (
    NotApplicable,
    PluginError,
    StudyError,
    WorkbenchError,
    unknown,
)
from workbench.messages.notes import Note
from workbench.messages.wording import count, listing
from workbench.study.gaps import gap_changes
from workbench.study.robustness import SOURCES, Robustness, Source
from workbench.study.study import Study

SCALING_PARAMETERS = ("scaling", "normalization")
# One adds up unlike units, and the other is minmax wherever it applies.
SCALINGS_ON_REQUEST = ("none", "goalposts")
OTHER_GAP_RULES = ("median", "worst")
AS_GIVEN = "as given"  # some groups arithmetic and some geometric


class _NoAlternative(Exception):
    """Why a source cannot vary in this study."""


@dataclass(frozen=True, eq=False)
class Choices:
    """The alternatives of each source in `varied`, which puts them in words.

    methods   each method's share of the draws; or only the examined ranking
    scalings  the values of each method's scaling parameter
    rules     for gaps, outliers and aggregation, the names of the alternatives
    noise     each noisy criterion's relative standard deviation
    """

    what_if: WhatIf
    ranker: Ranker
    sampler: WeightDraws
    varied: dict[Source, str]
    methods: Mapping[str, float]
    scalings: Mapping[str, tuple[str, list[str]]]
    rules: Mapping[Source, list[str]]
    noise: Mapping[str, float]
    notes: list[str]

    @classmethod
    def of(cls, result: Comparison, settings: Robustness) -> Self:
        """The sources in `settings.vary`, which must have alternatives, or else all that have."""
        ranker, sampler = Ranker.of(result, settings.ranking), weight_draws(result, settings)
        choices = cls(WhatIf.of(result), ranker, sampler, {}, {ranker.key: 1.0}, {}, {}, {}, [])
        closed = []
        for source, opener in _OPENERS.items():
            if source not in (settings.vary or SOURCES):
                continue
            try:
                words, fields = opener(result, settings, choices)
            except _NoAlternative as reason:
                closed.append(str(reason))
                choices.notes.extend(_insisted_on(result, settings, source, str(reason)))
            else:
                choices = replace(choices, varied=choices.varied | {source: words}, **fields)
        if not choices.varied:
            raise StudyError(
                f"No source has alternatives here, so nothing varies. {closed[0]} Add methods, or"
                " give noise.",
                settings=["methods.run", "robustness.noise"],
            )
        in_order = {
            source: choices.varied[source] for source in SOURCES if source in choices.varied
        }
        return replace(choices, varied=in_order)

    def study_with(self, chosen: Mapping[Source, str]) -> Study:
        """The study under a chosen rule for any of gaps, outliers and aggregation."""
        study = self.what_if.study
        if "gaps" in chosen:
            study = study.changed(objects=gap_changes(study.objects, {"gaps": chosen["gaps"]}))
        if "outliers" in chosen:
            objects = study.objects.model_copy(update={"outliers": chosen["outliers"]})
            study = study.model_copy(update={"objects": objects})
        if chosen.get("aggregation", AS_GIVEN) != AS_GIVEN:
            groups = [each.changed(aggregation=chosen["aggregation"]) for each in study.groups]
            study = study.model_copy(update={"groups": tuple(groups)})
        return study


Opened = tuple[str, dict[str, Any]]  # the alternatives in words, and as fields of `Choices`


def _insisted_on(result: Comparison, settings: Robustness, source: Source, why: str) -> list[str]:
    """Refuse a source that was asked for and cannot vary.

    Only say so in one group of several, and for a study's list, which may serve other tables too.
    """
    given = {"noise": any(settings.noise.values()), "scaling": bool(settings.scalings)}
    if source not in settings.vary and not given.get(source):
        return []
    text = f"The source '{source}' cannot vary. {why}"
    paths = ["robustness.noise"] if source == "noise" else ["robustness.vary"]
    study = result.settled
    listed = study.robustness is not None and source in study.robustness.vary
    if study.objects.only is None and (given.get(source) or not listed):
        raise StudyError(text, settings=paths)
    return [Note(text, "sources", "warning", paths)]


def _weights(result: Comparison, settings: Robustness, choices: Choices) -> Opened:
    if reason := why_weights_do_nothing(result, settings.ranking):
        raise _NoAlternative(reason)
    notes = choices.notes + steady_voter_notes(choices.ranker)
    return choices.sampler.description, {"notes": notes}


def _methods(result: Comparison, settings: Robustness, choices: Choices) -> Opened:
    """The voters, by their votes. One that fades has its mean vote under the drawn weights."""
    ranker, problem, weights = choices.ranker, result.problem, result.problem.weights[None]
    if ranker.key != CONSENSUS:
        raise _NoAlternative(f"Only {result.name_of(ranker.key)} is examined.")
    if "weights" in choices.varied:
        weights = choices.sampler.weights(choices.sampler.numbers(range(BLOCK), 4), problem)
    keys = ranker.ballot.keys
    silent = np.array([key in result.skipped or result.rankings[key].ties_all for key in keys])
    votes = ranker.votes(problem, weights, np.tile(silent, (len(weights), 1)))
    voters = {
        key: vote
        for key, vote, out in zip(keys, votes.mean(axis=0), silent, strict=True)
        if vote and not out
    }
    if len(voters) < 2:
        raise _NoAlternative("Only one method votes.")
    shares = {key: voters[key] / sum(voters.values()) for key in sorted(voters)}
    return ", ".join(map(result.name_of, shares)), {"methods": shares}


def _deciding(result: Comparison, choices: Choices) -> list[str]:
    return [key for each in choices.methods for key in deciding_methods(result, each)]


def _scalings(result: Comparison, settings: Robustness, choices: Choices) -> Opened:
    offered = {
        key: parameter
        for key in _deciding(result, choices)
        for parameter in choices.ranker.methods[key].parameters
        if parameter.name in SCALING_PARAMETERS and parameter.choices
    }
    if not offered:
        raise _NoAlternative("No method here has a choice of scalings.")
    known = dict.fromkeys(name for parameter in offered.values() for name in parameter.choices)
    for name in settings.scalings:
        if name not in known:
            reason = unknown("scaling", name, known)
            raise StudyError(f"Robustness, scalings: {reason}", settings=["robustness.scalings"])
    found = {}
    for key, parameter in offered.items():
        own = choices.ranker.params[key].get(parameter.name)
        usual = [
            name for name in parameter.choices if name == own or name not in SCALINGS_ON_REQUEST
        ]
        wanted = [name for name in parameter.choices if name in (settings.scalings or usual)]
        alone = replace(choices.ranker, key=key)
        options = [
            name
            for name in wanted
            if _applies(alone.with_scaling(key, parameter.name, name), result, settings)
        ]
        if options not in ([], [own]):
            found[key] = parameter.name, options
    if not found:
        raise _NoAlternative("No scaling but the study's own applies.")
    words = [f"{result.name_of(key)}: {', '.join(options)}" for key, (_, options) in found.items()]
    return "; ".join(words), {"scalings": found}


def _applies(ranker: Ranker, result: Comparison, settings: Robustness) -> bool:
    """A scaling that does not apply is not drawn, and is refused if it was named."""
    try:
        ranker.under(result.problem, result.problem.weights[None])
    except NotApplicable as reason:
        if settings.scalings:
            raise StudyError(reason.text, settings=["robustness.scalings"]) from None
        return False
    return True


def _rule(choices: Choices, source: Source, names: list[str]) -> dict[str, Any]:
    return {"rules": {**choices.rules, source: names}}


def _can_rank(choices: Choices, source: Source, name: str) -> bool:
    try:
        problem = choices.what_if.with_study(choices.study_with({source: name})).problem
        if source == "aggregation":
            choices.ranker.under(problem, problem.weights[None])
    except PluginError:
        raise
    except WorkbenchError:
        return False
    return True


def _gaps(result: Comparison, settings: Robustness, choices: Choices) -> Opened:
    own, gaps = result.settled.objects.gaps, int(np.isnan(choices.what_if.readings.raw).sum())
    if not gaps:
        raise _NoAlternative("The table has no gaps.")
    if own == "unranked":
        text = "Objects with gaps are unranked and stay so. Choose a rule for gaps to vary it."
        if "gaps" not in settings.vary:
            choices.notes.append(Note(text, "gaps", settings=["objects.gaps"]))
        raise _NoAlternative(text)
    others = [rule for rule in OTHER_GAP_RULES if rule != own and _can_rank(choices, "gaps", rule)]
    if not others:
        raise _NoAlternative("No other rule for gaps applies.")
    rules = sorted([own, *others])
    return f"{count(gaps, 'gap')}: {' or '.join(rules)}", _rule(choices, "gaps", rules)


def _outliers(result: Comparison, settings: Robustness, choices: Choices) -> Opened:
    """Varied unasked only if the study treats outliers, as gaps are only if it fills them."""
    own = result.settled.objects.outliers
    if own == "none" and "outliers" not in settings.vary:
        raise _NoAlternative("The study does not treat outliers.")
    other = choices.study_with({"outliers": "none" if own == "auto" else "auto"})
    present, changed = result.problem.basis, choices.what_if.with_study(other).problem.basis
    if np.array_equal(present.values, changed.values):
        raise _NoAlternative("No criterion has outliers to treat.")
    return "left as they are, or treated", _rule(choices, "outliers", ["none", "auto"])


def _aggregations(result: Comparison, settings: Robustness, choices: Choices) -> Opened:
    methods, groups = choices.ranker.methods, result.problem.tree.groups
    if not groups or not any(
        methods[key].uses_geometric_groups for key in _deciding(result, choices)
    ):
        raise _NoAlternative("That takes groups of criteria, and the composite index as a voter.")
    own = {each.aggregation for each in result.problem.groups if each.name in groups}
    names = [AS_GIVEN] if len(own) > 1 else []
    for name in ("arithmetic", "geometric"):
        if own == {name} or _can_rank(choices, "aggregation", name):
            names.append(name)
    if len(names) < 2:
        raise _NoAlternative("Geometric means do not apply under this scaling.")
    return f"the groups' means: {' or '.join(names)}", _rule(choices, "aggregation", names)


def _noise(result: Comparison, settings: Robustness, choices: Choices) -> Opened:
    problem, given = result.problem, settings.noise
    named = in_use(result, [name for name in given if name != "*"], "noise", problem.criteria)
    sizes = {each.name: given.get(each.name, given.get("*", 0.0)) for each in problem.settings}
    measured = {each.name for each in problem.settings if not each.is_ordinal and sizes[each.name]}
    noise = {}
    for name, size in sizes.items():
        inputs = [each for each in choices.what_if.inputs_of(name) if each in measured]
        if name in measured and not inputs:
            noise[name] = size
        elif size and name in named:
            why = f"follows the noise of {listing(inputs)}" if inputs else "has levels"
            raise StudyError(
                f"'{name}' {why}, so it takes no noise of its own.", settings=["robustness.noise"]
            )
    if not noise:
        raise _NoAlternative("Levels take no noise." if given else "No noise is given.")
    words = [f"{result.settled.label_of(name)} {size:.1%}" for name, size in noise.items()]
    return listing(words, quote=False), {"noise": noise}


# The weights come first, as the votes depend on them, and then the methods, which decide the rest.
_OPENERS: dict[Source, Callable[[Comparison, Robustness, Choices], Opened]] = {
    "weights": _weights,
    "method": _methods,
    "scaling": _scalings,
    "gaps": _gaps,
    "noise": _noise,
    "aggregation": _aggregations,
    "outliers": _outliers,
}
