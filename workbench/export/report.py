"""One self-contained HTML file. It has no scripts and asks for nothing from outside."""

import base64
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from workbench.export.pictures import svg_bytes
from workbench.views.blocks import View

MOST_ROWS = 200


def report_bytes(
    title: str, views: Sequence[View], description: str = "", focus: object = None
) -> bytes:
    import jinja2

    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    template = environment.from_string(
        Path(__file__).with_name("report.html.jinja").read_text("utf-8")
    )
    return template.render(
        title=title,
        description=description,
        views=views,
        focus=None if focus is None else str(focus),
        most_rows=MOST_ROWS,
        kind=lambda block: type(block).__name__,
        numeric=lambda grid: [
            pd.api.types.is_numeric_dtype(dtype) and dtype.kind != "b" for dtype in grid.flat.dtypes
        ],
        picture=lambda chart: base64.b64encode(svg_bytes(chart, titled=False)).decode(),
    ).encode()
