"""What is varied to find out how sure the ranks are."""

from collections import Counter
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BeforeValidator, Field, model_validator

from workbench.messages.wording import listing
from workbench.study.base import EMPTY, Section
from workbench.study.names import ByCriterion, CriterionNames, MethodKey, Plains, as_tuple

Part = Literal["weights", "choices", "fragility", "tipping"]
Source = Literal["method", "scaling", "weights", "gaps", "noise", "aggregation", "outliers"]
Share = Annotated[float, Field(ge=0, le=1)]
PARTS: tuple[Part, ...] = get_args(Part)
SOURCES: tuple[Source, ...] = get_args(Source)
USUAL_DRAWS = 1000
USUAL_SPREAD = 0.5
IDLE_SPREAD = (
    "A spread says how far weights are drawn around the study's. It does not go with any weights,"
    " an order or bounds: give one or the other."
)
_ONE_OR_MORE = BeforeValidator(lambda value: as_tuple(value) if isinstance(value, str) else value)
_FOR_ALL = BeforeValidator(lambda value: {"*": value} if isinstance(value, int | float) else value)


class Robustness(Section):
    """`parts` are those that go in the report. docs/robustness.md describes every setting.

    Without `draws` there are 1,000, or fewer on a large table. An empty `vary` stands for every
    source that has alternatives in the study.
    """

    parts: Annotated[tuple[Part, ...], _ONE_OR_MORE] = PARTS
    ranking: MethodKey = "consensus"
    draws: Annotated[int, Field(ge=10, le=10_000_000)] | None = None
    seed: Annotated[int, Field(ge=0, lt=2**63)] = 0
    top: Annotated[int, Field(ge=1)] = 3
    weights: Literal["around", "any"] = "around"
    spread: Annotated[float, Field(gt=0, le=1)] = USUAL_SPREAD
    importance: CriterionNames = ()
    bounds: ByCriterion[tuple[Share, Share]] = EMPTY
    vary: Annotated[tuple[Source, ...], _ONE_OR_MORE] = ()
    scalings: Plains = ()
    noise: Annotated[ByCriterion[Share], _FOR_ALL] = EMPTY
    leave_out: Annotated[int, Field(ge=0)] | None = None
    tipping_top: Annotated[int, Field(ge=1)] = 1

    @property
    def draws_around(self) -> bool:
        """Whether weights are drawn near the study's. An order or bounds replace that."""
        return self.weights == "around" and not self.importance and not self.bounds

    @model_validator(mode="after")
    def _limits_make_sense(self) -> Self:
        for name, times in Counter(self.importance).items():
            if times > 1:
                raise ValueError(f"'{name}' is listed {times} times in the order of importance.")
        for name, (low, high) in self.bounds.items():
            if low > high or high == 0:
                raise ValueError(
                    f"The bounds of '{name}' are {low:g} and {high:g}. Give its least share of the"
                    " weight, and then its greatest, which must be above 0."
                )
        return self

    @model_validator(mode="after")
    def _every_setting_takes_effect(self) -> Self:
        if len(self.importance) == 1:
            raise ValueError(
                f"The order of importance names only '{self.importance[0]}'. Add at least one that"
                " matters less."
            )
        if self.spread != USUAL_SPREAD and not self.draws_around:
            raise ValueError(IDLE_SPREAD)
        has_noise = any(self.noise.values())
        if "noise" in self.vary and not has_noise:
            raise ValueError("To vary the noise, say how large it is, such as 0.05 for 5%.")
        for source, is_set in (("noise", has_noise), ("scaling", self.scalings)):
            if is_set and self.vary and source not in self.vary:
                raise ValueError(not_varied(source, self.vary))
        return self


def not_varied(source: str, vary: tuple[Source, ...]) -> str:
    return (
        f"What is set for the {source} has no effect while only {listing(vary)} may vary. Let"
        f" '{source}' vary too, or leave that setting out."
    )


def robustness_of_format_1(section: Mapping[str, Any]) -> dict[str, Any]:
    """The section without the settings that format 1 stored although they had no effect."""
    kept = dict(section)
    sources = list(as_tuple(kept.pop("vary", SOURCES[:5])))
    noise = kept.get("noise") or {}
    has_noise = any(noise.values()) if isinstance(noise, Mapping) else True
    if "noise" not in sources or not has_noise:
        kept.pop("noise", None)
    if "scaling" not in sources:
        kept.pop("scalings", None)
    if set(sources) != set(SOURCES[:5]):
        kept["vary"] = [each for each in sources if each != "noise" or has_noise]
    if kept.get("weights") == "any" or kept.get("importance") or kept.get("bounds"):
        kept.pop("spread", None)
    if len(as_tuple(kept.get("importance", ()))) == 1:
        kept |= {"importance": [], "weights": "any"}
    return kept
