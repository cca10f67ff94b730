"""The shaping stage: corrections, joins, the reshaping, and derived columns."""

from workbench.core.shaped import Shaped
from workbench.pipeline.sources import working_table
from workbench.study.study import Study
from workbench.tables.table import Table


def shape(source: Table, study: Study) -> Shaped:
    return Shaped(working_table(source, study), study)
