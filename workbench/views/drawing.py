"""Chart modules that are imported only when a chart is drawn, because Altair is slow to import."""

from importlib import import_module
from typing import Any


class ImportedOnUse:
    """Stands for the module `name`."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> Any:
        return getattr(import_module(self._name), attribute)


def charts_of(analysis: str) -> ImportedOnUse:
    """The `charts` module in the folder of one analysis."""
    return ImportedOnUse(f"workbench.analyses.{analysis}.charts")


forms = ImportedOnUse("workbench.views.forms")
shifts = ImportedOnUse("workbench.views.shifts")
