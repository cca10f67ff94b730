"""The views that make up a report on a comparison."""

from dataclasses import replace

from workbench.core.comparison import Comparison
from workbench.views.agreement import agreement_view
from workbench.views.blocks import View
from workbench.views.ranking import notes_view, ranking_view
from workbench.views.relevance import relevance_views
from workbench.views.settings import settings_view

MOST_GROUPS = 12


def analysis_views(result: Comparison, focus: object = None) -> list[View]:
    """Agreement and relevance, and every further analysis that the study asks for."""
    return [agreement_view(result), *relevance_views(result)]


def report_views(result: Comparison, focus: object = None) -> list[View]:
    views = [ranking_view(result, focus), *([] if result.groups else analysis_views(result, focus))]
    for name, group in list(result.groups.items())[:MOST_GROUPS]:
        views += titled(name, [ranking_view(group, focus), *analysis_views(group, focus)])
    if len(result.groups) > MOST_GROUPS:
        finding = (
            f"Only the first {MOST_GROUPS} of {len(result.groups):,} groups are analysed one by one here."
        )
        views.append(View("Further groups", finding))
    return [*views, notes_view(result), settings_view(result)]


def titled(group: str, views: list[View]) -> list[View]:
    return [replace(view, title=f"{group}: {view.title}") for view in views]
