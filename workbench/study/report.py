"""What a report holds."""

from workbench.study.base import Section


class Report(Section):
    pass
