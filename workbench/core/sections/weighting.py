"""How the criteria get their weights."""

from typing import Literal

from workbench.core.sections.base import Section


class Weighting(Section):
    scheme: Literal["manual"] = "manual"
