"""Which methods run, and how their results are analysed."""

from typing import Annotated, Any

from pydantic import Field

from workbench.study.base import EMPTY, Section
from workbench.study.names import ByMethod, ByPlain, MethodKeys, Refers

# A method's parameter: one value, or one for each criterion.
Parameter = Annotated[Any, Refers("criterion", keys=True)]


class Methods(Section):
    """In `run`, "default" (or nothing) stands for the core methods, and "all" for every one."""

    run: MethodKeys = ()
    # those in `run` that nobody named: they give way to an ordinal criterion
    by_default: MethodKeys = ()
    params: ByMethod[ByPlain[Parameter]] = EMPTY
    allow_large: bool = False

    @property
    def named(self) -> list[str]:
        """The methods that the user asked for by name."""
        return [key for key in self.run if key not in ("all", "default", *self.by_default)]


class Relevance(Section):
    ridge: Annotated[float, Field(ge=0)] = 0.01
