"""A study's column names as people type them, changed to the table's own."""

from collections.abc import Iterable

from workbench.study.mentions import mentions, renamed
from workbench.study.study import Study
from workbench.tables.table import Table


def with_columns_found(study: Study, table: Table, names: Iterable[str] | None = None) -> Study:
    """The study that spells `names`, or every column that it mentions, as the table does."""
    own = [*study.input.derive, *(group.name for group in study.groups)]
    # An ignored column may be absent, and must not then stand for another with a like name.
    exact = {*table.frame, *table.names, *own, *study.ignore}
    if names is None:
        names = mentions(study, "column")
    for name in names:
        if name not in exact and (found := table.resolve(name, also=own)) != name:
            study = renamed(study, "column", name, found)[0]
    return study
