"""Stand-ins for forms that are being written."""

from types import SimpleNamespace as Form

try:
    from workbench.app import reading_form
except ImportError:
    reading_form = Form(reading_form=list, table_picker=list, question=lambda error: False)
try:
    from workbench.analyses.preparation.view import report_views
except ImportError:

    def report_views(result):
        return []


__all__ = ["reading_form", "report_views"]
