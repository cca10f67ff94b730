"""The real outcome that rankings are checked against, and the scorecard fitted to it."""

from workbench.core.sections.base import Names, Section


class Outcome(Section):
    column: str
    good: Names = ()


class Scorecard(Section):
    columns: Names = ()
