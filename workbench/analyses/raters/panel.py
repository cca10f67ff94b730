"""`raters`: how a panel marked."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from workbench.analyses.groups import for_each_group
from workbench.analyses.raters.agreement import agreement_on
from workbench.analyses.raters.sway import without_each
from workbench.analyses.significance.fixed_score import FixedScore
from workbench.arrays import Floats
from workbench.core.comparison import Comparison
from workbench.core.shaped import Marks, Repeats
from workbench.messages.errors import StudyError
from workbench.messages.notes import Note
from workbench.pipeline.shape.combining import starts_of
from workbench.pipeline.shape.leniency import fit_leniency, separate_panels
from workbench.study.criteria import Criterion
from workbench.views.blocks import View
from workbench.views.result import Result

MOST_DISPUTES = 200


@dataclass(frozen=True, eq=False, repr=False)
class Panel(Result):
    """The result of `raters`.

    agreement  by criterion: `icc` of one rater's marks, in the `form` ICC(2,1) on a complete panel
               and else ICC(1,1); `icc_of_mean`; Krippendorff's `alpha`; `objects` and `marks`
    leniency   by rater: how many marks better than the others they give, on the same objects
    summary    by rater: the `objects` marked, their own `first` choice, and Spearman's
               `correlation` of their scores with the panel's
    reviews    for each `rater` and ranked `object`: their own `score` and `rank`, and the
               `panel_score` and `panel_rank` among the same objects
    disputes   the cells with the widest marks: `object`, `criterion`, `lowest`, `lowest_by`,
               `highest`, `highest_by` and `range`
    """

    result: Comparison
    agreement: pd.DataFrame
    leniency: pd.Series
    summary: pd.DataFrame
    reviews: pd.DataFrame
    disputes: pd.DataFrame
    notes: list[str]

    @cached_property
    def without(self) -> pd.DataFrame:
        """By rater: who is `first` without them, the `winner_rank`, and if first place `holds`.

        Of more than 30 raters, the six who are likeliest to matter.
        """
        assert self.result.shaped.repeats is not None
        raters = self.result.shaped.repeats.run_names.get_indexer(self.summary.index)
        return without_each(self.result, FixedScore(self.result), raters)

    def views(self) -> Sequence[View]:
        from workbench.analyses.raters.view import panel_views

        return panel_views(self)


@for_each_group
def raters(result: Comparison) -> Panel:
    """Look at a panel: its agreement, harsh and lenient members, disputes, and each one's sway.

    Args:
        result: A comparison made with `rater=`. Objects that fail a requirement were marked too,
            so they count for agreement, leniency and disputes.

    Returns:
        `Panel`, with `agreement` by criterion and `leniency` by rater.

    >>> import workbench as wb
    >>> wb.raters(wb.compare("tender")).leniency.idxmin()
    'Eval 3'
    """
    repeats = result.shaped.repeats
    if repeats is None or not repeats.are_raters:
        raise StudyError(
            "This takes a table with a row for each rater and object. Say which column names the"
            " rater.",
            settings=["shape.rater"],
        )
    score = FixedScore(result)
    marked = _marked_criteria(result, repeats, score)
    if not marked or not score.marks:
        raise StudyError(
            f"No criterion is marked by '{repeats.by}'. Make the columns of marks criteria.",
            settings=["criteria.direction"],
        )
    objects, runs, _ = (np.concatenate(part) for part in zip(*marked.values(), strict=True))
    present = np.unique(runs)
    names = repeats.run_names[present].rename(repeats.by)
    agreement = pd.DataFrame(
        [asdict(agreement_on(*marks, each.is_ordinal)) for each, marks in marked.items()],
        pd.Index([each.name for each in marked], name="criterion"),
    )
    reviews = _reviews(score, repeats)
    marked_by = np.bincount(
        np.unique(objects * len(repeats.run_names) + runs) % len(repeats.run_names)
    )
    summary = _own_rankings(reviews).reindex(names)
    summary.insert(0, "objects", marked_by[present])
    notes: list[str] = []
    if (panels := separate_panels(objects, runs)) > 1:
        text = (
            f"The raters form {panels:,} panels with no object in common, so a rater's leniency is"
            " known only against others of the same panel."
        )
        notes.append(Note(text, "leniency", "warning"))
    return Panel(
        result=result,
        agreement=agreement,
        leniency=pd.Series(_leniency(result, marked)[present], names, name="leniency"),
        summary=summary,
        reviews=reviews,
        disputes=_disputes(marked, repeats, result.table.frame.index),
        notes=notes,
    )


def _marked_criteria(
    result: Comparison, repeats: Repeats, score: FixedScore
) -> dict[Criterion, Marks]:
    """The marks of this comparison's objects: on its criteria, and on what those are made from."""
    kept = np.zeros(len(repeats.objects), bool)
    kept[result.kept] = True
    criteria = {each.name: each for each in result.prepared.readings.criteria}
    for name in score.marks:
        criteria.setdefault(name, Criterion(name=name, direction="max"))
    marks = {each: repeats.of(name) for name, each in criteria.items()}
    marks = {each: found.where(kept[found.rows]) for each, found in marks.items()}
    return {each: found for each, found in marks.items() if len(found.rows)}


