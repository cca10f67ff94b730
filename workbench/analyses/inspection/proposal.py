"""How each column could serve as a criterion, and a first proposal for the user to correct."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from workbench.analyses.inspection.columns import (
    proposed_criteria,
    proposed_orders,
    sounds_like_a_cost,
)
from workbench.core.shaped import Shaped
from workbench.messages.errors import StudyError
from workbench.messages.wording import listing
from workbench.study.criteria import Criterion
from workbench.tables.cells import folded
from workbench.tables.table import Table

BINS = 10
FEW_LEVELS = 12
MOST_LEVELS = 100  # more cannot be ordered by hand
MOST_PROPOSED = 40  # more directions than this would not be checked


@dataclass(frozen=True)
class Candidate:
    """A column at a glance.

    measured  whether more or less of it can be better
    levels    its different values, if they are few enough to put in order
    ends      its lowest and highest value, as text
    heights   its histogram, with the highest bar at 1
    obstacle  why it can hardly be a criterion
    kind      what a measured column holds, as `Table.kind_of` says
    """

    name: str
    gaps: int
    measured: bool = False
    levels: tuple[str, ...] = ()
    ends: tuple[str, str] | None = None
    heights: tuple[float, ...] = ()
    obstacle: str = ""
    kind: str = "number"

    @property
    def values(self) -> str:
        return " to ".join(self.ends) if self.ends else ", ".join(self.levels[:FEW_LEVELS])

    def words_outside(self, order: Iterable[str]) -> list[str]:
        """Its levels that this order lacks."""
        known = set(map(folded, order))
        return [level for level in self.levels if folded(level) not in known]


def candidates(shaped: Shaped) -> dict[str, Candidate]:
    table = shaped.table
    measurable, unclear = set(table.measurable_columns), set(table.unclear_columns)
    found = {}
    for name in (*table.names, *table.frame):
        gaps = int(table.column(name).isna().sum())
        typed, heading = shaped.table_of(name)
        if typed is not table and _holds_words(typed, heading):
            # Words on which an object's raters differ are gaps until they have an order.
            found[name] = replace(_text(typed, heading, 0), name=name)
        elif gaps == len(table.frame):
            found[name] = Candidate(name, gaps, obstacle="it is empty")
        elif name in unclear:
            found[name] = _unclear(table, name, gaps)
        elif name in measurable and not table.column(name).isin([np.inf, -np.inf]).any():
            found[name] = _measured(table, name, gaps)
        elif name in measurable:
            found[name] = Candidate(name, gaps, True, obstacle="some cells are infinite")
        else:
            found[name] = _text(table, name, gaps)
    return found


def _holds_words(table: Table, name: str) -> bool:
    return table.kind_of(name) == "text" and name not in table.unclear


def _measured(table: Table, name: str, gaps: int) -> Candidate:
    values = table.numbers(name)
    values = values[~np.isnan(values)]
    if not len(values) or values.min() == values.max():
        return Candidate(name, gaps, True, obstacle="it has one value only")
    low, high = values.min(), values.max()
    bins = np.minimum((values / 2 - low / 2) / (high / 2 - low / 2) * BINS, BINS - 1)
    counts = np.bincount(bins.astype(int), minlength=BINS)
    has_few = len(np.unique(values[:1000])) <= FEW_LEVELS and len(np.unique(values)) <= FEW_LEVELS
    levels = tuple(table.categories(name).categories) if has_few else ()
    ends = _shown(table, name, low), _shown(table, name, high)
    return Candidate(name, gaps, True, levels, ends, _heights(counts), kind=table.kind_of(name))


def _shown(table: Table, name: str, value: float) -> str:
    if table.kind_of(name) != "number":
        return table.shown(name, value)
    return f"{value:,.0f}" if 10_000 <= abs(value) < 1e15 else f"{value:.5g}"


def _text(table: Table, name: str, gaps: int) -> Candidate:
    too_many = Candidate(name, gaps, obstacle="it has too many different texts to order")
    if table.column(name).head(1000).nunique() > 3 * MOST_LEVELS:  # spares reading all of it
        return too_many
    cells = table.categories(name)
    levels = tuple(cells.categories)
    if len(levels) > MOST_LEVELS:
        return too_many
    if len(levels) < 2:
        return Candidate(name, gaps, obstacle="it has one value only")
    counts = np.bincount(cells.codes[cells.codes >= 0])[:FEW_LEVELS]
    return Candidate(name, gaps, levels=levels, heights=_heights(counts))


def _unclear(table: Table, name: str, gaps: int) -> Candidate:
    """A few values that recur, such as 2, 3, 4 and 5more, are levels and no slip."""
    as_text = _text(table, name, gaps)
    if 0 < len(as_text.levels) <= min(FEW_LEVELS, len(table.frame) // 3):
        return as_text
    return Candidate(name, gaps, True, obstacle="some cells are no clear numbers")


def _heights(counts: np.ndarray) -> tuple[float, ...]:
    return tuple((counts / counts.max()).round(2).tolist())


def likely_period(table: Table) -> str | None:
    """A column of years that helps to name the rows, as in "Norway 1952"."""
    if len(table.names.columns) < 2:
        return None
    for name, cells in table.names.items():
        if cells.astype("str").str.fullmatch(r"(1[89]|20)\d\d").all() and cells.duplicated().any():
            return str(name)
    return None


@dataclass
class Scale:
    """One order of levels, the best first, for all the columns that use these words.

    Until it is `settled`, the order is only a start.
    """

    columns: list[str]
    order: list[str]
    settled: bool = False

    def keep_order(self, earlier: list["Scale"]) -> None:
        """Go on from its columns' earlier scales. With a new word, the order is asked for again."""
        if not earlier:
            return
        first = earlier[0]
        kept = [word for word in first.order if word in self.order]
        new = [word for word in self.order if word not in kept]
        self.order = kept + new
        self.settled = not new and all(
            each.settled and each.order == first.order for each in earlier
        )


