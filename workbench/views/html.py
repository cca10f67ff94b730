"""Views as HTML, for a notebook or a report. It has no scripts, and all text in it is escaped."""

import base64
from functools import cache
from pathlib import Path
from typing import Any

from workbench.views.blocks import Chart, Grid, View
from workbench.views.pictures import CannotDraw, svg_bytes


def blocks_html(view: View, most_rows: int, focus: object = None) -> str:
    """A view's blocks. A table that repeats the chart of the same title is folded away."""
    return str(
        template(Path(__file__).with_name("html.jinja")).render(
            blocks=view.blocks,
            charted={chart.title for chart in view.charts},
            most_rows=most_rows,
            focus=None if focus is None else str(focus),
            picture=_picture,
            is_chart=lambda block: isinstance(block, Chart),
            is_grid=lambda block: isinstance(block, Grid),
        )
    )


@cache
def template(path: Path) -> Any:
    import jinja2

    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return environment.from_string(path.read_text("utf-8"))


def _picture(chart: Chart) -> dict[str, str]:
    try:
        return {"svg": base64.b64encode(svg_bytes(chart, titled=False)).decode()}
    except CannotDraw as error:
        return {"refusal": error.text}
