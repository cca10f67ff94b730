"""What experts say about the objects and the criteria."""

from workbench.core.sections.base import Section


class Experts(Section):
    column: str | None = None
