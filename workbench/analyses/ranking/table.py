"""The ranking as one table: the consensus, each method beside it, and remarks."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from workbench.analyses.explain.requirements import reason_in_words
from workbench.analyses.index.pillars import has_pillars, pillars
from workbench.arrays import Floats
from workbench.core.comparison import Comparison
from workbench.core.ranking import CONSENSUS
from workbench.messages.errors import TableError
from workbench.messages.wording import listing
from workbench.pipeline.fit.reading import read_criteria, weighted_criteria
from workbench.study.criteria import Criterion
from workbench.views.blocks import Grid, distinct
from workbench.views.numbers import plain_value
from workbench.views.phrases import names

LISTED_CRITERIA = 30
WHY_UNRANKED = "Why unranked"
_ARROWS = {"max": " ↑", "min": " ↓", None: ""}
Column = tuple[str, Any]  # a heading, and its cells for `result.objects`


@dataclass(frozen=True, eq=False)
class RankingGrid(Grid):
    """The ranking, with what a front needs to rearrange it.

    parts    for each column: "ranking", "pillars", "methods", "remarks" or "criteria"
    amounts  by a column's place: the numbers behind its levels, dates or other text
    """

    parts: Sequence[str] = ()
    amounts: Mapping[int, Floats] = field(default_factory=dict)


def ranking_grid(
    result: Comparison, *, scores: bool = False, with_criteria: bool = False
) -> RankingGrid:
    """With `scores`, each method's column holds its score in place of its rank."""
    by = result.settled.objects.by if result.groups else None
    beside = [key for key in result.keys if key != result.official]
    of_methods = result.scores if scores else result.ranks
    criteria, amounts = _criteria(result) if with_criteria else ([], {})
    parts: dict[str, list[Column]] = {
        "ranking": [("Rank", result.consensus["rank"]), ("Score", result.consensus["score"])],
        "pillars": _pillars(result),
        "methods": _spread(result) + [(key, of_methods[key]) for key in beside],
        "remarks": _remarks(result),
        "criteria": criteria,
    }
    order = [result.consensus["rank"].to_numpy(float, na_value=np.inf)]
    if by:
        groups = result.table.categories(by)[result.kept]
        parts["ranking"].insert(0, (by, pd.Series(groups)))
        order.append(groups.codes.astype(np.uint32))  # objects without a group come last

    columns = [column for part in parts.values() for column in part]
    headings = distinct(["Object", *(heading for heading, _ in columns)])[1:]
    cells = [each.array for _, each in columns]
    frame = pd.DataFrame(dict(zip(headings, cells, strict=True)), result.objects)
    part_of = pd.Series([name for name, part in parts.items() for _ in part], headings)
    bars = {"Score": _range_of(result.column(CONSENSUS, "scores"))}
    if with_criteria:
        bars |= _bars(frame.loc[:, part_of == "criteria"])
        if len(of_pillars := frame.columns[part_of == "pillars"]):
            bars |= dict.fromkeys(of_pillars, _range_of(frame[of_pillars].to_numpy(float)))
    best_first, first_criterion = np.lexsort(order), len(columns) - len(criteria)
    return RankingGrid(
        "Ranking" if result.official else "Consensus ranking",
        frame.iloc[best_first].rename_axis("Object"),
        _caption(result, parts, beside, scores),
        bars=bars,
        ranks=["Rank"] if scores else ["Rank", *beside],
        within=headings[0] if by else None,
        names={key: result.name_of(key) for key in beside},
        parts=part_of.tolist(),
        amounts={first_criterion + place: each[best_first] for place, each in amounts.items()},
    )


def _spread(result: Comparison) -> list[Column]:
    if len(result.voters) < 2:
        return []
    return [("Best", result.spread["best"]), ("Worst", result.spread["worst"])]


def _pillars(result: Comparison) -> list[Column]:
    if not has_pillars(result):
        return []
    found = pillars(result)
    return [(result.settled.label_of(name), found.scores[name]) for name in found.main]


def cells_by_object(cells: pd.DataFrame, labels: dict[str, str] | None = None) -> pd.Series:
    """Filled or clipped cells as one text for each object: which criteria, and their values.

    With `labels` it is for a reader, and the numbers are rounded.
    """
    if cells.empty:
        return pd.Series(dtype=object)
    criteria = cells["criterion"].astype("str").replace(labels or {})
    values = cells["value"].astype("str")
    if labels is not None:
        values = values.map({text: _rounded(text) for text in values.unique()})
    texts = criteria + " = " + values + "; "
    return texts.groupby(cells["object"].to_numpy()).sum().astype("str").str.removesuffix("; ")


