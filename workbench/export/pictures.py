"""Charts as SVG and PNG, drawn without a browser or a network."""

from typing import Any

from workbench.views.blocks import Chart

_AXIS = {
    "labelFontSize": 11,
    "titleFontSize": 11,
    "titleFontWeight": "normal",
    "labelColor": "#3a414c",
}
_PRINT_STYLE = {
    "font": "Helvetica, Arial, Liberation Sans, sans-serif",
    "view": {"stroke": None},
    "axis": (
        _AXIS
        | {
            "titleColor": "#3a414c",
            "gridColor": "#e9ecf0",
            "domainColor": "#c5cbd3",
            "tickColor": "#c5cbd3",
        }
    ),
    "title": {"anchor": "start", "fontSize": 14, "offset": 12},
}


def _spec(chart: Chart, titled: bool) -> dict[str, Any]:
    spec = chart.spec() | {"config": _PRINT_STYLE, "padding": 10}
    return dict(spec | {"title": chart.title} if titled else spec)


def svg_bytes(chart: Chart, titled: bool = True) -> bytes:
    import vl_convert

    return vl_convert.vegalite_to_svg(_spec(chart, titled), allowed_base_urls=[]).encode()


def png_bytes(chart: Chart) -> bytes:
    import vl_convert

    return vl_convert.vegalite_to_png(_spec(chart, True), scale=2, allowed_base_urls=[])
