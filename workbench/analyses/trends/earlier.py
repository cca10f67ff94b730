"""An earlier table or study, ranked so that it can stand beside the present one."""

from collections.abc import Sequence
from dataclasses import replace

from workbench.analyses.trends.movement import remembered
from workbench.core.comparison import Comparison
from workbench.messages.errors import StudyError
from workbench.pipeline.compare import compare, read_and_shape
from workbench.pipeline.shape.source import plain_names
from workbench.pipeline.sources import Data, name_source
from workbench.study.report import USUAL
from workbench.study.study import Study
from workbench.tables.table import Table


def rank_earlier_study(study: Study, present: Comparison) -> Comparison:
    """An earlier study stands alone, on the present table if it names none."""
    names_a_table = study.input.path or study.input.example
    return compare(None if names_a_table else present.source, study=study)


def rank_earlier_table(data: Data, present: Comparison) -> Comparison:
    """A table takes the present settings, but not the corrections of the present cells."""
    study = name_source(data, present.settled)
    left_out = study.objects.exclude
    study = study.changed(input={"corrections": ()}, objects={"exclude": ()}, provenance=None)
    source, shaped = read_and_shape(data, study, {})
    return compare(
        source, study=study, exclude=objects_in(shaped.table, left_out, study.objects.period)
    )


def with_earlier(present: Comparison, before: Comparison) -> Comparison:
    """The present comparison with the earlier one pinned, so that its report shows the movement."""
    if present.groups or before.groups:
        raise StudyError(
            "A report shows the movement of one ranking. Choose one group.",
            settings=["objects.only"],
        )
    report = present.settled.report
    study = present.settled.changed(model={"pinned": remembered(before)})
    if report and not {USUAL, "trends"} & set(report.sections):
        study = study.changed(report={"sections": [*report.sections, "trends"]})
    return replace(present, settled=study)


def objects_in(table: Table, names: Sequence[str], period: str | None) -> list[str]:
    """Those of the `names` that the table has, in any of its periods."""
    known = set(table.objects_among(names))
    if period and names:
        known.update(plain_names(table, [period]))
    return [name for name in names if name in known]
