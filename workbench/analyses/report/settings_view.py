"""The settings behind a result, for a reader who must be able to repeat it."""

import re

import pandas as pd

from workbench.analyses.report.prose import methods_run, sense_of
from workbench.core.comparison import Comparison
from workbench.study.file import study_text
from workbench.study.study import Study
from workbench.views.blocks import Block, Grid, Text, View


def settings_view(result: Comparison) -> View:
    study = shareable(result.study)
    methods = pd.DataFrame(
        [(one.name, one.key, one.key in result.voters, one.summary) for one in methods_run(result)],
        columns=["Method", "Key", "Votes", "How it ranks"],
    )
    blocks: list[Block] = [
        criteria_grid(result),
        Grid("Methods used", methods),
        Text("Study file", "heading"),
        Text(_compact(study_text(study)), "formula"),
    ]
    files = " and ".join(filter(None, [result.source.source, study.shape.join]))
    finding = f"With {files}, the study file below repeats this result."
    return View("Settings", finding, blocks)


def _compact(toml: str) -> str:
    """Each list of plain values on one line, which takes half the paper."""

    def one_line(found: re.Match[str]) -> str:
        return "= [" + " ".join(map(str.strip, found[1].split("\n"))).strip(", ") + "]"

    return re.sub(r"= \[\n((?: {4}[^ {\[].*,\n)+)\]", one_line, toml)


def stamp_of(result: Comparison) -> str:
    """When, with which version and from what data a result was made."""
    made = result.study.provenance
    assert made is not None
    return f"{made.date} · Ranking Workbench {made.version} · data checksum {made.checksum}"


def criteria_grid(result: Comparison) -> Grid:
    study = result.settled
    names = [each.name for each in study.criteria]
    table = pd.DataFrame({"Sense": [sense_of(each) for each in study.criteria]}, names)
    if study.groups:
        table["Group"] = [study.label_of(each.group or "") for each in study.criteria]
    if study.weighting.scheme == "manual":
        table["Weight"] = [each.weight for each in study.criteria]
    caption = ""
    if not result.groups:
        shares = pd.Series(result.problem.weights, result.problem.criteria)
        table["Share"] = shares.reindex(names, fill_value=0)
        caption = "The share is what a criterion weighs in the end, in methods that use weights."
    table.index = pd.Index([study.label_of(name, unit=True) for name in names], name="Criterion")
    return Grid("Criteria", table, caption, percent=["Share"], bars={"Share": (0.0, 1.0)})


def shareable(study: Study) -> Study:
    """The study with its files' names alone, so that a document reveals no folder."""

    def name_alone(path: str | None) -> str | None:
        return path and path.replace("\\", "/").rpartition("/")[2]

    return study.changed(
        input={"path": name_alone(study.input.path)}, shape={"join": name_alone(study.shape.join)}
    )
