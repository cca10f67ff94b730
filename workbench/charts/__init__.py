"""Results as Altair charts, shared by the dashboard and the report.

Its modules are imported on first use, as in `charts.ranking.bump_chart(...)`, because Altair is slow to import.
Data fields have fixed names: users' text goes only into values and titles.
"""

import importlib
from types import ModuleType


def __getattr__(name: str) -> ModuleType:
    if name.startswith("_"):
        raise AttributeError(name)
    return importlib.import_module(f"{__name__}.{name}")
