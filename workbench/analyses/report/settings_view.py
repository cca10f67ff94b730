"""The settings behind a result, for a reader who must be able to repeat it."""

import pandas as pd

from workbench.core.comparison import Comparison
from workbench.core.registry import find_method
from workbench.messages.wording import count
from workbench.study.criteria import Criterion
from workbench.study.file import study_text
from workbench.study.study import Study
from workbench.views.blocks import Block, Grid, Text, View


def sense_of(criterion: Criterion) -> str:
    """What counts as better, and any treatment, in words."""
    if criterion.levels:
        return " < ".join(criterion.levels)
    if criterion.target is not None:
        parts = [f"closer to {criterion.target:g} is better"]
    else:
        parts = ["more is better" if criterion.direction == "max" else "less is better"]
    parts += ["only the order counts"] * criterion.ordinal + ["logarithm"] * criterion.log
    if criterion.winsorize:
        parts.append(f"{criterion.winsorize:.1%} winsorised at each end")
    if criterion.goalposts:
        parts.append("goalposts {:g} to {:g}".format(*criterion.goalposts))
    return ", ".join(parts)


def criteria_grid(result: Comparison) -> Grid:
    criteria = result.study.criteria
    table = pd.DataFrame(
        {"Sense": [sense_of(each) for each in criteria]}, index=[each.name for each in criteria]
    )
    if result.study.groups:
        table["Group"] = [each.group or "" for each in criteria]
    if result.study.weighting.scheme == "manual":
        table["Weight"] = [each.weight for each in criteria]
    if not result.groups:
        table["Share"] = pd.Series(result.problem.weights, result.problem.criteria).reindex(
            table.index, fill_value=0
        )
    caption = "The share is what a criterion weighs in the end, in the methods that use weights."
    return Grid(
        "Criteria",
        table.rename_axis("Criterion"),
        caption,
        percent=["Share"],
        bars={"Share": (0.0, 1.0)},
    )


def shareable(study: Study) -> Study:
    """The study with only its table's file name, so that a document does not reveal the author's
    folders.
    """
    path = study.input.path
    return study.changed(input={"path": path and path.replace("\\", "/").rpartition("/")[2]})


def settings_view(result: Comparison) -> View:
    methods = [find_method(key) for key in result.study.methods.run if key in result.keys]
    about = pd.DataFrame(
        [(each.key, each.title, each.key in result.voters, each.summary) for each in methods],
        columns=["Key", "Method", "Votes", "How it ranks"],
    )
    blocks: list[Block] = [criteria_grid(result), Grid("Methods used", about)]
    if references := list(
        dict.fromkeys(reference for each in methods for reference in each.references)
    ):
        blocks += [
            Text("References", "heading"),
            *(Text(reference, "aside") for reference in references),
        ]
    blocks += [Text("Study file", "heading"), Text(study_text(shareable(result.study)), "formula")]
    criteria = count(len(result.study.criteria), "criterion", "criteria")
    finding = (
        f"The ranking rests on {criteria} of {result.table.source}, and"
        f" {count(len(methods), 'method')}."
    )
    return View("Settings", finding + " The study file repeats the result.", blocks)
