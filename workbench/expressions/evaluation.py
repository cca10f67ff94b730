"""Running an expression's steps on a table's columns."""

from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd

from workbench.arrays import Floats
from workbench.expressions.functions import FUNCTIONS, LONGEST_WINDOW, WINDOWS
from workbench.expressions.noise import merged, size_after, without_noise_between
from workbench.expressions.syntax import COMPARISONS, ExpressionError, Step, parse, quoted
from workbench.messages.errors import TableError, unknown
from workbench.messages.notes import Note
from workbench.messages.wording import count
from workbench.tables.cells import folded
from workbench.tables.table import Table

# Columns and texts stay steps until it is known whether they are wanted as numbers.
Value = Floats | Step
_QUANTITIES = ("date", "duration", "truth")
_ARGUMENTS = {
    **{name: (each.fewest, each.most) for name, each in FUNCTIONS.items()},
    **dict.fromkeys(WINDOWS, (2, 2)),
    "occurrences": (1, 1),
}


def evaluate(text: str, table: Table, rows: np.ndarray | None = None) -> Floats:
    """The expression's value for each of `rows` (positions; all by default), or NaN if unknown.

    Sums that differ only by rounding noise come out equal.
    Occurrences and windows see only `rows`. Text that is exactly a column's name is that column.
    """
    steps = _checked_steps(text, table)
    run = _Run(text, table, np.arange(len(table.frame)) if rows is None else np.asarray(rows))
    if not len(run.rows):
        return np.empty(0)
    stack: list[Value] = []
    sizes: list[Floats | None] = []  # of each value's largest term, if it comes from a sum
    with np.errstate(all="ignore"):
        for step in steps:
            if step.kind != "call":
                stack.append(step)
                sizes.append(None)
                continue
            taken = slice(-step.arguments, None)
            value, size = run.call_with_sizes(step, stack[taken], sizes[taken])
            stack[taken], sizes[taken] = [value], [size]
        values = run.column(stack[0]) + 0.0  # a copy, without negative zeros
        return values if sizes[0] is None else merged(values, sizes[0])


def columns_in(text: str, table: Table) -> list[str]:
    """The columns that the expression names, in order of appearance."""
    return list(
        dict.fromkeys(step.word for step in _checked_steps(text, table) if step.kind == "column")
    )


def depends_on_other_rows(text: str, table: Table) -> bool:
    """Whether a row's value can change when other rows come, go or move."""
    return any(
        step.kind == "row" or (step.kind == "call" and step.word not in FUNCTIONS)
        for step in _checked_steps(text, table)
    )


def doubts(text: str, table: Table) -> list[Note]:
    """Notes on what is valid but may be a slip. What is surely a slip is refused."""
    steps = _checked_steps(text, table)
    notes = [*_numbers_like_columns(text, steps, table), *_absent_values(text, steps, table)]
    return [Note(each, "formula", "warning") for each in dict.fromkeys(notes)]


def _numbers_like_columns(text: str, steps: list[Step], table: Table) -> list[str]:
    """As in 2024 > 100, beside a column called 2024."""
    notes = []
    uses_no_column = not any(step.kind in ("column", "row") for step in steps)
    for at, step in enumerate(steps):
        if step.kind != "number" or len(step.word) < 2 or step.word not in table.frame:
            continue
        why = f"{step.word} is a number. The column of that name is written {quoted(step.word)}."
        pairs = (steps[start : start + 3] for start in (max(0, at - 1), at))
        kinds = [[each.kind for each in pair] for pair in pairs if pair[-1].arguments == 2]
        if uses_no_column or ["number", "number", "call"] in kinds:
            raise ExpressionError(text, step.position, why)
        notes.append(f"In {text}, {why}")
    return notes


