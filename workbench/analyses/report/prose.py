"""What was done in a study, a sentence or two for each stage. A stage not taken gives ""."""

import re
from collections.abc import Iterable

import pandas as pd

from workbench.analyses.explain.requirements import in_words, reason_in_words
from workbench.core.comparison import Comparison
from workbench.core.method import Method
from workbench.core.ranking import CONSENSUS
from workbench.core.registry import FORMULA_METHOD, find_method
from workbench.messages.references import Reference
from workbench.messages.wording import count, listing
from workbench.pipeline.fit.weighting import SCHEME_NAMES
from workbench.study.criteria import Criterion
from workbench.study.study import Study
from workbench.views.numbers import plain_value

NAMED = 10  # criteria in a sentence
_GAPS = {
    "worst": "filled with the criterion's worst value",
    "median": "filled with the criterion's median",
    "mean": "filled with the criterion's mean",
    "group-median": "filled with the median of the objects that share their {group}",
    "group-mean": "filled with the mean of the objects that share their {group}",
    "own-average": "left open, and each object was averaged over the criteria that it has",
    "earlier": "filled with the object's last earlier value",
    "interpolate": "filled between the object's earlier and later values",
}
_RULES = {
    "borda": "their mean rank (Borda's rule)",
    "median": "their median rank",
    "copeland": "pairwise majorities (Copeland's rule)",
    "kemeny": "the order that disagrees least with them (Kemeny's rule)",
    "pca": "the first principal component of their ranks",
}


def repeats(result: Comparison) -> str:
    found, shape = result.shaped.repeats, result.settled.shape
    if found is None:
        return ""
    number = len(found.run_names)
    if not found.are_raters:
        return f"Each value is the {shape.combine} of up to {count(number, 'repeat')} ({found.by})."
    corrected = ", corrected for each one's leniency" if shape.correct_leniency else ""
    panel = count(number, "evaluator")
    return f"Each mark is the {shape.combine} of those given by a panel of {panel}{corrected}."


def objects(result: Comparison) -> str:
    settings, total = result.settled.objects, len(result.kept)
    ranked = total - len(result.unranked)
    sentence = f"All {total:,}" if ranked == total else f"Of {total:,} objects, {ranked:,}"
    sentence += " objects were ranked" if ranked == total else " were ranked"
    if result.groups:
        sentence += f", within each of {count(len(result.groups), 'group')} by {settings.by}"
    elif result.periods:
        periods = count(len(result.periods), "period")
        sentence += f" for {settings.period} {result.period}, on one scale for all {periods}"
    elif settings.by:
        sentence += f", which are those of {settings.by} {settings.only}"
    if settings.where:
        requirements = [f"“{in_words(each, result.settled)}”" for each in settings.where]
        sentence += f"; each had to meet {_listed(requirements)}"
    return sentence + "."


def criteria(result: Comparison) -> str:
    """The criteria with their shares of the weight; or, if they are many, the heaviest."""
    study = result.settled
    if result.groups:
        names = [study.label_of(each.name) for each in study.criteria if each.weight]
        return f"The criteria were {listing(names, NAMED, quote=False)}."
    problem = result.problem
    shares = pd.Series(problem.weights, problem.criteria).sort_values(
        ascending=False, kind="stable"
    )
    names = [study.label_of(name) for name in shares.index]
    if problem.p == 1:
        return f"The only criterion was {names[0]}."
    if not any(each.uses_weights for each in voting_methods(result)):
        return f"The criteria were {listing(names, NAMED, quote=False)}; no weights were used."
    if problem.has_equal_weights:
        return f"The criteria, of equal weight, were {listing(names, NAMED, quote=False)}."
    weighed = [f"{name} ({100 * share:.3g}%)" for name, share in zip(names, shares, strict=True)]
    if problem.p <= NAMED:
        return f"The criteria were {_listed(weighed)}."
    grouped = f" in {count(len(study.groups), 'group')}" if study.groups else ""
    return f"There were {problem.p:,} criteria{grouped}, the heaviest being {_listed(weighed[:3])}."


def ratios(result: Comparison) -> str:
    study = result.settled
    scored = [
        f"{study.label_of(each.name)} is scored as {each.treatments[-1]}"
        for each in study.criteria
        if each.ratio
    ]
    return f"{listing(scored, 3, quote=False)}." if scored else ""


def senses(result: Comparison) -> str:
    """Which way is better, and the treatments, naming together the criteria that share one."""
    study = result.settled
    settings = result.contests[0].prepared.problem.settings
    if len(settings) > NAMED:
        costs = sum(each.direction == "min" for each in settings)
        treated = sum(bool(each.treatments) for each in settings)
        sentence = f"Less is better on {costs} of them"
        if not costs and not treated:
            sentence = "More is better on all of them"
        elif not costs:
            sentence = "None of them is a cost"
        if treated:
            sentence += f", and {treated} had a treatment such as a denominator or fixed bounds"
        return sentence + "."
    alike: dict[str, list[str]] = {}
    for each in settings:
        alike.setdefault(sense_of(each), []).append(study.label_of(each.name))
    clauses = [f"{_listed(names)} ({sense})" for sense, names in alike.items()]
    return f"Their directions and scales were: {'; '.join(clauses)}."


