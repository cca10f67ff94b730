"""`significance`: which objects really differ."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from workbench.analyses.groups import for_each_group
from workbench.analyses.significance import over_criteria, over_repeats
from workbench.analyses.significance.fixed_score import FixedScore
from workbench.analyses.significance.over_criteria import Friedman, fewest_criteria
from workbench.analyses.significance.pairs import bars, holm, rank_intervals
from workbench.arrays import Floats
from workbench.core.comparison import Comparison
from workbench.kernels.sameness import merge_same
from workbench.messages.errors import StudyError
from workbench.messages.notes import Note
from workbench.messages.wording import count, listing
from workbench.pipeline.shape.leniency import separate_panels
from workbench.study.significance import Over, Significance, Test
from workbench.views.blocks import View
from workbench.views.result import Result

MOST_OBJECTS = 3_000
NEARLY_COMPLETE = 0.75  # of a panel's possible reviews: recusals, and not a division of the work


@dataclass(frozen=True, eq=False, repr=False)
class Differences(Result):
    """The result of `significance`.

    summary   by object, best first: `low` and `high`, the ranks that it can have. Over criteria
              also `mean_rank` and the number of `criteria` with a value; over repeats `score`, its
              standard `error`, the `margin` of its own interval, and its number of `repeats`
    pairs     `a`, `b`, `p`, `p_holm` and `significant`. Over criteria also a's `wins`, `ties` and
              `losses`, and the `statistic`, positive in a's favour; over repeats the `difference`,
              its `error` and `df`
    bars      the longest stretches of `summary` that hold no significant pair
    test      "sign" or "wilcoxon"; over repeats "by criterion", "whole" or "panel model"
    friedman  over criteria, if any is complete: the test that all objects are alike
    too_few   why nothing could have been significant, if so
    """

    result: Comparison
    over: Over
    test: str
    alpha: float
    summary: pd.DataFrame
    pairs: pd.DataFrame
    bars: list[pd.Index]
    notes: list[str]
    friedman: Friedman | None = None
    ranking: str | None = None  # over repeats, the method whose score was tested
    too_few: str = ""

    @property
    def outside_bars(self) -> pd.DataFrame:
        """The pairs that cannot be told apart, though no bar joins them."""
        reach = np.arange(len(self.summary))
        for bar in self.bars:
            first, last = self.summary.index.get_indexer(bar[[0, -1]])
            reach[first : last + 1] = last
        firsts, seconds = np.triu_indices(len(reach), 1)
        return self.pairs[(seconds > reach[firsts]) & ~self.pairs["significant"]]

    def views(self) -> Sequence[View]:
        from workbench.analyses.significance.view import significance_view

        return [significance_view(self)]


@for_each_group
def significance(
    result: Comparison,
    over: Over | None = None,
    test: Test | None = None,
    *,
    alpha: float | None = None,
    independent: bool | None = None,
) -> Differences:
    """Test every pair of objects, and give intervals for the ranks that hold all together.

    Args:
        result: A comparison. What is not given here is taken from its study's `significance`.
        over: "criteria" asks whether the order would hold on other criteria of the kind, such as
            other data sets. "repeats" asks whether it would hold with other runs or raters. The
            default is repeats if there are any, but criteria for a long table of runs that has
            enough criteria, of equal weight.
        test: Over criteria: "sign" (the default), or "wilcoxon" if they share one unit.
        alpha: The chance of any false finding (0.05).
        independent: Over repeats: whether each criterion has runs of its own. By default it has in
            a long table, unless its runs are seen to move together.

    Returns:
        `Differences`, with `summary` by object and `pairs`.

    >>> import workbench as wb
    >>> found = wb.significance(wb.compare("automl"))
    >>> found.summary.loc["h2oautoml", ["low", "high"]].astype(int).tolist()
    [1, 1]
    """
    stated = result.settled.significance or Significance()
    settings = stated.overridden(over=over, test=test, alpha=alpha, independent=independent)
    objects = len(result.prepared.readings.objects)
    if objects > MOST_OBJECTS:
        raise StudyError(
            f"Every pair is tested, which is done for at most {MOST_OBJECTS:,} objects, and there"
            f" are {objects:,}. Keep the serious candidates.",
            settings=["objects.keep", "objects.where"],
        )
    if (settings.over or default_over(result, settings)) == "criteria":
        return _over_criteria(result, settings)
    return _over_repeats(result, settings)


def default_over(result: Comparison, settings: Significance) -> Over:
    repeats, problem = result.shaped.repeats, result.problem
    if settings.independent is not None:
        return "repeats"
    if settings.test is not None or repeats is None:
        return "criteria"
    is_benchmark = result.settled.shape.long and not repeats.are_raters
    enough = problem.p >= fewest_criteria(problem.n, settings.alpha)
    return "criteria" if is_benchmark and enough and problem.has_equal_weights else "repeats"


def _over_criteria(result: Comparison, settings: Significance) -> Differences:
    test = settings.test or "sign"
    readings = result.prepared.readings
    if not result.problem.has_equal_weights:
        raise StudyError(
            "A test over criteria counts each criterion once, and these have unequal weights. Make"
            " them equal" + (", or test over the repeats." if result.shaped.repeats else "."),
            settings=["criteria.weight", *(["significance.over"] if result.shaped.repeats else [])],
        )
    levels = [each.name for each in readings.criteria if each.is_ordinal]
    if test == "wilcoxon" and levels:
        raise StudyError(
            f"Wilcoxon's test weighs differences by their size, and the levels of {listing(levels)}"
            " have none. Use the sign test.",
            settings=["significance.test"],
        )
    merits, notes = _merits(result)
    if test == "wilcoxon":
        notes += _doubts_about_units(merits, [each.name for each in readings.criteria])
    mean_ranks, friedman = over_criteria.mean_ranks(merits)
    # With gaps everywhere there are no mean ranks, and each object's own criteria set the order.
    standing = pd.DataFrame(merits).rank(ascending=False, pct=True).mean(axis=1).to_numpy()
    order = np.lexsort((standing, mean_ranks))
    summary = pd.DataFrame(
        {"mean_rank": mean_ranks, "criteria": (~np.isnan(merits)).sum(axis=1)}, readings.objects
    ).iloc[order]
    columns = over_criteria.compare_pairs(merits[order], test)
    found = _concluded(result, "criteria", test, settings, summary, columns, columns["statistic"])
    needed = fewest_criteria(len(summary), settings.alpha)
    too_few = ""
    if merits.shape[1] < needed:
        too_few = (
            f"Among {len(summary):,} objects, even a win on every criterion is significant only"
            f" with {needed} criteria or more, and there {'is' if merits.shape[1] == 1 else 'are'}"
            f" {merits.shape[1]}."
        )
    return replace(found, notes=notes, friedman=friedman, too_few=too_few)


def _merits(result: Comparison) -> tuple[Floats, list[str]]:
    """The treated cells of all admitted objects, more being better, with their gaps; and notes."""
    readings, rule = result.prepared.readings, result.settled.objects.gaps
    fitted = {each.settings.name: each for each in result.prepared.fitted}
    merits = np.empty(readings.raw.shape)
    for at, criterion in enumerate(readings.criteria):
        cells = readings.raw[:, at]
        if criterion.name in fitted:
            treatment = fitted[criterion.name]
            merits[:, at] = treatment.sign * treatment.treat(cells, readings.objects)
        elif criterion.target is not None:  # constant among the ranked objects, and so not fitted
            merits[:, at] = -np.abs(cells - criterion.target)
        else:
            merits[:, at] = -cells if criterion.direction == "min" else cells
    gaps = np.isnan(merits)
    notes: list[str] = []
    if gaps.any() and rule == "worst":
        merits = np.where(gaps, np.fmin.reduce(merits, axis=0), merits)
    elif gaps.any():
        complete = int((~gaps.any(axis=0)).sum())
        text = (
            f"{listing(readings.objects[gaps.any(axis=1)])}: no value in"
            f" {count(int(gaps.sum()), 'cell')}. Each pair is tested on the criteria that both"
            f" have. Mean ranks take complete criteria, of which there are {complete:,}. If a gap"
            " is a failure, count it as the worst value."
        )
        notes.append(Note(text, "gaps", "warning", ["objects.gaps"]))
    return merge_same(merits), notes


def _doubts_about_units(merits: Floats, names: list[str]) -> list[str]:
    """Percentages beside shares, or seconds beside accuracies, differ a hundredfold in size."""
    sizes = np.fmax.reduce(np.abs(merits), axis=0)
    sizes = np.where(sizes > 0, sizes, np.nan)
    if np.isnan(sizes).all() or np.nanmax(sizes) < 20 * np.nanmin(sizes):
        return []
    text = (
        f"The values of '{names[int(np.nanargmax(sizes))]}' are"
        f" {np.nanmax(sizes) / np.nanmin(sizes):,.0f} times the size of those of"
        f" '{names[int(np.nanargmin(sizes))]}'. If their units differ, use the sign test."
    )
    return [Note(text, "units", "warning", ["significance.test"])]


def _over_repeats(result: Comparison, settings: Significance) -> Differences:
    from scipy.special import stdtr, stdtrit

    repeats = result.shaped.repeats
    score = FixedScore(result)
    if repeats is None or not score.marks:
        raise StudyError(
            "No criterion has repeats. Say which column tells the runs or the raters apart.",
            settings=["shape.repeat", "shape.rater"],
        )
    if repeats.are_raters and settings.independent:
        raise StudyError(
            "A rater's marks are not independent of each other, so raters are dropped whole.",
            settings=["significance.independent"],
        )
    noise = _noise(score, settings.independent)
    order = np.argsort(-noise.scores, kind="stable")
    errors = np.sqrt(noise.variances)
    summary = pd.DataFrame(
        {
            "score": noise.scores,
            "error": errors,
            "margin": np.nan_to_num(errors * stdtrit(noise.freedom, 1 - settings.alpha / 2)),
            "repeats": np.max(list(score.counts.values()), axis=0),
        },
        result.problem.objects,
    ).iloc[order]
    first, second = (order[places] for places in np.triu_indices(len(order), 1))
    difference = noise.scores[first] - noise.scores[second]
    error, freedom = np.sqrt(noise.pair_variances[first, second]), noise.pair_freedom[first, second]
    with np.errstate(all="ignore"):
        chance = np.where(error > 0, 2 * stdtr(freedom, -np.abs(difference) / error), 1.0)
    columns = {"difference": difference, "error": error, "df": freedom, "p": chance}
    found = _concluded(result, "repeats", noise.design, settings, summary, columns, difference)
    too_few = ""
    if summary["repeats"].max() < 2:
        too_few = f"No cell has more than one '{repeats.by}', so the noise cannot be measured."
    notes = [] if too_few else _doubts_about_repeats(found, score)
    return replace(found, notes=notes, ranking=score.key, too_few=too_few)


def _noise(score: FixedScore, independent: bool | None) -> over_repeats.Noise:
    shape = score.result.settled.shape
    if shape.rater is None:  # a row of a wide table is one run, which yields all criteria
        return over_repeats.jackknife(score, independent if shape.long else bool(independent))
    objects, raters, _ = score.reviews
    if len(objects) < NEARLY_COMPLETE * score.result.problem.n * len(np.unique(raters)):
        return over_repeats.panel_model(score, shape.correct_leniency)
    noise = over_repeats.jackknife(score, by_criterion=False)
    return replace(noise, scores=score.as_ranked) if shape.correct_leniency else noise


def _doubts_about_repeats(found: Differences, score: FixedScore) -> list[str]:
    result, texts = found.result, []
    shape, most = result.settled.shape, int(found.summary["repeats"].max())
    if found.test == "whole" and most <= 3:
        texts.append(
            f"{most} {'raters' if shape.rater else 'runs'} are too few to decide almost anything,"
            " so an undecided pair may well differ."
        )
    if shape.combine != "mean" or result.problem.ordinal.any():
        texts.append(
            "The test is of the means of the repeats, with any levels taken as equally spaced,"
            " although the ranking combines them otherwise."
        )
    if score.scales_by_rank:
        texts.append("Ranks have no fixed scale, so the test scales from worst to best instead.")
    if silent := int(((found.pairs["error"] == 0) & (found.pairs["difference"] > 1e-12)).sum()):
        texts.append(
            f"Left undecided: {count(silent, 'pair')} whose difference is the same in every repeat,"
            " so that its noise cannot be measured."
        )
    if found.test == "panel model" and (panels := separate_panels(*score.reviews[:2])) > 1:
        texts.append(
            f"The raters form {panels:,} panels with no object in common. Between panels, the test"
            " assumes that raters were assigned at random."
        )
    return [Note(text, "significance", "warning") for text in texts]


def _concluded(
    result: Comparison,
    over: Over,
    test: str,
    settings: Significance,
    summary: pd.DataFrame,
    columns: dict[str, np.ndarray],
    lead: Floats,
) -> Differences:
    """`columns` describe the pairs of `summary`, and `lead` is positive if the first is ahead."""
    labels = summary.index
    first, second = np.triu_indices(len(labels), 1)
    adjusted = holm(columns["p"])
    decided = adjusted <= settings.alpha
    a, b, a_leads = first[decided], second[decided], lead[decided] > 0
    low, high = rank_intervals(np.where(a_leads, a, b), np.where(a_leads, b, a), len(labels))
    names = {"a": labels.array.take(first), "b": labels.array.take(second)}
    return Differences(
        result=result,
        over=over,
        test=test,
        alpha=settings.alpha,
        summary=summary.assign(low=low, high=high),
        pairs=pd.DataFrame({**names, **columns, "p_holm": adjusted, "significant": decided}),
        bars=[labels[start : end + 1] for start, end in bars(a, b, len(labels))],
        notes=[],
    )