def _absent_values(text: str, steps: list[Step], table: Table) -> list[str]:
    """As in origin != 'Japn'. A value with no near one may just be absent from this table."""
    notes = []
    for *pair, call in zip(steps, steps[1:], steps[2:], strict=False):
        column, word = sorted(pair)
        if (column.kind, word.kind, call.kind) != ("column", "text", "call"):
            continue
        if (
            table.kind_of(column.word) in _QUANTITIES
            or table.matches(column.word, [word.word]).any()
        ):
            continue
        found = table.categories(column.word).categories
        why = f"Column '{column.word}': " + unknown("value", word.word, found)
        if get_close_matches(folded(word.word), [*map(folded, found[:20_000])], 1):
            raise ExpressionError(text, word.position, why)
        notes.append(f"In {text}: {why}")
    return notes


def _checked_steps(text: str, table: Table) -> list[Step]:
    """The steps, with each column under its real name."""
    columns = [*table.names, *table.frame]
    for name in (text, text.strip()):
        if name in columns:
            return [Step("column", name, 1)]
    try:
        parsed = parse(text)
    except ExpressionError:
        if (name := table.resolve(text)) in columns:
            return [Step("column", name, 1)]
        raise
    steps = [
        step._replace(word=table.resolve(step.word)) if step.kind == "column" else step
        for step in parsed
    ]
    for kind, word, position, given in sorted(steps, key=lambda step: step.position):
        if kind == "column" and word not in columns:
            why = unknown("column", word, columns)
            if text[: position - 1].rstrip().endswith(("==", "!=", "≠")):
                why += f" Text goes in quotes: '{word}'."
            raise ExpressionError(text, position, why)
        if kind != "call":
            continue
        if word not in _ARGUMENTS:
            functions = sorted(filter(str.isidentifier, _ARGUMENTS))
            raise ExpressionError(text, position, unknown("function", word, functions))
        fewest, most = _ARGUMENTS[word]
        if not fewest <= given <= (most or given):
            wanted = count(fewest, "argument") + ("" if most == fewest else f" or {most or 'more'}")
            raise ExpressionError(text, position, f"{word} takes {wanted}, not {given}.")
    return steps


