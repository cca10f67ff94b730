"""Why an object ranks where it does, why one ranks above another, or why one has no rank."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import overload

import numpy as np
import pandas as pd

from workbench.analyses.explain.requirements import failed_requirements
from workbench.analyses.pareto.dominance import relatives
from workbench.arrays import Floats
from workbench.core.comparison import Comparison, whole_numbers
from workbench.core.ranking import CONSENSUS
from workbench.core.registry import find_method
from workbench.messages.errors import NotApplicable, PluginError, StudyError
from workbench.study.criteria import Criterion
from workbench.views.blocks import View
from workbench.views.numbers import HUGE, plain_value
from workbench.views.result import Result

STRONG, WEAK = 2 / 3, 1 / 3
TYPED_DIGITS = 7  # a value with more was worked out, such as a mean or a quotient


@dataclass(frozen=True, eq=False, repr=False)
class Profile(Result):
    """One object.

    criteria       its `value`, its `rank` on that criterion alone, its `standing` (the share of the
                   others that it beats, a tie counting half) and the criterion's `weight`; the best
                   standing first
    ranks          its rank under each ranking
    contributions  criteria by additive methods: what each adds to its score, beyond the average
                   object's
    dominators     the objects that are at least as good on every criterion and better on one, best
                   first; `dominated` are those to which it is that
    """

    comparison: Comparison
    label: object
    criteria: pd.DataFrame
    ranks: pd.Series
    contributions: pd.DataFrame
    dominators: pd.Index
    dominated: pd.Index
    notes: list[str] = field(default_factory=list)

    @property
    def strengths(self) -> list[str]:
        """Criteria on which it is in the best third, strongest first."""
        return list(self.criteria.index[self.criteria["standing"] >= STRONG])

    @property
    def weaknesses(self) -> list[str]:
        """Criteria on which it is in the worst third, weakest first."""
        return list(self.criteria.index[self.criteria["standing"] <= WEAK][::-1])

    def views(self) -> list[View]:
        from workbench.analyses.explain.view import profile_views

        return profile_views(self)


@dataclass(frozen=True, eq=False, repr=False)
class HeadToHead(Result):
    """Two objects, `a` and `b`. A `lead` is 1 where a is ahead, -1 where b is, and 0 for a tie.

    criteria       the values `a` and `b`, the `lead` and the criterion's `weight`
    rankings       the ranks `a` and `b`, the `lead`, and whether the ranking `votes`
    contributions  criteria by additive methods. Each column adds up to a's score less b's
    """

    comparison: Comparison
    a: object
    b: object
    criteria: pd.DataFrame
    rankings: pd.DataFrame
    contributions: pd.DataFrame
    notes: list[str] = field(default_factory=list)

    def views(self) -> list[View]:
        from workbench.analyses.explain.view import head_to_head_view

        return [head_to_head_view(self)]


@dataclass(frozen=True, eq=False, repr=False)
class NotAdmitted(Result):
    """An object that has no rank because it fails a requirement.

    requirements  by requirement: whether it is `met` (missing where a gap leaves that unknown), and
                  the object's `values` in the columns that it names
    """

    comparison: Comparison
    label: object
    requirements: pd.DataFrame
    notes: list[str] = field(default_factory=list)

    @property
    def failed(self) -> list[str]:
        """The requirements that it does not meet, or is not known to."""
        return list(self.requirements.index[~self.requirements["met"].fillna(False)])

    def views(self) -> list[View]:
        from workbench.analyses.explain.view import not_admitted_view

        return [not_admitted_view(self)]


@overload
def explain(result: Comparison, a: object, b: None = None) -> Profile | NotAdmitted: ...
@overload
def explain(result: Comparison, a: object, b: object) -> HeadToHead: ...
def explain(result: Comparison, a: object, b: object = None) -> Profile | NotAdmitted | HeadToHead:
    """Explain one object's rank, or why one of two ranks above the other.

    Args:
        result: A comparison. Under `by`, objects are explained within their group.
        a: An object's name.
        b: Another's, to set against it.

    Returns:
        A `Profile` of `a`, or with `b` a `HeadToHead`. If `a` alone is named and it fails a
        requirement, a `NotAdmitted`, which says which.

    >>> import workbench as wb
    >>> wb.explain(wb.compare("cars"), "Fiat 128").strengths
    ['mpg', 'wt']
    """
    if b is None and (requirements := failed_requirements(result, a)) is not None:
        return NotAdmitted(result, result.label(a), requirements)
    result = group_of(result, a, b)
    return _profile(result, result.position(a)) if b is None else _head_to_head(result, a, b)


def group_of(result: Comparison, a: object, b: object = None) -> Comparison:
    """The comparison that ranked `a`: under `by` that of its group, which must hold `b` too."""
    if not result.groups:
        return result
    names = []
    for label in (result.label(each) for each in (a, b) if each is not None):
        holding = [name for name, group in result.groups.items() if label in group.problem.objects]
        if not holding:
            reason = result.unranked.get(label, "it was left out")
            raise StudyError(f"'{label}' has no rank: {reason}.")
        names += holding
    if names[0] != names[-1]:
        raise StudyError(
            f"'{a}' is ranked within '{names[0]}' and '{b}' within '{names[-1]}'. To compare them,"
            " rank without groups.",
            settings=["objects.by"],
        )
    return result.groups[names[0]]


def _profile(result: Comparison, place: int) -> Profile:
    problem, label = result.problem, result.problem.objects[place]
    known = ~np.isnan(problem.raw)  # under own-average, a gap neither wins nor loses
    own = problem.oriented[place]
    better = ((problem.oriented > own) & known).sum(axis=0)
    worse = ((problem.oriented < own) & known).sum(axis=0)
    others = np.maximum(known.sum(axis=0) - 1, 1)
    columns = {
        "value": _values(result, place),
        "rank": whole_numbers(np.where(known[place], better + 1, np.nan)),
        "standing": np.where(known[place], 0.5 + (worse - better) / (2 * others), np.nan),
        "weight": problem.weights,
    }
    criteria = _by_criterion(result, columns)
    terms = {key: each[place] - each.mean(axis=0) for key, each in _additive_terms(result)}
    ranks = pd.Series(result.ranking().ranks, problem.objects)
    above, below = (ranks.loc[each].sort_values(kind="stable") for each in relatives(result, label))
    return Profile(
        comparison=result,
        label=label,
        criteria=criteria.sort_values("standing", ascending=False, kind="stable"),
        ranks=_ranks(result, place),
        contributions=_by_criterion(result, terms),
        dominators=above.index,
        dominated=below.index,
    )


def _head_to_head(result: Comparison, a: object, b: object) -> HeadToHead:
    problem, first, second = result.problem, result.position(a), result.position(b)
    if first == second:
        raise StudyError(
            f"'{a}' is named twice. Name two different objects, or one alone for its profile."
        )
    lead = np.sign(problem.oriented[first] - problem.oriented[second]).astype(int)
    lead[np.isnan(problem.raw[[first, second]]).any(axis=0)] = 0
    criteria = {
        "a": _values(result, first),
        "b": _values(result, second),
        "lead": lead,
        "weight": problem.weights,
    }
    rankings = pd.DataFrame({"a": _ranks(result, first), "b": _ranks(result, second)})
    rankings["lead"] = (rankings["b"] - rankings["a"]).clip(-1, 1)
    rankings["votes"] = rankings.index.isin(result.voters)
    terms = {key: each[first] - each[second] for key, each in _additive_terms(result)}
    return HeadToHead(
        comparison=result,
        a=problem.objects[first],
        b=problem.objects[second],
        criteria=_by_criterion(result, criteria),
        rankings=rankings,
        contributions=_by_criterion(result, terms),
    )


def _by_criterion(result: Comparison, columns: Mapping[str, object]) -> pd.DataFrame:
    return pd.DataFrame(columns, pd.Index(result.problem.criteria, name="criterion"))


def _values(result: Comparison, place: int) -> list[str]:
    """The cells as the user would write them. A gap says so, filled or not."""
    problem, readings = result.problem, result.prepared.readings
    as_read = readings.raw[np.searchsorted(readings.rows, result.rows[place])]
    gaps = {
        each.name for each, cell in zip(readings.criteria, as_read, strict=True) if np.isnan(cell)
    }
    texts = []
    for value, criterion in zip(problem.raw[place].tolist(), problem.settings, strict=True):
        if np.isnan(value):
            texts.append("no value")
            continue
        text = value_text(result, criterion, value)
        if criterion.denominator:
            text += f" per {criterion.denominator}"
        texts.append(f"{text} (filled)" if criterion.name in gaps else text)
    return texts


def value_text(result: Comparison, criterion: Criterion, value: float) -> str:
    """A criterion's raw value as a level, a date, a duration or a number."""
    if criterion.levels:
        return criterion.text(value)
    if not criterion.denominator and result.table.kind_of(criterion.name) not in ("number", "text"):
        return result.table.shown(criterion.name, value)
    if value % 1 == 0 and abs(value) < HUGE:
        return plain_value(int(value))
    is_typed = float(f"{value:.{TYPED_DIGITS}g}") == value
    return f"{value:,.{TYPED_DIGITS}g}" if is_typed else plain_value(value)


def _ranks(result: Comparison, place: int) -> pd.Series:
    rankings = {CONSENSUS: result.ranking(), **result.rankings}
    ranks = whole_numbers(np.array([each.ranks[place] for each in rankings.values()]))
    return pd.Series(ranks, pd.Index(list(rankings), name="ranking"), name="rank")


def _additive_terms(result: Comparison) -> Iterator[tuple[str, Floats]]:
    """Each method's terms, objects by criteria, if it has them and they add up to its scores."""
    for key, ranking in result.rankings.items():
        if ranking.kind != "method":
            continue
        params = result.settled.methods.params.get(key, {})
        try:
            terms = find_method(key).terms(result.problem, params)
        except NotApplicable:
            continue
        except PluginError:
            raise
        except (Exception, SystemExit) as error:
            raise PluginError(
                f"The contributions of '{key}' failed. {type(error).__name__}: {error}"
            ) from error
        if np.ptp(terms.sum(axis=1) - ranking.scores) <= 1e-9 * max(1, np.abs(terms).max()):
            yield key, terms
