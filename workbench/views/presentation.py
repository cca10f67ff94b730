"""A result's views as a Python program sees them: sentences, DataFrames and Altair charts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape
from typing import Any, TypeVar

import pandas as pd

from workbench.views.blocks import Chart, Grid, View, distinct
from workbench.views.html import blocks_html

TERMINAL_ROWS, NOTEBOOK_ROWS, MOST_VIEWS = 10, 20, 12
Titled = TypeVar("Titled", Chart, Grid)


@dataclass(frozen=True, eq=False, repr=False)
class Presentation:
    """What `view` returns. It shows whole in a notebook, and briefly in a terminal.

    finding   the main finding, in a sentence or two
    findings  the finding of every topic, by its title
    tables    DataFrames by title
    charts    Altair charts by title
    notes     what was assumed, left out or repaired
    """

    views: Sequence[View]
    notes: Sequence[str] = ()

    @property
    def finding(self) -> str:
        return self.views[0].finding

    @property
    def findings(self) -> dict[str, str]:
        titles = distinct(view.title for view in self.views)
        return {title: view.finding for title, view in zip(titles, self.views, strict=True)}

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        grids = _by_title([(view, grid) for view in self.views for grid in view.grids])
        return {title: grid.frame.copy(deep=False) for title, grid in grids.items()}

    @cached_property
    def charts(self) -> dict[str, Any]:
        charts = _by_title([(view, chart) for view in self.views for chart in view.charts])
        return {title: _in_altair(chart) for title, chart in charts.items()}

    def __repr__(self) -> str:
        first, *others = self.views
        lines = [f"{first.title}: {first.finding}" if first.group else first.finding]
        if first.grids and len(first.grids[0].frame):
            grid = first.grids[0]
            lines.append(grid.as_text(TERMINAL_ROWS).to_string(index=False, max_cols=14))
            if len(grid.frame) > TERMINAL_ROWS:
                lines.append(f"The first {TERMINAL_ROWS} of {len(grid.frame):,} rows.")
        lines += [f"{view.title}: {view.finding}" for view in others[:MOST_VIEWS] if view.finding]
        lines += [f"Note: {note}" for note in self.notes]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        parts = []
        for view in self.views[:MOST_VIEWS]:
            if len(self.views) > 1:
                parts.append(f"<h2>{escape(view.title)}</h2>")
            parts.append(f"<p><strong>{escape(view.finding)}</strong></p>")
            parts.append(blocks_html(view, NOTEBOOK_ROWS))
        if len(self.views) > MOST_VIEWS:
            parts.append(f"<p>The first {MOST_VIEWS} of {len(self.views):,} topics.</p>")
        parts += [f"<p>Note: {escape(note)}</p>" for note in self.notes]
        # The classes keep a notebook from reading "$5 to $9" in users' text as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _by_title(blocks: list[tuple[View, Titled]]) -> dict[str, Titled]:
    titles = distinct(
        f"{view.group}: {block.title}" if view.group else block.title for view, block in blocks
    )
    return {title: block for title, (_, block) in zip(titles, blocks, strict=True)}


def _in_altair(chart: Chart) -> Any:
    import altair as alt

    built = chart.build()
    if isinstance(built, dict):
        built = alt.Chart.from_dict(chart.spec())
    return built.properties(title=chart.title)
