"""The fixed model that a study holds, and the limits of its drift."""

from workbench.study.base import Section


class HeldModel(Section):
    pass
