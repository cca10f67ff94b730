"""What a method returns: scores, and details in shapes that any front can show."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal, NamedTuple

from numpy.typing import ArrayLike

Shape = Literal["figure", "by_object", "by_criterion", "table", "variants"]


def detail(shape: Shape, title: str) -> Any:
    """Declare a field of a `Details` dataclass.

    figure        a number or a text
    by_object     a Series or DataFrame indexed by `problem.objects`
    by_criterion  a Series or DataFrame indexed by `problem.criteria`
    table         any other Series or DataFrame
    variants      a DataFrame indexed by `problem.objects`, a column of scores for each setting.
                  `columns.name` says what varies. The retro-regression can run on each column.
    """
    return field(metadata={"shape": shape, "title": title})


class Detail(NamedTuple):
    name: str
    shape: Shape
    title: str
    value: Any


@dataclass(frozen=True, eq=False)
class Details:
    """The base of a method's details: a frozen dataclass whose fields are declared with
    `detail`.
    """

    def __iter__(self) -> Iterator[Detail]:
        for each in fields(self):
            if "shape" in each.metadata and (value := getattr(self, each.name)) is not None:
                yield Detail(each.name, each.metadata["shape"], each.metadata["title"], value)


@dataclass(frozen=True, eq=False)
class Scored:
    """Scores (higher is better), with the method's details and anything that the user should be
    told.
    """

    scores: ArrayLike
    details: Details | None = None
    notes: Sequence[str] = ()
    # The size of the terms that were added up, which says what is rounding. 0 for a product.
    term_size: float | None = None
