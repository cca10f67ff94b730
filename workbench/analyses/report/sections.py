"""The views that make up a report on a comparison."""

from dataclasses import replace

from workbench.analyses.agreement import view as agreement
from workbench.analyses.experts import view as experts
from workbench.analyses.explain import view as explain
from workbench.analyses.outcomes import view as outcomes
from workbench.analyses.ranking import rows_view as rows
from workbench.analyses.ranking.view import notes_view, ranking_view
from workbench.analyses.relevance.view import relevance_views
from workbench.analyses.report.settings_view import settings_view
from workbench.analyses.robustness import parts as robustness
from workbench.analyses.weights import view as weights
from workbench.core.comparison import Comparison
from workbench.views.blocks import View

MOST_GROUPS = 12


def analysis_views(
    result: Comparison, focus: object = None, done: robustness.Done = None
) -> list[View]:
    """An explanation, agreement and relevance, and every further analysis that the study asks
    for.
    """
    study = result.study
    asked = [
        (outcomes, study.outcome or study.scorecard),
        (experts, study.experts or study.references),
        (weights, study.weighting.scheme != "manual"),
        (rows, study.objects.row_weights),
    ]
    always = [
        *explain.report_views(result, focus),
        *agreement.report_views(result, focus),
        *relevance_views(result),
    ]
    drawn = robustness.report_views(result, focus, done) if study.robustness else []
    return (
        always
        + drawn
        + [view for topic, wanted in asked if wanted for view in topic.report_views(result, focus)]
    )


def report_views(
    result: Comparison, focus: object = None, done: robustness.Done = None
) -> list[View]:
    views = [
        ranking_view(result, focus),
        *([] if result.groups else analysis_views(result, focus, done)),
    ]
    for name, group in list(result.groups.items())[:MOST_GROUPS]:
        views += titled(name, [ranking_view(group, focus), *analysis_views(group, focus)])
    if len(result.groups) > MOST_GROUPS:
        finding = (
            f"Only the first {MOST_GROUPS} of {len(result.groups):,} groups are analysed one by one"
            " here."
        )
        views.append(View("Further groups", finding))
    return [*views, notes_view(result), settings_view(result)]


def titled(group: str, views: list[View]) -> list[View]:
    return [replace(view, title=f"{group}: {view.title}", group=group) for view in views]
