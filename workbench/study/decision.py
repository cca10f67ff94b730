"""How a ranking becomes a decision."""

from workbench.study.base import Section


class Decision(Section):
    pass
