"""What a method returns: scores, and details in shapes that any front can show."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import partial
from typing import Any, Literal, NamedTuple

import pandas as pd
from numpy.typing import ArrayLike

from workbench.core.problem import Problem
from workbench.messages.errors import PluginError

DetailShape = Literal["figure", "by_object", "by_criterion", "table", "variants"]


def detail(shape: DetailShape, title: str) -> Any:
    """Declare a field of a `Details` dataclass.

    figure        a number or a text
    by_object     a Series or DataFrame indexed by `problem.objects`
    by_criterion  a Series or DataFrame indexed by `problem.criteria`
    table         any other Series or DataFrame
    variants      a DataFrame indexed by `problem.objects`, a column of scores for each setting.
                  `columns.name` says what varies. The retro-regression can run on each column.

    Args:
        shape: One of those above.
        title: The heading under which every front shows it.

    >>> @dataclass(frozen=True)
    ... class Fit(Details):
    ...     steps: int = detail("figure", "Steps taken")
    >>> [(each.title, each.value) for each in Fit(3)]
    [('Steps taken', 3)]
    """
    return field(metadata={"shape": shape, "title": title})


class Detail(NamedTuple):
    name: str
    shape: DetailShape
    title: str
    value: Any


@dataclass(frozen=True, eq=False)
class Details:
    """The base of a method's details: a frozen dataclass with fields declared by `detail`."""

    def __iter__(self) -> Iterator[Detail]:
        for each in fields(self):
            if "shape" in each.metadata and (value := getattr(self, each.name)) is not None:
                yield Detail(each.name, each.metadata["shape"], each.metadata["title"], value)


@dataclass(frozen=True, eq=False)
class Scored:
    """Scores (higher is better), with the method's details and its notes for the user."""

    scores: ArrayLike
    details: Details | Callable[[], Details] | None = None  # a function, if they are costly
    notes: Sequence[str] = ()
    # The size of the terms that were added up, which says what is rounding. 0 for a product.
    term_size: float | None = None

    def check(self, key: str) -> None:
        """Refuse what a plugin gave in the wrong type, before any front meets it."""
        notes: Any = self.notes
        fault = ""
        if not isinstance(self.details, Details | None):
            fault = f"details of type {type(self.details).__name__}, not a wb.Details"
        elif not isinstance(notes, list | tuple) or not all(isinstance(n, str) for n in notes):
            fault = "notes that are not a list of texts"
        elif not isinstance(self.term_size, int | float | None):
            fault = "a term size that is no number"
        else:
            for each in self.details or ():
                if each.shape != "figure" and not isinstance(each.value, pd.Series | pd.DataFrame):
                    fault = f"the detail '{each.name}', which is no Series or DataFrame"
        if fault:
            raise PluginError(f"'{key}' returned {fault}.")

    def made_details(self) -> Details | None:
        return self.details() if callable(self.details) else self.details

    def of_part(self, part: Problem) -> "Scored":
        """The details and notes, with those by object cut down to one period's."""
        return replace(self, details=self.details and partial(_details_of_part, self, part))


def _details_of_part(scored: Scored, part: Problem) -> Details:
    details = scored.made_details() or Details()
    own = {
        each.name: each.value.iloc[part.places].set_axis(part.objects)
        for each in details
        if each.shape in ("by_object", "variants")
    }
    return replace(details, **own)
