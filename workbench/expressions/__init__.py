"""The formula language of row weights, requirements and derived columns."""

from workbench.expressions.evaluation import columns_in, depends_on_other_rows, doubts, evaluate
from workbench.expressions.syntax import ExpressionError, names_in, quoted, with_name_changed

__all__ = [
    "ExpressionError",
    "columns_in",
    "depends_on_other_rows",
    "doubts",
    "evaluate",
    "names_in",
    "quoted",
    "with_name_changed",
]