@dataclass(frozen=True, eq=False)
class _Run:
    text: str
    table: Table
    rows: np.ndarray

    def call_with_sizes(
        self, step: Step, arguments: list[Value], sizes: list[Floats | None]
    ) -> tuple[Floats, Floats | None]:
        if step.word in COMPARISONS:
            arguments = self.as_quantities(step, *arguments)
        from_a_sum = any(size is not None for size in sizes)
        carries_noise = from_a_sum and step.word in FUNCTIONS
        if step.word not in ("+", "-") and (not carries_noise or any(map(self.is_text, arguments))):
            return np.asarray(self.call(step, arguments), dtype=float), None
        values = [self.numbers(each) for each in arguments]
        if step.word in COMPARISONS:
            values = without_noise_between(values, sizes)
        result = np.asarray(self.call(step, [*values]), dtype=float)
        return result, size_after(step.word, values, sizes)

    def as_quantities(self, step: Step, first: Value, second: Value) -> list[Value]:
        """A comparison's sides, as numbers if one is a column of dates, durations or truths."""
        for column, other in ((first, second), (second, first)):
            if not (isinstance(column, Step) and column.kind == "column"):
                continue
            kind = self.table.kind_of(column.word)
            if kind not in _QUANTITIES:
                continue
            is_text = isinstance(other, Step) and other.kind == "text"
            is_word = step.word in ("==", "!=") and isinstance(other, Step) and self.is_text(other)
            if is_word and not is_text:
                break  # two columns, which are compared as they are written
            try:
                if isinstance(other, Step) and is_text:
                    if is_word and self.table.matches(column.word, [other.word]).any():
                        break
                    other = np.array(self.table.number_of(column.word, other.word))
                elif kind != "truth" and not self.numbers(other).ndim:
                    example = "2024-03-01" if kind == "date" else "1:30:00"
                    raise TableError(f"Compare a {kind} with one in quotes, as in '{example}'.")
            except TableError as error:
                raise ExpressionError(self.text, step.position, error.text) from None
            pair = [self.numbers(column), self.numbers(other)]
            return [*pair] if column is first else [*pair[::-1]]
        return [first, second]

    def call(self, step: Step, arguments: list[Value]) -> Any:
        if step.word == "occurrences":
            codes = self.codes(arguments[0])
            return np.where(codes < 0, np.nan, np.bincount(codes + 1)[codes + 1])
        if step.word in WINDOWS:
            return WINDOWS[step.word](self.column(arguments[0]), self.window(step, arguments[1]))
        if step.word in ("==", "!=") and any(map(self.is_text, arguments)):
            same = self.same_text(*arguments)
            if same is not None:
                return same if step.word == "==" else 1 - same
        function, values = FUNCTIONS[step.word], [self.numbers(each) for each in arguments]
        result = function.compute(*values)
        if function.handles_gaps:
            return result
        for gaps in map(np.isnan, values):
            result = np.where(gaps, np.nan, result) if gaps.any() else result
        return result

    def numbers(self, value: Value) -> Floats:
        """A column of numbers, or one number that stands for all rows."""
        if not isinstance(value, Step):
            return value
        if value.kind == "number":
            return np.array(float(value.word))
        if value.kind == "row":
            return np.asarray(self.rows + 1.0)
        if value.kind == "text":
            why = "Quoted text can only be compared with a column, by == or !=."
            if value.word in self.table.frame:
                why += f" The column of that name is written {quoted(value.word)}."
            raise ExpressionError(self.text, value.position, why)
        try:
            return np.ascontiguousarray(self.table.numbers(value.word, self.rows))
        except TableError as error:
            why, settings = error.text, error.settings
            if self.is_text(value) and self.table.kind_of(value.word) == "text":
                why = f"'{value.word}' holds text, not numbers. "
                why += "Compare it with quoted text, by == or !=."
                settings = ()
            raise ExpressionError(self.text, value.position, why, settings) from None

    def column(self, value: Value) -> Floats:
        return np.broadcast_to(self.numbers(value), len(self.rows))

    def is_text(self, value: Value) -> bool:
        if not isinstance(value, Step) or value.kind in ("number", "row"):
            return False
        numeric = value.word in self.table.numeric_columns or value.word in self.table.unclear
        return value.kind == "text" or not numeric

    def codes(self, value: Value) -> np.ndarray:
        """Equal codes for equal cells, and -1 for gaps."""
        if (
            isinstance(value, Step)
            and value.kind == "column"
            and value.word not in self.table.numeric_columns
        ):
            return np.asarray(self.table.categories(value.word).codes[self.rows], dtype=np.intp)
        return np.asarray(pd.factorize(self.column(value))[0])

    def same_text(self, first: Value, second: Value) -> Floats | None:
        """Where a column equals a text, a number as written or another column.

        None for any other pair.
        """
        if not (isinstance(first, Step) and isinstance(second, Step)):
            return None
        column, other = sorted((first, second))
        if column.kind != "column" or other.kind == "row":
            return None
        if other.kind == "column":
            left, right = (
                np.array([*map(folded, cells.categories), None], dtype=object)[
                    cells.codes[self.rows]
                ]
                for cells in map(self.table.categories, (column.word, other.word))
            )
            return np.where(pd.isna(left) | pd.isna(right), np.nan, left == right)
        same = self.table.matches(column.word, [other.word])[self.rows]
        return np.where((self.codes(column) < 0) & ~same, np.nan, same)

    def window(self, step: Step, length: Value) -> int:
        k, least = self.numbers(length), int(step.word != "delay")
        if k.ndim or not least <= k <= LONGEST_WINDOW or k % 1:
            why = (
                f"The length in {step.word} must be a whole number from {least} to"
                f" {LONGEST_WINDOW:,}."
            )
            raise ExpressionError(self.text, step.position, why)
        return min(int(k), len(self.rows))
