"""Stand-ins for forms that are being written."""

from types import SimpleNamespace as Form

from workbench.app import show

try:
    from workbench.app import reading_form
except ImportError:
    reading_form = Form(reading_form=list, table_picker=list, question=lambda error: False)
try:
    from workbench.app import shape_form
except ImportError:
    shape_form = Form(draw=list, proposal=show.message)
try:
    from workbench.analyses.preparation.view import report_views
except ImportError:

    def report_views(result):
        return []


__all__ = ["reading_form", "report_views", "shape_form"]
