"""An earlier table or study, ranked so that it can stand beside the present one."""

from collections.abc import Sequence

from workbench.core.comparison import Comparison
from workbench.pipeline.compare import compare, read_and_shape
from workbench.pipeline.shape.source import plain_names
from workbench.pipeline.sources import Data, name_source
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


def objects_in(table: Table, names: Sequence[str], period: str | None) -> list[str]:
    """Those of the `names` that the table has, in any of its periods."""
    known = set(table.objects_among(names))
    if period and names:
        known.update(plain_names(table, [period]))
    return [name for name in names if name in known]