def sense_of(criterion: Criterion) -> str:
    """What counts as better, and any treatment, in words."""
    if criterion.levels:
        return " < ".join(criterion.levels)
    if criterion.target is not None:
        better = "closer is better"
    else:
        better = "less is better" if criterion.direction == "min" else "more is better"
    if criterion.ordinal:
        return f"{better}, and only the order counts"
    return ", ".join([better, *criterion.treatments])


def gaps_and_outliers(result: Comparison) -> str:
    settings, sentences = result.settled.objects, []
    if len(result.filled) or settings.gaps == "own-average":
        number = len(result.filled)
        which = f"In all, {count(number, 'missing value')}" if number else "Missing values"
        how = _GAPS[settings.gaps].format(group=settings.gap_group)
        sentences.append(f"{which} {'was' if number == 1 else 'were'} {how}.")
    if lacking := sum(len(each.prepared.unranked) for each in result.contests):
        sentences.append(f"For lack of data, {count(lacking, 'object')} went unranked.")
    if settings.outliers == "auto":
        sentences.append(
            f"In a criterion with outliers, up to {count(settings.outlier_points, 'value')} were"
            " winsorised, or else its logarithm was taken."
        )
    return " ".join(sentences)


def weighting(result: Comparison) -> str:
    study, sentences = result.settled, []
    if study.weighting.scheme != "manual":
        sentences.append(f"The weights came from {SCHEME_NAMES[study.weighting.scheme]}.")
    geometric = [study.label_of(one.name) for one in study.groups if one.aggregation == "geometric"]
    if geometric:
        sentences.append(f"The geometric mean was taken within {listing(geometric, NAMED, False)}.")
    if study.objects.row_weights:
        sentences.append(f"In what was fitted, rows were weighted by {study.objects.row_weights}.")
    return " ".join(sentences)


def methods_in_brief(result: Comparison) -> str:
    names, decision = [each.name for each in voting_methods(result)], result.settled.decision
    if decision and decision.ranking != CONSENSUS:
        return f"The scores that decide are those of “{result.name_of(decision.ranking)}”."
    if _is_sum_of_points(result):
        most = result.settled.methods.params[FORMULA_METHOD]["out_of"]
        return f"The score is the sum of the weighted points, out of {most:g}."
    if result.official:
        return f"The scores are those of the method “{names[0]}”."
    return f"The ranking is the consensus of {len(names)} methods: {_listed(names)}."


def _is_sum_of_points(result: Comparison) -> bool:
    """The usual award formula: marks and ratios, and no geometric mean."""
    study = result.settled
    return (
        result.official == FORMULA_METHOD
        and all(each.marks or each.ratio for each in study.criteria if each.weight)
        and all(each.aggregation != "geometric" for each in study.groups)
        and study.objects.gaps != "own-average"
    )


def methods(result: Comparison) -> str:
    """The methods with their sources and any parameters that were changed, and the consensus."""
    voting = voting_methods(result)
    described = [_described(result, each) for each in voting]
    if result.official:
        summary = voting[0].summary
        sentence = f"The method was {described[0]}, which works as follows. {summary}"
    else:
        rule = _RULES[result.settled.consensus.rule]
        sentence = f"The rankings of {_listed(described)} were combined by {rule}"
        votes = {} if result.groups else result.votes
        if len({round(vote, 3) for vote in votes.values()}) > 1:
            total = sum(votes.values())
            shares = [f"{result.name_of(key)} {vote / total:.0%}" for key, vote in votes.items()]
            sentence += f", with the votes shared as {_listed(shares)}"
        sentence += "."
    checks = [_described(result, each) for each in methods_run(result) if each not in voting]
    return f"{sentence} As a check, {_listed(checks)} ran without a vote." if checks else sentence


def methods_run(result: Comparison) -> list[Method]:
    return [find_method(key) for key in result.settled.methods.run if key in result.keys]


def voting_methods(result: Comparison) -> list[Method]:
    return [each for each in methods_run(result) if each.key in result.voters]


def _described(result: Comparison, method: Method) -> str:
    given, usual = result.settled.methods.params.get(method.key, {}), method.settle({})
    settled = method.settle(given)
    changed = [
        f"{name.replace('_', ' ')} = {plain_value(given[name])}"
        for name in given
        if settled[name] != usual[name]
    ]
    sources = [in_brackets(each) for each in method.references if isinstance(each, Reference)]
    remarks = "; ".join([*sources, *changed])
    return f"{method.name} ({remarks})" if remarks else method.name


def in_brackets(reference: Reference) -> str:
    """A citation without its own brackets, as in "Holm 1979"."""
    return reference.cited.replace(" (", " ").removesuffix(")")


def note_in_words(note: str, study: Study) -> str:
    """A note quotes columns by name, for whoever has the table. A reader knows their labels."""
    labels = {f"'{each.name}'": f"'{each.label}'" for each in study.criteria if each.label}
    text = reason_in_words(note, study)
    if not labels:
        return text
    return re.sub("|".join(map(re.escape, labels)), lambda found: labels[found[0]], text)


def _listed(items: Iterable[str]) -> str:
    return listing(list(items), 30, quote=False)
