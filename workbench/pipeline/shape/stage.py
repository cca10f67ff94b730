"""The shaping stage: corrections, joins, the reshaping, and derived columns."""

from collections.abc import Mapping
from typing import Any

from workbench.core.shaped import Shaped
from workbench.pipeline.corrections import with_corrected_cells
from workbench.pipeline.sources import working_table
from workbench.study.study import Study
from workbench.tables.table import Table


def shape(source: Table, study: Study, options: Mapping[str, Any] | None = None) -> Shaped:
    return Shaped(working_table(source, study), with_corrected_cells(study, source), options or {})
