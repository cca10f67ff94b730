"""What is varied to find out how sure the ranks are."""

from workbench.core.sections.base import Section


class Robustness(Section):
    draws: int = 1000
    seed: int = 0
