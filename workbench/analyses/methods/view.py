"""Each method's formula and details, from the registry alone."""

import textwrap
from typing import Any

import pandas as pd

from workbench.analyses.ranking.view import leading
from workbench.core.comparison import Comparison
from workbench.core.details import Detail
from workbench.core.method import Method
from workbench.core.registry import find_method, list_methods
from workbench.messages.wording import count
from workbench.views.blocks import Block, Chart, Grid, Text, View
from workbench.views.drawing import charts_of, forms
from workbench.views.numbers import plain_value
from workbench.views.phrases import names, object_names

charts = charts_of("methods")

CHARTED, PLOTTED = 30, 1_500


def method_list_view() -> View:
    rows = {
        key: (each.title, each.ordinal_safe, each.uses_weights, each.suits or each.summary)
        for key, each in list_methods().items()
    }
    table = pd.DataFrame.from_dict(
        rows, orient="index", columns=["Method", "Ordinal-safe", "Uses weights", "Suits"]
    )
    caption = (
        "An ordinal-safe method uses only the order of the values, so it suits levels such as low,"
        " medium, high."
    )
    return View(
        "Methods",
        f"{count(len(rows), 'method')} are on offer.",
        [Grid("Methods", table.rename_axis("Key"), caption)],
    )


def description(method: Method, with_parameters: bool = True) -> list[Block]:
    """The docstring past its summary, with indented paragraphs as formulas; and parameters."""
    blocks: list[Block] = [
        (
            Text(textwrap.dedent(paragraph), "formula")
            if paragraph[:1].isspace()
            else Text(" ".join(paragraph.split()))
        )
        for paragraph in method.doc.split("\n\n")[1:]
    ]
    if with_parameters and method.parameters:
        rows = [
            (
                each.name,
                each.description,
                each.allowed,
                "automatic" if each.default is None else str(each.default),
            )
            for each in method.parameters
        ]
        table = pd.DataFrame(rows, columns=["Parameter", "Meaning", "Allowed", "Default"])
        blocks.append(Grid(f"Parameters of {method.key}", table))
    return blocks + [Text(reference, "aside") for reference in method.references]


def method_view(method: Method, with_parameters: bool = True) -> View:
    return View(
        f"{method.title} ({method.key})", method.summary, description(method, with_parameters)
    )


def details_view(
    result: Comparison, key: str, focus: object = None, with_parameters: bool = True
) -> View:
    ranking = result.ranking(key)
    blocks = [
        block for detail in ranking.details or () for block in _detail_blocks(result, detail, focus)
    ]
    if ranking.kind != "method":
        return View(ranking.title, "", blocks)
    about = method_view(find_method(key), with_parameters)
    first = object_names(result, result.problem.objects[ranking.ranks == 1])
    verdict = "ties every object" if ranking.ties_all else f"puts {first} first"
    finding = f"{result.name_of(key)} {verdict}."
    return View(about.title, finding, [Text(about.finding), *about.blocks, *blocks])


def _detail_blocks(result: Comparison, detail: Detail, focus: object) -> list[Block]:
    if detail.shape == "figure":
        return [Text(f"{detail.title}: {plain_value(detail.value)}")]
    frame = pd.DataFrame(detail.value)
    if frame.empty:
        return []
    chart: Any = None
    numeric = frame.select_dtypes("floating")
    if detail.shape in ("by_object", "variants"):
        frame = frame.iloc[leading(result, len(frame))].rename_axis("Object")
        top = numeric.iloc[leading(result, CHARTED, focus)]
        if detail.shape == "variants" and len(numeric.columns) > 1:
            setting = str(frame.columns.name or "variant")
            chart = Chart(
                detail.title, lambda: charts.variant_paths(top, setting, focus), _scope(top, frame)
            )
        elif detail.shape == "by_object" and len(numeric.columns) == len(frame.columns) == 2:
            points = numeric.iloc[leading(result, PLOTTED, focus)]
            chart = Chart(
                detail.title, lambda: charts.scatter(points, focus), _scope(points, frame)
            )
    elif detail.shape == "by_criterion":
        frame = frame.rename_axis("Criterion")
        if len(numeric.columns) == len(frame.columns) == 1:
            bars = numeric.iloc[:, 0].nlargest(CHARTED).rename(index=names(result))
            chart = Chart(
                detail.title, lambda: forms.bars(bars, str(bars.name)), _scope(bars, frame)
            )
    frame = frame.rename(columns=plain_value)
    return [*filter(None, [chart]), Grid(detail.title, frame, names=names(result))]


def _scope(shown: pd.DataFrame | pd.Series, whole: pd.DataFrame) -> str:
    if len(shown) == len(whole):
        return ""
    return f"The leading {len(shown):,} of {len(whole):,} are drawn."
