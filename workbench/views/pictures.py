"""Charts as SVG, PNG and PDF, drawn without a browser or a network."""

import re
import sys
from dataclasses import dataclass
from typing import Any

from workbench.messages.errors import WorkbenchError
from workbench.views.blocks import Chart, for_xml

CM_PER_INCH = 2.54
POINTS_PER_INCH = 72  # a chart's own unit is one point
USUAL_DPI = 144
MOST_PIXELS = 100_000_000
# For a narrow picture the plot shrinks first, so that lettering of 11 points keeps nearly 7.
SMALLEST_SCALE, NARROWEST_PLOT = 0.62, 130
_INK = "#3a414c"
_PRINT_STYLE = {
    "font": "Helvetica, Arial, Liberation Sans, sans-serif",
    "view": {"stroke": None},
    "axis": {
        "labelFontSize": 11,
        "titleFontSize": 11,
        "titleFontWeight": "normal",
        "labelColor": _INK,
        "titleColor": _INK,
        "gridColor": "#e9ecf0",
        "domainColor": "#c5cbd3",
        "tickColor": "#c5cbd3",
    },
    "title": {"anchor": "start", "fontSize": 14, "offset": 12},
}
_SIZE = re.compile(r'width="([\d.]+)" height="([\d.]+)"')


class CannotDraw(WorkbenchError):
    """No chart can be drawn in this process. A document says so in the chart's place."""


@dataclass(frozen=True)
class PictureSize:
    """`width` is in centimetres, and the height follows. `dpi` is a PNG's dots per inch."""

    width: float | None = None
    dpi: int | None = None

    def __post_init__(self) -> None:
        if self.width is not None and not 2 <= self.width <= 200:
            raise WorkbenchError(f"A picture's width is 2 to 200 cm, not {self.width:g}.")
        if self.dpi is not None and not 30 <= self.dpi <= 2400:
            raise WorkbenchError(f"A picture's resolution is 30 to 2,400 dpi, not {self.dpi:g}.")


NATURAL = PictureSize()


def svg_bytes(chart: Chart, titled: bool = True, size: PictureSize = NATURAL) -> bytes:
    return _drawn(chart, titled, size).encode()


def png_bytes(chart: Chart, titled: bool = True, size: PictureSize = NATURAL) -> bytes:
    import vl_convert

    svg, dpi = _drawn(chart, titled, size), size.dpi or USUAL_DPI
    width, height = (points * dpi / POINTS_PER_INCH for points in _size_of(svg))
    if width * height > MOST_PIXELS:
        raise WorkbenchError(
            f"The picture would be {width:,.0f} by {height:,.0f} pixels, and the limit is"
            f" {MOST_PIXELS:,} in all. Ask for a smaller one, or for SVG or PDF."
        )
    return vl_convert.svg_to_png(svg, ppi=dpi)


def pdf_bytes(chart: Chart, titled: bool = True, size: PictureSize = NATURAL) -> bytes:
    import vl_convert

    try:
        return vl_convert.svg_to_pdf(_drawn(chart, titled, size))
    except ValueError as error:
        raise WorkbenchError(
            "The chart cannot be written as PDF, which happens when a name has a sign, such as an"
            " emoji, that no installed font can put in a PDF file. Save it as SVG or PNG."
        ) from error


def _drawn(chart: Chart, titled: bool, size: PictureSize) -> str:
    _check_address_space()
    spec = chart.spec() | {"config": _PRINT_STYLE, "padding": 10}
    if titled:
        spec["title"] = chart.title
    svg = _svg_of(spec)
    if size.width is None:
        return svg
    wanted = size.width / CM_PER_INCH * POINTS_PER_INCH
    excess = _size_of(svg)[0] - wanted / SMALLEST_SCALE
    plot = spec.get("width")
    if excess > 0 and isinstance(plot, int | float) and plot > NARROWEST_PLOT:
        svg = _svg_of(spec | {"width": max(plot - excess, NARROWEST_PLOT)})
    width, height = _size_of(svg)
    return _SIZE.sub(f'width="{wanted:.2f}" height="{height * wanted / width:.2f}"', svg, count=1)


def _svg_of(spec: dict[str, Any]) -> str:
    import vl_convert

    from workbench.views.forms import INK

    def for_paper(part: Any) -> Any:
        if isinstance(part, str):
            # The screen's ink is pale, to show on a dark page too. A control character in a label
            # would make the drawing engine abort the whole process.
            return _INK if part == INK else for_xml(part)
        if isinstance(part, dict):
            return {for_paper(key): for_paper(value) for key, value in part.items()}
        if isinstance(part, list | tuple):
            return [for_paper(each) for each in part]
        return part

    return vl_convert.vegalite_to_svg(for_paper(spec), allowed_base_urls=[])


def _size_of(svg: str) -> tuple[float, float]:
    width, height = _SIZE.findall(svg[:1000])[0]
    return float(width), float(height)


def _check_address_space() -> None:
    """The drawing engine reserves a huge address space, and aborts the process if it cannot."""
    if sys.platform == "linux":
        import resource

        if resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY:
            raise CannotDraw(
                "Charts cannot be drawn while this computer limits a program's address space"
                " (ulimit -v)."
            )
