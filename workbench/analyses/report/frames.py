"""The views of the analyses that return a DataFrame. Each takes its analysis's own arguments."""

from collections.abc import Callable

from workbench.analyses.agreement.view import agreement_view, audit_view, differences_view
from workbench.analyses.groups import views_by_group
from workbench.analyses.relevance.regression import retro_regression
from workbench.core.comparison import Comparison
from workbench.views.blocks import View
from workbench.views.origins import Call


def views_of(origin: Call) -> list[View]:
    result, *arguments = origin.arguments
    make = _VIEWS[origin.function]
    return views_by_group(result, lambda group: make(group, *arguments, **origin.keywords))


def _correlation(
    result: Comparison, measure: str = "spearman", consensus: bool = False, top: int | None = None
) -> list[View]:
    return [agreement_view(result, measure, top)]  # which always shows the consensus


_VIEWS: dict[str, Callable[..., list[View]]] = {
    "correlation": _correlation,
    "dominance_audit": lambda result: [audit_view(result)],
    "ranking_differences": lambda *given, **named: [differences_view(*given, **named)],
    "relevance": lambda result, **options: list(retro_regression(result, **options).views())[:1],
}
