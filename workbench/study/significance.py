"""How differences between objects are tested."""

from workbench.study.base import Section


class Significance(Section):
    pass
