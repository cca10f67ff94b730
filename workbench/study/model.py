"""What a study holds of earlier tables: a fixed model with its drift limits, and a ranking."""

from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, Field, model_validator

from workbench.study.base import Section
from workbench.study.names import Plain, Plains

MOST_REMEMBERED = 100_000  # objects: more would pass the limit on the size of a settings file


class DriftLimits(Section):
    """A refit of a fixed index is advised past any of these."""

    max_angle: Annotated[
        float, Field(ge=0, le=90, title="Largest turn of the weights, in degrees")
    ] = 5.0
    min_tau: Annotated[float, Field(ge=-1, le=1, title="Least Kendall's tau with a refit")] = 0.95
    max_outside: Annotated[float, Field(ge=0, title="Furthest outside the bounds, in ranges")] = 0.5


class Earlier(Section):
    """A ranking that is remembered, to see who rose and who fell since.

    `names` are those of the table that it came from, whatever the present table calls its objects.
    A fixed model also keeps the `scores`.
    """

    title: Plain
    names: Plains
    ranks: tuple[int, ...]
    scores: tuple[float, ...] = ()

    @model_validator(mode="after")
    def _each_name_has_a_rank(self) -> Self:
        if len(self.ranks) != len(self.names) or len(self.scores) not in (0, len(self.names)):
            raise ValueError("Its names, ranks and scores differ in number.")
        if len(set(self.names)) < len(self.names):
            raise ValueError("A name is listed twice.")
        return self


def _as_file_text(model: Any) -> Any:
    """A study keeps a model as its JSON, since TOML cannot say that a limit is absent."""
    return model.model_dump_json(exclude_none=True) if isinstance(model, BaseModel) else model


class HeldModel(DriftLimits):
    """fixed   a model, or the text of its file
    pinned  an earlier ranking
    """

    fixed: Annotated[Plain | None, BeforeValidator(_as_file_text)] = None
    pinned: Earlier | None = None
