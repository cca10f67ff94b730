"""Why an object ranks where it does, and why one ranks above another."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import overload

import numpy as np
import pandas as pd

from workbench.analyses.pareto.dominance import relatives
from workbench.arrays import Floats
from workbench.core.comparison import CONSENSUS, Comparison, whole_numbers
from workbench.core.registry import find_method
from workbench.messages.errors import NotApplicable, PluginError, StudyError
from workbench.pipeline.fit.treatments import cell_text

STRONG, WEAK = 2 / 3, 1 / 3


@dataclass(frozen=True, eq=False)
class Profile:
    """One object.

    criteria       its `value`, its `rank` on that criterion alone, its `standing` (the share of the others
                   that it beats, a tie counting half) and the criterion's `weight`; the best standing first
    ranks          its rank under each ranking
    contributions  criteria by additive methods: what each adds to its score, beyond the average object's
    dominators     the objects that are at least as good on every criterion and better on one; best first
    """

    label: object
    criteria: pd.DataFrame
    ranks: pd.Series
    contributions: pd.DataFrame
    dominators: pd.Index
    dominated: pd.Index

    @property
    def strengths(self) -> list[str]:
        """Criteria on which it is in the best third, strongest first."""
        return list(self.criteria.index[self.criteria["standing"] >= STRONG])

    @property
    def weaknesses(self) -> list[str]:
        """Criteria on which it is in the worst third, weakest first."""
        return list(self.criteria.index[self.criteria["standing"] <= WEAK][::-1])


@dataclass(frozen=True, eq=False)
class HeadToHead:
    """Two objects, `a` and `b`. A `lead` is 1 where a is ahead, -1 where b is, and 0 for a tie.

    criteria       the values `a` and `b`, the `lead` and the criterion's `weight`
    rankings       the ranks `a` and `b`, the `lead`, and whether the ranking `votes`
    contributions  criteria by additive methods. Each column adds up to a's score less b's
    """

    a: object
    b: object
    criteria: pd.DataFrame
    rankings: pd.DataFrame
    contributions: pd.DataFrame


@overload
def explain(result: Comparison, a: object, b: None = None) -> Profile: ...
@overload
def explain(result: Comparison, a: object, b: object) -> HeadToHead: ...
def explain(result: Comparison, a: object, b: object = None) -> Profile | HeadToHead:
    """The profile of the object `a` or, with `b`, the two head to head."""
    result = group_of(result, a, b)
    return _profile(result, result.position(a)) if b is None else _head_to_head(result, a, b)


def group_of(result: Comparison, a: object, b: object = None) -> Comparison:
    """The comparison in which `a` was ranked: under `by`, that of its group, which must hold `b`
    too.
    """
    if not result.groups:
        return result
    names = []
    for label in (result.label(each) for each in (a, b) if each is not None):
        holding = [name for name, group in result.groups.items() if label in group.problem.objects]
        if not holding:
            raise StudyError(
                f"'{label}' has no rank: {result.unranked.get(label, 'it was left out')}."
            )
        names += holding
    if names[0] != names[-1]:
        raise StudyError(
            f"'{a}' is ranked within '{names[0]}' and '{b}' within '{names[-1]}'. To compare them,"
            " rank without groups."
        )
    return result.groups[names[0]]


def _profile(result: Comparison, place: int) -> Profile:
    problem, own = result.problem, result.problem.oriented[place]
    better, worse = (problem.oriented > own).sum(axis=0), (problem.oriented < own).sum(axis=0)
    standing = 0.5 + (worse - better) / (2 * (problem.n - 1))
    columns = {
        "value": _values(result, place),
        "rank": better + 1,
        "standing": standing,
        "weight": problem.weights,
    }
    criteria = _by_criterion(result, columns).sort_values(
        "standing", ascending=False, kind="stable"
    )
    terms = {key: each[place] - each.mean(axis=0) for key, each in _additive_terms(result)}
    ranks = pd.Series(result.ranking().ranks, problem.objects)
    above, below = (
        ranks.loc[each].sort_values(kind="stable").index
        for each in relatives(result, problem.objects[place])
    )
    return Profile(
        problem.objects[place],
        criteria,
        _ranks(result, place),
        _by_criterion(result, terms),
        above,
        below,
    )


def _head_to_head(result: Comparison, a: object, b: object) -> HeadToHead:
    problem, first, second = result.problem, result.position(a), result.position(b)
    if first == second:
        raise StudyError(
            f"'{a}' is named twice. Name two different objects, or one alone for its profile."
        )
    lead = np.sign(problem.oriented[first] - problem.oriented[second]).astype(int)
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
    labels = problem.objects[first], problem.objects[second]
    return HeadToHead(
        *labels, _by_criterion(result, criteria), rankings, _by_criterion(result, terms)
    )


def _by_criterion(result: Comparison, columns: Mapping[str, object]) -> pd.DataFrame:
    return pd.DataFrame(columns, pd.Index(result.problem.criteria, name="criterion"))


def _values(result: Comparison, place: int) -> list[str]:
    """The cells as the user would write them. A filled gap says so."""
    problem, filled = result.problem, result.filled
    gaps = set(filled["criterion"][filled["object"] == problem.objects[place]])
    return [
        cell_text(value, each) + " (filled)" * (each.name in gaps)
        for value, each in zip(problem.raw[place], problem.settings, strict=True)
    ]


def _ranks(result: Comparison, place: int) -> pd.Series:
    rankings = {CONSENSUS: result.ranking(), **result.rankings}
    ranks = whole_numbers(np.array([each.ranks[place] for each in rankings.values()]))
    return pd.Series(ranks, pd.Index(list(rankings), name="ranking"), name="rank")


def _additive_terms(result: Comparison) -> Iterator[tuple[str, Floats]]:
    """Each method's terms, objects by criteria, where it has them and they do add up to its
    scores.
    """
    for key, ranking in result.rankings.items():
        if ranking.kind == "method" and (hook := find_method(key).contributions_hook):
            try:
                terms = np.asarray(
                    hook(result.problem, **result.study.methods.params.get(key, {})), dtype=float
                )
            except NotApplicable:
                continue
            except (Exception, SystemExit) as error:
                raise PluginError(
                    f"The contributions of '{key}' failed. {type(error).__name__}: {error}"
                ) from error
            fits = terms.shape == result.problem.values.shape
            if fits and np.ptp(terms.sum(axis=1) - ranking.scores) <= 1e-9 * max(
                1, np.abs(terms).max()
            ):
                yield key, terms
