"""The few things that an auditor would raise about an index, each in one sentence."""

from collections.abc import Callable
from functools import partial

import pandas as pd

from workbench.analyses.index.tree import title_of
from workbench.core.comparison import Comparison
from workbench.messages.notes import Note
from workbench.messages.wording import listing
from workbench.views.phrases import name_of

CHANCE = 0.05  # a negative correlation is raised only if luck explains it less often than this
WEAK = 0.3  # a member with less explains under a tenth of its group's variance
REDUNDANT = 0.92  # two members with more share 85% of their variance
LOW_ALPHA = 0.5
CLEARLY_CLOSER = 0.2  # how much better a member must follow another group than its own
CLOSE = 0.5  # and how well
OUT_OF_PROPORTION = 2  # influence over weight, or weight over influence
NOTICEABLE = 0.05  # of the whole: a smaller gap between weight and influence is not raised
NAMED = 3

Label = Callable[[str], str]


def audit_points(
    result: Comparison, members: pd.DataFrame, groups: pd.DataFrame, pairs: pd.DataFrame
) -> list[Note]:
    """The gravest first. The frames are those of `Coherence`."""
    label = partial(title_of, result.settled)
    against = (members["correlation"] < 0) & (members["p"] < CHANCE)
    sentences = {
        "opposed": _opposed(members[against], label),
        "alpha": _loose(groups, label),
        "influence": _out_of_proportion(members, label),
        "weak": _weak(members[~against], label),
        "redundant": _redundant(pairs, label),
        "misplaced": _misplaced(members[~against], label),
        "removal": _decisive(members, result),
    }
    return [Note(text, topic, "warning") for topic, text in sentences.items() if text]


def _some(phrases: list[str]) -> str:
    return listing(phrases, NAMED, quote=False)


def _opposed(members: pd.DataFrame, label: Label) -> str:
    if members.empty:
        return ""
    cases = [
        f"{label(str(name))} correlates {row['correlation']:.2f} with {label(row['parent'])}"
        for name, row in members.sort_values("correlation").iterrows()
    ]
    if len(cases) == 1:
        return f"{cases[0]}, which it is part of: check its direction, and whether it belongs."
    return f"Members pull against their own group: {_some(cases)}. Check their directions."


def _loose(groups: pd.DataFrame, label: Label) -> str:
    low = groups["alpha"][groups["alpha"] < LOW_ALPHA].sort_values()
    if low.empty:
        return ""
    cases = [f"{alpha:.2f} for {label(str(name))}" for name, alpha in low.items()]
    return f"Not every group measures one thing: Cronbach's alpha is {_some(cases)}."


def _out_of_proportion(members: pd.DataFrame, label: Label) -> str:
    weight, influence = members["effective_weight"], members["influence"]
    lopsided = (influence > OUT_OF_PROPORTION * weight) | (weight > OUT_OF_PROPORTION * influence)
    gaps = members.assign(gap=(influence - weight).abs())
    raised = gaps[lopsided & (gaps["gap"] > NOTICEABLE)].sort_values("gap", ascending=False)
    if raised.empty:
        return ""
    cases = [
        f"{label(str(name))} has {row['effective_weight']:.0%} of the weight but"
        f" {row['influence']:z.0%} of the influence"
        for name, row in raised.head(2).iterrows()
    ]
    return f"Weights are not what they seem: {'; '.join(cases)}."


def _weak(members: pd.DataFrame, label: Label) -> str:
    weak = members["correlation"][members["correlation"] < WEAK].sort_values()
    if weak.empty:
        return ""
    cases = [f"{label(str(name))} (correlation {value:z.2f})" for name, value in weak.items()]
    return f"Their group's score says little about {_some(cases)}."


def _redundant(pairs: pd.DataFrame, label: Label) -> str:
    alike = pairs[pairs["correlation"] > REDUNDANT].sort_values("correlation", ascending=False)
    if alike.empty:
        return ""
    cases = [
        f"{label(row['a'])} correlates {row['correlation']:.2f} with {label(row['b'])}"
        for _, row in alike.iterrows()
    ]
    return f"One thing may be counted twice: {_some(cases)}."


def _misplaced(members: pd.DataFrame, label: Label) -> str:
    gaps = members.assign(gap=members["rival_correlation"] - members["correlation"])
    closer = gaps[(gaps["gap"] > CLEARLY_CLOSER) & (gaps["rival_correlation"] > CLOSE)]
    if closer.empty:
        return ""
    cases = [
        f"{label(str(name))} follows {label(row['rival'])} ({row['rival_correlation']:.2f}) more"
        f" than {label(row['parent'])} ({row['correlation']:z.2f})"
        for name, row in closer.sort_values("gap", ascending=False).iterrows()
    ]
    return f"A member may be in the wrong group: {_some(cases)}."


def _decisive(members: pd.DataFrame, result: Comparison) -> str:
    """Only criteria are raised: nobody is surprised that a whole pillar matters."""
    if "new_leader" not in members:
        return ""
    leaders = members.loc[members["kind"] == "criterion", "new_leader"].dropna()
    if leaders.empty:
        return ""
    cases = [
        f"{name_of(result, leader)} leads without {title_of(result.settled, str(name))}"
        for name, leader in leaders.items()
    ]
    return f"First place hangs on one criterion: {_some(cases)}."
