"""Tables cut to the width of a printed page, for Word and LaTeX."""

from dataclasses import dataclass
from functools import cache
from unicodedata import east_asian_width

import pandas as pd

from workbench.views.blocks import Grid, View
from workbench.views.document import MOST_ROWS

LINE = 100  # digits of a table's type across the page
PADDING = 2.8
LONGEST_WORD, WRAPPED_TEXT, WIDEST_TEXT = 22, 16, 70


@dataclass(frozen=True)
class Strip:
    """Those columns of a table that fit across one page. `widths` are shares of the line."""

    headings: list[str]
    rows: list[list[str]]
    numeric: list[bool]
    widths: list[float]


def strips_of(grid: Grid) -> list[Strip]:
    """A wide table goes on below itself, and each strip repeats the first column."""
    texts = grid.as_text(MOST_ROWS)
    tight, least, wanted = [], [], []
    for heading, cells in texts.items():
        words = [word for text in (heading, *cells) for word in text.split()]
        longest_word = min(max(map(_length, words), default=1), LONGEST_WORD)
        longest_cell = max(map(_length, cells), default=1)
        tight.append(PADDING + longest_word)
        least.append(PADDING + max(longest_word, min(longest_cell, WRAPPED_TEXT)))
        wanted.append(PADDING + min(max(longest_cell, _length(heading)), WIDEST_TEXT))
    if sum(tight) <= LINE < sum(least):  # wrapped text reads better than a table in two parts
        least = tight
    numeric = [
        is_numeric or (place > 0 and _are_numbers(texts.iloc[:, place]))
        for place, is_numeric in enumerate(grid.numeric)
    ]

    chosen = [[0]] if least else []
    for column in range(1, len(least)):
        if sum(least[each] for each in chosen[-1]) + least[column] > LINE:
            chosen.append([0])
        chosen[-1].append(column)
    return [
        Strip(
            list(texts.columns[columns]),
            _rows(texts.iloc[:, columns], is_first=columns is chosen[0]),
            [numeric[each] for each in columns],
            _widths([least[each] for each in columns], [wanted[each] for each in columns]),
        )
        for columns in chosen
    ]


def caption_of(grid: Grid, view: View) -> str:
    """A table does not repeat the caption of the chart that has its title."""
    is_said = any(each.title == grid.title and grid.caption in each.caption for each in view.charts)
    caption = "" if is_said else grid.caption
    if len(grid.frame) <= MOST_ROWS:
        return caption
    return f"The first {MOST_ROWS} of {len(grid.frame):,} rows. {caption}".strip()


def _are_numbers(cells: pd.Series) -> bool:
    """Values of several criteria come as text, each to its own precision, and line up too."""
    return bool(cells.any() and cells.astype("str").str.fullmatch(r"(-?[\d,.]+)?").all())


def _rows(texts: pd.DataFrame, is_first: bool) -> list[list[str]]:
    """A further strip, such as one of remarks, leaves out the rows that are empty in it."""
    return [row for row in texts.to_numpy().tolist() if is_first or any(row[1:])]


def _widths(least: list[float], wanted: list[float]) -> list[float]:
    """What is left of the line goes to the columns whose text would wrap."""
    lacking = [max(0, want - have) for have, want in zip(least, wanted, strict=True)]
    granted = min(1, (LINE - sum(least)) / max(1, sum(lacking)))
    return [(have + granted * lack) / LINE for have, lack in zip(least, lacking, strict=True)]


def _length(text: str) -> float:
    """The room that text takes, counted in digits."""
    return sum(map(_letter_width, text))


@cache
def _letter_width(letter: str) -> float:
    if east_asian_width(letter) in "WF":
        return 1.9
    if letter.isupper() or letter in "mw%&@":
        return 1.45
    return 0.65 if letter in "ijlftr .,:'()" else 1