def scales_of(shaped: Shaped, columns: Iterable[Candidate]) -> list[Scale]:
    """Columns share a scale if most of the words of one are among those of the others."""
    scales: list[Scale] = []
    for column in sorted(columns, key=lambda each: -len(each.levels)):
        for scale in scales:
            new = column.words_outside(scale.order)
            if 2 * len(new) < len(column.levels):
                scale.columns.append(column.name)
                scale.order += new
                break
        else:
            are_grades = all(len(word) == 1 and word.isalpha() for word in column.levels)  # A to G
            order = sorted(column.levels) if are_grades else list(column.levels)
            scales.append(Scale([column.name], order))
    known_orders = proposed_orders(shaped.unshaped or shaped.table) if scales else {}
    for scale in scales:
        rising = known_orders.get(scale.columns[0], [])
        if len(rising) == len(scale.order):
            scale.order = rising[::-1]
            # A high Price is bad and a good Price is good, so for costs the user has to look.
            scale.settled = not all(map(sounds_like_a_cost, scale.columns))
    return scales


@dataclass
class Proposal:
    """The criteria of a new table, while the user is still choosing them.

    `senses` holds "max" or "min" for a measured column, and for text "levels" or "reversed": its
    scale's order or the opposite one. It is "" for a column whose direction is still to be given.
    """

    columns: Mapping[str, Candidate]
    scales: list[Scale]
    senses: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, shaped: Shaped, taken: Collection[str] = ()) -> "Proposal":
        """`taken` are the columns that have another role."""
        table, repeats = shaped.table, shaped.repeats
        marked = repeats.columns if repeats and repeats.are_raters else {}
        columns = {name: each for name, each in candidates(shaped).items() if name in table.frame}
        texts = [each for each in columns.values() if each.levels and not each.measured]
        proposal = cls(columns, scales_of(shaped, texts))
        numbers = [
            name
            for name in proposed_criteria(table)
            if name not in taken and not columns[name].obstacle
        ]
        if len(numbers) <= MOST_PROPOSED:
            for name in numbers:
                # A high mark for Risk is a good one.
                is_cost = sounds_like_a_cost(name) and name not in marked
                proposal.senses[name] = "min" if is_cost else "max"
        if not numbers:  # then the words are all that there is to rank by
            for each in texts:
                if len(each.levels) <= FEW_LEVELS and each.name not in taken:
                    proposal.use(each.name)
        return proposal

    def keep_choices(self, earlier: Mapping[str, "Proposal"], taken: Collection[str]) -> None:
        """Keep what was chosen before the table was corrected, joined or read in another way.

        `earlier` has, for a column, the last proposal in which it could be chosen.
        """
        for name, column in self.columns.items():
            if name in taken or name not in earlier:
                continue
            before = earlier[name].columns[name]
            if column.obstacle or column.measured != before.measured:
                continue
            if name in earlier[name].senses:
                self.senses[name] = earlier[name].senses[name]
            else:
                self.senses.pop(name, None)
        for scale in self.scales:
            scale.keep_order(
                [
                    each
                    for name in scale.columns
                    if name in earlier
                    for each in earlier[name].scales
                    if name in each.columns
                ]
            )

    def use(self, name: str) -> None:
        is_in_doubt = self.columns[name].measured or (
            # Such as Risk beside Quality, both in the words low, medium and high.
            sounds_like_a_cost(name)
            and not all(map(sounds_like_a_cost, self.scale_of(name).columns))
        )
        self.senses[name] = "" if is_in_doubt else "levels"

    def scale_of(self, name: str) -> Scale:
        return next(each for each in self.scales if name in each.columns)

    def best_first(self, name: str) -> list[str]:
        order = self.scale_of(name).order
        return order[::-1] if self.senses[name] == "reversed" else list(order)

    @property
    def scales_in_use(self) -> list[Scale]:
        used = [
            name for name, each in self.columns.items() if name in self.senses and not each.measured
        ]
        return list({id(scale): scale for scale in map(self.scale_of, used)}.values())

    def criteria(self) -> list[Criterion]:
        """Refuses as long as a direction or an order is missing."""
        chosen = {name: self.senses[name] for name in self.columns if name in self.senses}
        if not chosen:
            raise StudyError("Tick at least one column.")
        if undirected := [name for name, sense in chosen.items() if not sense]:
            raise StudyError(f"Choose the direction of {listing(undirected)}.")
        ordered = [name for name, sense in chosen.items() if sense in ("levels", "reversed")]
        if unordered := [name for name in ordered if not self.scale_of(name).settled]:
            raise StudyError(
                f"Put the words of {listing(unordered)} in order, or say that their order is right."
            )
        return [
            Criterion(name=name, direction="max", levels=tuple(self.best_first(name)[::-1]))
            if name in ordered
            else Criterion.parse({"name": name, "direction": sense})
            for name, sense in chosen.items()
        ]
