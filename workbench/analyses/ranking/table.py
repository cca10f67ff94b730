"""The ranking as one table: the consensus, each method beside it, and remarks."""

from typing import Any

import numpy as np
import pandas as pd

from workbench.core.comparison import CONSENSUS, Comparison
from workbench.messages.wording import listing
from workbench.views.blocks import Grid, distinct
from workbench.views.phrases import names

LISTED_CRITERIA = 30
_ARROWS = {"max": " ↑", "min": " ↓", None: ""}
Column = tuple[str, Any]  # a heading, and its cells for `result.objects`


def ranking_grid(result: Comparison, *, scores: bool = False, with_criteria: bool = False) -> Grid:
    """With `scores`, each method's column holds its score in place of its rank."""
    by = result.settled.objects.by if result.groups else None
    beside = [key for key in result.keys if key != result.official]
    of_methods = result.scores if scores else result.ranks
    columns: list[Column] = [
        ("Rank", result.consensus["rank"]),
        ("Score", result.consensus["score"]),
    ]
    if len(result.voters) > 1:
        columns += [("Best", result.spread["best"]), ("Worst", result.spread["worst"])]
    columns += [(key, of_methods[key]) for key in beside]
    order = [result.consensus["rank"].to_numpy(float, na_value=np.inf)]
    if by:
        groups = result.table.categories(by)[result.kept]
        columns.insert(0, (by, pd.Series(groups)))
        order.append(groups.codes.astype(np.uint32))  # objects without a group come last
    columns += _remarks(result)
    criteria = _criteria(result) if with_criteria else []

    headings = distinct(["Object", *(heading for heading, _ in columns + criteria)])[1:]
    cells = [each.array for _, each in columns + criteria]
    frame = pd.DataFrame(dict(zip(headings, cells, strict=True)), result.objects)
    bars = {"Score": _score_range(result)} | _bars(frame[headings[len(columns) :]])
    return Grid(
        "Ranking" if result.official else "Consensus ranking",
        frame.iloc[np.lexsort(order)].rename_axis("Object"),
        _caption(result, beside, scores, with_bars=len(bars) > 1),
        bars=bars,
        ranks=["Rank"] if scores else ["Rank", *beside],
        within=headings[0] if by else None,
        names={key: result.name_of(key) for key in beside},
    )


def cells_by_object(cells: pd.DataFrame, labels: dict[str, str] | None = None) -> pd.Series:
    """Filled or clipped cells as one text for each object: which criteria, and their values."""
    if cells.empty:
        return pd.Series(dtype=object)
    criteria = cells["criterion"].astype("str").replace(labels or {})
    texts = criteria + " = " + cells["value"].astype("str") + "; "
    return texts.groupby(cells["object"].to_numpy()).sum().astype("str").str.removesuffix("; ")


def _remarks(result: Comparison) -> list[Column]:
    remarks = {
        "Filled": cells_by_object(result.filled, names(result)),
        "Clipped": cells_by_object(result.clipped, names(result)),
        "Why unranked": result.unranked,
    }
    return [
        (heading, texts.reindex(result.objects).fillna(""))
        for heading, texts in remarks.items()
        if len(texts)
    ]


def _criteria(result: Comparison) -> list[Column]:
    columns = []
    for each in result.settled.criteria[:LISTED_CRITERIA]:
        cells = result.table.column(each.name)
        heading = result.settled.label_of(each.name, unit=True)
        if each.denominator:  # the cells are not what is ranked, so they get no arrow or bar
            heading += f", before dividing by {each.denominator}"
        elif not each.levels:
            heading += _ARROWS[each.direction]
        columns.append(
            (heading, cells.iloc[result.kept] if len(result.kept) < len(cells) else cells)
        )
    return columns


def _bars(criteria: pd.DataFrame) -> dict[str, tuple[float, float]]:
    bars = {}
    for heading, cells in criteria.items():
        if heading[-1] in "↑↓" and cells.dtype.kind in "if":
            values = np.asarray(cells.array, dtype=float)
            low, high = np.fmin.reduce(values), np.fmax.reduce(values)
            if -np.inf < low < high < np.inf:
                bars[heading] = float(low), float(high)
    return bars


def _score_range(result: Comparison) -> tuple[float, float]:
    scores = result.column(CONSENSUS, "scores")
    return min(0.0, float(np.nanmin(scores))), max(1.0, float(np.nanmax(scores)))


def _caption(result: Comparison, beside: list[str], scores: bool, with_bars: bool) -> str:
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
    if with_bars:
        sentences.append("Bars show values: ↑ more is better, ↓ less.")
    return " ".join(sentences)


def _voters(result: Comparison) -> str:
    votes = {} if result.groups else result.votes
    words = []
    for key in result.voters:
        vote = f"{votes.get(key, 1):.2g}"
        words.append(result.name_of(key) + ("" if vote == "1" else f" (vote {vote})"))
    return listing(words, 20, quote=False) or "no method"
