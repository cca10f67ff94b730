"""Stand-ins for forms that are being written."""

from types import SimpleNamespace as Form

try:
    from workbench.app import reading_form
except ImportError:
    reading_form = Form(reading_form=list, table_picker=list, question=lambda error: False)

__all__ = ["reading_form"]