def _leniency(result: Comparison, marked: dict[Criterion, Marks]) -> Floats:
    """Each rater's leniency on each criterion, averaged by the criteria's weights."""
    assert result.shaped.repeats is not None
    weights = dict(zip(result.problem.criteria, result.problem.weights, strict=True))
    totals, weighed = np.zeros((2, len(result.shaped.repeats.run_names)))
    for criterion, (objects, runs, values) in marked.items():
        objects = np.unique(objects, return_inverse=True)[1]
        present, runs = np.unique(runs, return_inverse=True)
        starts = starts_of(objects)
        if (np.minimum.reduceat(values, starts) == np.maximum.reduceat(values, starts)).all():
            continue  # a fact, such as a price, that is copied to every rater's row
        if criterion.target is not None:
            values = -np.abs(values - criterion.target)
        elif criterion.direction == "min":
            values = -values
        weight = weights.get(criterion.name, min(weights.values()))
        totals[present] += weight * fit_leniency(objects, runs, values).leniencies
        weighed[present] += weight
    return np.asarray(totals / np.where(weighed > 0, weighed, 1.0))


def _reviews(score: FixedScore, repeats: Repeats) -> pd.DataFrame:
    objects, runs, _ = score.reviews
    own = score.of_reviews({name: marks.values for name, marks in score.marks.items()})
    table = pd.DataFrame(
        {
            "rater": repeats.run_names[runs],
            "object": score.result.problem.objects[objects],
            "score": own.round(12),
            "panel_score": score.as_ranked[objects].round(12),
        }
    )
    ranks = table.groupby(runs)[["score", "panel_score"]].rank(method="min", ascending=False)
    table[["rank", "panel_rank"]] = ranks.astype(int).to_numpy()
    return table.iloc[np.lexsort((table["rank"], runs))].reset_index(drop=True)


def _own_rankings(reviews: pd.DataFrame) -> pd.DataFrame:
    by = reviews["rater"]
    ranks = reviews.groupby(by)[["score", "panel_score"]].rank()
    own, panel = (ranks - ranks.groupby(by).transform("mean")).to_numpy().T
    sums = pd.DataFrame({"both": own * panel, "own": own**2, "panel": panel**2}).groupby(by).sum()
    correlation = sums["both"] / np.sqrt(sums["own"] * sums["panel"])
    first = reviews[reviews["rank"] == 1].groupby("rater")["object"].agg(tuple)
    enough = reviews.groupby(by).size() >= 3  # any two objects correlate perfectly
    return pd.DataFrame({"first": first, "correlation": correlation.where(enough)})


def _disputes(marked: dict[Criterion, Marks], repeats: Repeats, labels: pd.Index) -> pd.DataFrame:
    """The widest cells, as a share of their criterion's scale."""
    found = []
    for criterion, (objects, runs, values) in marked.items():
        starts = starts_of(objects)
        ends = np.append(starts[1:], len(values))
        low, high = np.minimum.reduceat(values, starts), np.maximum.reduceat(values, starts)
        scale = np.ptp(criterion.marks or values) or 1.0
        for cell in np.argsort(low - high, kind="stable")[:MOST_DISPUTES]:
            if low[cell] == high[cell]:
                break
            own = slice(starts[cell], ends[cell])
            found.append(
                {
                    "object": labels[objects[starts[cell]]],
                    "criterion": criterion.name,
                    "lowest": _mark(criterion, low[cell]),
                    "lowest_by": tuple(repeats.run_names[runs[own][values[own] == low[cell]]]),
                    "highest": _mark(criterion, high[cell]),
                    "highest_by": tuple(repeats.run_names[runs[own][values[own] == high[cell]]]),
                    "range": high[cell] - low[cell],
                    "share": round((high[cell] - low[cell]) / scale, 12),
                    "spread": round(values[own].std() / scale, 12),
                }
            )
    columns = ["object", "criterion", "lowest", "lowest_by", "highest", "highest_by", "range"]
    found.sort(key=lambda each: (-each["share"], -each["spread"]))
    return pd.DataFrame(found[:MOST_DISPUTES], columns=columns)


def _mark(criterion: Criterion, value: float) -> float | str:
    return criterion.levels[int(value) - 1] if criterion.levels else value
