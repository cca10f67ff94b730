"""Running an expression's steps on a table's columns."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from workbench.arrays import Floats
from workbench.expressions.functions import FUNCTIONS, LONGEST_WINDOW, WINDOWS
from workbench.expressions.syntax import ExpressionError, Step, parse, quoted
from workbench.messages.errors import TableError, unknown
from workbench.messages.wording import count
from workbench.tables.cells import folded
from workbench.tables.table import OR_IGNORE, Table

# Columns and texts stay steps until it is known whether they are wanted as numbers.
Value = Floats | Step
_ARGUMENTS = {
    **{name: (each.fewest, each.most) for name, each in FUNCTIONS.items()},
    **dict.fromkeys(WINDOWS, (2, 2)),
    "occurrences": (1, 1),
}


def evaluate(text: str, table: Table, rows: np.ndarray | None = None) -> Floats:
    """The expression's value for each of `rows` (positions; all by default), or NaN where it is
    unknown.

    Occurrences and windows see only `rows`. Text that is exactly a column's name is that column.
    """
    steps = _checked_steps(text, table)
    run = _Run(text, table, np.arange(len(table.frame)) if rows is None else np.asarray(rows))
    if not len(run.rows):
        return np.empty(0)
    stack: list[Value] = []
    with np.errstate(all="ignore"):
        for step in steps:
            if step.kind == "call":
                stack[-step.arguments :] = [
                    np.asarray(run.call(step, stack[-step.arguments :]), dtype=float)
                ]
            else:
                stack.append(step)
    return run.column(stack[0]) + 0.0  # a copy, without negative zeros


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


def doubts(text: str, table: Table) -> list[str]:
    """Notes on what is valid but probably a slip: text that no cell holds, a number that names a
    column.
    """
    steps, notes = _checked_steps(text, table), []
    for step in steps:
        if step.kind == "number" and len(step.word) > 1 and step.word in table.frame:
            notes.append(
                f"In {text}, {step.word} is a number. The column of that name is"
                f" {quoted(step.word)}."
            )
    for *pair, call in zip(steps, steps[1:], steps[2:], strict=False):
        column, word = sorted(pair)
        compared = (column.kind, word.kind, call.kind) == ("column", "text", "call")
        if compared and not table.matches(column.word, [word.word]).any():
            found = table.categories(column.word).categories
            notes.append(
                f"In {text}, column '{column.word}': " + unknown("value", word.word, found)
            )
    return list(dict.fromkeys(notes))


def _checked_steps(text: str, table: Table) -> list[Step]:
    columns = [*table.names, *table.frame]
    for name in (text, text.strip()):
        if name in columns:
            return [Step("column", name, 1)]
    steps = parse(text)
    for kind, word, position, given in sorted(steps, key=lambda step: step.position):
        if kind == "column" and word not in columns:
            raise ExpressionError(text, position, unknown("column", word, columns))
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
        for gaps in () if function.handles_gaps else map(np.isnan, values):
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
            why = str(error).replace(OR_IGNORE, "")
            if self.is_text(value):
                why = (
                    f"'{value.word}' holds text, not numbers. Compare it with quoted text, by =="
                    " or !=."
                )
            raise ExpressionError(self.text, value.position, why) from None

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
