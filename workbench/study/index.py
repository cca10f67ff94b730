"""How a composite index is audited and profiled."""

from workbench.study.base import Section


class Index(Section):
    pass
