"""A criterion with all that was learnt about it from the ranked objects."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np

from workbench.arrays import Booleans, Floats
from workbench.kernels.sameness import TOLERANCE, without_noise
from workbench.messages.errors import StudyError
from workbench.messages.wording import listing
from workbench.study.criteria import Criterion


class ByRow(Protocol):
    """A name for each row, such as an Index or an array."""

    def __getitem__(self, row: Any, /) -> Any: ...


@dataclass(frozen=True)
class FittedCriterion:
    """It turns any object's raw value into the one that methods see, in this order:

    fill, fill_by_group  stand in for a gap
    numbers              an ordinal criterion's numbers, worst first, become the levels 1, 2, ...
    limits               winsorise; None at an end that is left open
    skew_log             (end, offset, sign) take sign * ln(sign * (x - end) + offset), which draws
                         in a long tail; a value beyond `end` counts as `end`
    settings             give the logarithm, and then the distance to the target
    clip                 the goalposts or marks, low and high, in treated units

    `worst` and `best` are the treated values of the objects that it was fitted on.
    """

    settings: Criterion
    fill: float | None = None
    fill_by_group: Mapping[str, float] = field(default_factory=dict)
    numbers: tuple[float, ...] = ()
    limits: tuple[float | None, float | None] | None = None
    skew_log: tuple[float, float, float] | None = None
    clip: tuple[float, float] | None = None
    worst: float = 0.0
    best: float = 0.0

    @property
    def name(self) -> str:
        return self.settings.name

    @property
    def sign(self) -> int:
        return self.settings.sign

    @property
    def logged(self) -> bool:
        """Whether the values are logarithms, whose zero moves with the unit."""
        return self.skew_log is not None or (self.settings.log and self.settings.target is None)

    def text(self, value: float) -> str:
        return self.settings.text(value)

    def transform(self, raw: Floats, objects: ByRow, groups: ByRow | None = None) -> Floats:
        """Fill and treat a column. `groups` names each row's gap group, and `objects` each row.

        A gap that no fill covers stays NaN.
        """
        return self.treat(self.filled(raw, groups), objects)

    def filled(self, raw: Floats, groups: ByRow | None = None) -> Floats:
        gaps = np.flatnonzero(np.isnan(raw))
        filled = raw.copy()
        if self.fill is not None:
            filled[gaps] = self.fill
        elif groups is not None:
            filled[gaps] = [self.fill_by_group.get(name, np.nan) for name in groups[gaps]]
        return filled

    def treat(self, raw: Floats, objects: ByRow) -> Floats:
        if self.numbers:
            return self._levels(raw, objects)
        values = self.winsorised(raw)
        if self.skew_log:
            end, offset, sign = self.skew_log
            values = sign * np.log(np.maximum(sign * (values - end), 0) + offset)
        if self.settings.log:
            if self.clip and self.settings.goalposts:  # a zero below the goalposts is just clipped
                values = np.maximum(values, self.settings.goalposts[0])
            if (wrong := values <= 0).any():
                raise StudyError(
                    f"'{self.name}' cannot take a logarithm: it is {_first(wrong, raw, objects)}."
                    " Turn the logarithm off, or derive a column that is positive.",
                    settings=["criteria.log"],
                )
            values = np.log(values)
        if self.settings.target is not None:
            values = self._distances(values, self.settings.target)
        return np.clip(values, *self.clip) if self.clip else values

    def winsorised(self, raw: Floats) -> Floats:
        return np.clip(raw, *self.limits) if self.limits else raw

    def _distances(self, values: Floats, target: float) -> Floats:
        """0.1 and 0.3 are equally far from 0.2, though not in binary."""
        target = float(np.log(target)) if self.settings.log else target
        # The noise in a logarithm does not shrink with it, as that of a plain value does.
        least_size = max(abs(target), 1.0) if self.settings.log else abs(target)
        return without_noise(np.abs(values - target), np.maximum(np.abs(values), least_size))

    def _levels(self, raw: Floats, objects: ByRow) -> Floats:
        numbers = np.array(self.numbers)
        order = np.argsort(numbers)
        rising = numbers[order]
        nearest = order[np.searchsorted(rising[:-1] / 2 + rising[1:] / 2, raw)]
        strange = np.abs(raw - numbers[nearest]) > TOLERANCE * np.abs(raw)
        if strange.any():
            known = listing([f"{number:g}" for number in self.numbers], 12, quote=False)
            raise StudyError(
                f"'{self.name}' is {_first(strange, raw, objects)}, which is none of the levels"
                f" {known} that it was fitted on. Correct the cell, leave the object out, or fit"
                " it anew.",
                settings=["input.corrections", "objects.exclude"],
            )
        return np.where(np.isnan(raw), np.nan, nearest + 1.0)


def _first(wrong: Booleans, raw: Floats, objects: ByRow) -> str:
    row = int(wrong.argmax())
    return f"{raw[row]:g} for '{objects[row]}'"
