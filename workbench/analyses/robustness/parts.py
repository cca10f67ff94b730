"""The parts of a robustness analysis: how each is run, how long it takes, and how it is shown."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from workbench.analyses.explain.view import pair_to_explain
from workbench.analyses.robustness import acceptability as robustness
from workbench.analyses.robustness import fragility, lifting, tipping, uncertainty
from workbench.analyses.robustness.draws_view import choices_view, weights_view
from workbench.analyses.robustness.fragility_view import fragility_view
from workbench.analyses.robustness.reranking import robustness_settings
from workbench.analyses.robustness.tipping_view import changes_view, tipping_view
from workbench.core.comparison import Comparison
from workbench.messages.errors import WorkbenchError
from workbench.study.robustness import Part, Robustness
from workbench.views.blocks import View

Done = Mapping[Part, Any] | None  # the results of parts that need not run again


class Analysis(NamedTuple):
    title: str
    run: Callable[[Comparison], Any]
    seconds: Callable[[Comparison, Robustness], float]
    view: Callable[[Comparison, Any, object], View]
    settings: set[str]  # those of the section on which its result depends


_DRAWING = {"ranking", "draws", "seed", "top", "weights", "spread", "importance", "bounds"}
ANALYSES: dict[Part, Analysis] = {
    "weights": Analysis(
        "Uncertain weights",
        robustness.robustness,
        robustness.expected_seconds,
        weights_view,
        _DRAWING,
    ),
    "choices": Analysis(
        "All choices at once",
        uncertainty.uncertainty,
        uncertainty.expected_seconds,
        choices_view,
        _DRAWING | {"vary", "scalings", "noise"},
    ),
    "fragility": Analysis(
        "Fragility",
        fragility.fragility,
        fragility.expected_seconds,
        fragility_view,
        {"ranking", "leave_out"},
    ),
    "tipping": Analysis(
        "Tipping points",
        tipping.tipping_points,
        tipping.expected_seconds,
        tipping_view,
        {"ranking", "tipping_top"},
    ),
}


def part_views(
    result: Comparison, part: Part, focus: object = None, found: Any = None
) -> list[View]:
    analysis = ANALYSES[part]
    views = [analysis.view(result, found or analysis.run(result), focus)]
    key = robustness_settings(result.study).ranking
    if part == "tipping" and result.ranking(key).kind in ("method", "consensus"):
        above, lift = lifting.ahead_and_behind(result, *pair_to_explain(result, focus, key), key)
        views.append(
            changes_view(result, lifting.smallest_changes(result, lift, above), lift, above, key)
        )
    return views


def report_views(result: Comparison, focus: object = None, done: Done = None) -> list[View]:
    """The parts that the study asks for. One that cannot run says why, and the report goes on."""
    views = []
    for part in dict.fromkeys(robustness_settings(result.study).parts):
        try:
            views += part_views(result, part, focus, (done or {}).get(part))
        except WorkbenchError as error:
            views.append(View(ANALYSES[part].title, f"This was not worked out. {error}"))
    return views
