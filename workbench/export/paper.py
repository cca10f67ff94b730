"""Tables cut to the width of a printed page, for Word and LaTeX."""

from dataclasses import dataclass
from unicodedata import east_asian_width

from workbench.views.blocks import Grid
from workbench.views.document import MOST_ROWS

LINE = 104  # letters of a table's type across the page
PADDING = 3
LONGEST_WORD, WRAPPED_TEXT, WIDEST_TEXT = 22, 20, 70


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
    least, wanted = [], []
    for heading, cells in texts.items():
        words = [word for text in (heading, *cells) for word in text.split()]
        longest_word = min(max(map(_length, words), default=1), LONGEST_WORD)
        longest_cell = max(map(_length, cells), default=1)
        least.append(PADDING + max(longest_word, min(longest_cell, WRAPPED_TEXT)))
        wanted.append(PADDING + min(max(longest_cell, _length(heading)), WIDEST_TEXT))

    chosen = [[0]] if least else []
    for column in range(1, len(least)):
        if sum(least[each] for each in chosen[-1]) + least[column] > LINE:
            chosen.append([0])
        chosen[-1].append(column)
    return [
        Strip(
            list(texts.columns[columns]),
            texts.iloc[:, columns].to_numpy().tolist(),
            [grid.numeric[each] for each in columns],
            _widths([least[each] for each in columns], [wanted[each] for each in columns]),
        )
        for columns in chosen
    ]


def caption_of(grid: Grid) -> str:
    if len(grid.frame) <= MOST_ROWS:
        return grid.caption
    return f"The first {MOST_ROWS} of {len(grid.frame):,} rows. {grid.caption}".strip()


def _widths(least: list[int], wanted: list[int]) -> list[float]:
    """What is left of the line goes to the columns whose text would wrap."""
    lacking = [max(0, want - have) for have, want in zip(least, wanted, strict=True)]
    granted = min(1, (LINE - sum(least)) / max(1, sum(lacking)))
    return [(have + granted * lack) / LINE for have, lack in zip(least, lacking, strict=True)]


def _length(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(2 if east_asian_width(letter) in "WF" else 1 for letter in text)