def _rounded(text: str) -> str:
    """A level, or a whole number, stays as it is."""
    return plain_value(float(text)) if re.fullmatch(r"-?\d+\.\d{4,}(e.*)?", text) else text


def _remarks(result: Comparison) -> list[Column]:
    reasons = {each: reason_in_words(each, result.settled) for each in result.unranked.unique()}
    remarks = {
        "Filled": cells_by_object(result.filled, names(result)),
        "Clipped": cells_by_object(result.clipped, names(result)),
        WHY_UNRANKED: result.unranked.map(reasons),
    }
    return [
        (heading, texts.reindex(result.objects).fillna(""))
        for heading, texts in remarks.items()
        if len(texts)
    ]


def _criteria(result: Comparison) -> tuple[list[Column], dict[int, Floats]]:
    """Their columns, and by place among them the numbers behind those that hold text."""
    # A group in which less is better turns its members round.
    counted = {each.name: each for each in weighted_criteria(result.settled)}
    columns, amounts = [], {}
    for place, stated in enumerate(result.settled.criteria[:LISTED_CRITERIA]):
        criterion = counted.get(stated.name, stated)
        cells = result.table.column(criterion.name)
        if len(result.kept) < len(cells):
            cells = cells.iloc[result.kept]
        heading = result.settled.label_of(criterion.name, unit=True)
        if criterion.denominator:
            heading += f" / {criterion.denominator}"
            cells = pd.Series(_numbers(result, criterion))
        elif criterion.levels or cells.dtype.kind not in "iuf":
            amounts[place] = _numbers(result, criterion)
        if not criterion.levels:
            heading += _ARROWS[criterion.direction]
        columns.append((heading, cells))
    return columns, amounts


def _numbers(result: Comparison, criterion: Criterion) -> Floats:
    """Objects that fail a requirement are listed too, and their cells may not be readable."""
    numbers = np.full(len(result.table.frame), np.nan)
    for rows in (result.kept, result.selection.admitted):
        with suppress(TableError):
            numbers[rows] = read_criteria(result.table, [criterion], rows)[:, 0]
            break
    return numbers[result.kept]


def _bars(criteria: pd.DataFrame) -> dict[str, tuple[float, float]]:
    bars = {}
    for heading, cells in criteria.items():
        if heading[-1] in "↑↓" and cells.dtype.kind in "if":
            values = np.asarray(cells.array, dtype=float)
            low, high = np.fmin.reduce(values), np.fmax.reduce(values)
            if -np.inf < low < high < np.inf:
                bars[heading] = float(low), float(high)
    return bars


def _range_of(scores: np.ndarray) -> tuple[float, float]:
    return min(0.0, float(np.nanmin(scores))), max(1.0, float(np.nanmax(scores)))


def _caption(
    result: Comparison, parts: dict[str, list[Column]], beside: list[str], scores: bool
) -> str:
    held = "score" if scores else "rank"
    if result.official:
        sentences = [f"Rank and score are those of the method {result.name_of(CONSENSUS)}."]
        if beside:
            sentences.append(f"The other columns hold other rankings' {held}s, as a check.")
    else:
        sentences = [
            f"Rank and score are the consensus of {_voters(result)}.",
            f"Best and worst are the extremes among them. A method's column holds its {held}.",
        ]
    rankings = [one.find(key) for one in result.contests for key in (CONSENSUS, *beside)]
    if any(each and each.shared.any() for each in rankings):
        sentences.append("= marks a shared rank.")
    if parts["pillars"]:
        sentences.append("A pillar's column holds its score.")
    if any(heading[-1] in "↑↓" for heading, _ in parts["criteria"]):
        sentences.append("Bars show values: ↑ more is better, ↓ less.")
    if parts["criteria"] and any(each.levels for each in result.settled.criteria):
        sentences.append("A better level has a longer bar.")
    if parts["criteria"] and (total := len(result.settled.criteria)) > LISTED_CRITERIA:
        sentences.append(f"The first {LISTED_CRITERIA} of {total} criteria are listed.")
    return " ".join(sentences)


def _voters(result: Comparison) -> str:
    votes = {} if result.groups else result.votes
    words = []
    for key in result.voters:
        vote = f"{votes.get(key, 1):.2g}"
        words.append(result.name_of(key) + ("" if vote == "1" else f" (vote {vote})"))
    return listing(words, 20, quote=False) or "no method"
