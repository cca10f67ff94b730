"""The commands that say how sure a rank is, and why."""

from pathlib import Path
from typing import Annotated

import typer

import workbench as wb
from workbench.cli.options import Texts, option, pairs
from workbench.cli.request import RANKING, Request, with_request, writing
from workbench.messages.errors import StudyError

commands = typer.Typer()
PANEL, OWN = "Rank and analyse", "Robustness"
UNASKED_SECONDS = 30


@commands.command(rich_help_panel=PANEL)
@with_request(*RANKING, writing)
def robustness(
    request: Request,
    part: Annotated[
        Texts, option(OWN, "NAME", "weights (the default), choices, fragility, tipping or all.")
    ] = None,
    ranking: Annotated[
        str | None, option(OWN, "KEY", "The method to examine (the consensus).")
    ] = None,
    draws: Annotated[int | None, option(OWN, "N", "How many random draws (1000).")] = None,
    seed: Annotated[int | None, option(OWN, "N", "The same seed gives the same draws (0).")] = None,
    top_k: Annotated[
        int | None, option(OWN, "K", "Give the chance of being in the top K (3).")
    ] = None,
    weights: Annotated[
        str | None, option(OWN, "HOW", "Draw weights 'around' yours (the default), or 'any'.")
    ] = None,
    spread: Annotated[
        float | None, option(OWN, "SHARE", "How far around yours (0.5 is ±50%).")
    ] = None,
    weight_order: Annotated[
        Texts, option(OWN, "COLUMN", "Draw weights in this order, heaviest first.")
    ] = None,
    bounds: Annotated[
        Texts, option(OWN, "COLUMN=LOW:HIGH", "Draw its share within these, as in 0.1:0.4.")
    ] = None,
    vary: Annotated[
        Texts, option(OWN, "SOURCE", "Choices: only method, scaling, weights, gaps or noise.")
    ] = None,
    scaling: Annotated[Texts, option(OWN, "NAME", "Choices: draw only these scalings.")] = None,
    noise: Annotated[
        Texts, option(OWN, "[COLUMN=]SHARE", "Choices: the values' relative error.")
    ] = None,
    leave_out: Annotated[
        int | None, option(OWN, "N", "Fragility: how many objects to try.")
    ] = None,
    tipping_top: Annotated[
        int | None, option(OWN, "K", "Tipping: keep the top K, not just the winner.")
    ] = None,
) -> None:
    """Show how sure the ranks are: under other weights, all choices at once, omissions and tipping
    points.
    """
    from workbench.analyses.robustness.parts import part_views
    from workbench.analyses.robustness.reranking import robustness_settings
    from workbench.study.robustness import PARTS

    implied = {
        "choices": vary or scaling or noise,
        "fragility": leave_out is not None,
        "tipping": tipping_top,
    }
    saved = request.study.robustness.parts if request.study.robustness else ()
    parts = dict.fromkeys([*(part or ()), *(name for name, given in implied.items() if given)])
    settings = robustness_settings(
        request.study,
        parts=PARTS if "all" in parts else list(parts or saved or ["weights"]),
        ranking=ranking,
        draws=draws,
        seed=seed,
        top=top_k,
        weights=weights,
        spread=spread,
        importance=weight_order,
        bounds=pairs(
            bounds, "--bounds", lambda ends: [float(end) for end in ends.partition(":")[::2]]
        )
        or None,
        vary=vary,
        scalings=scaling,
        noise=pairs(
            [text if "=" in text else f"*={text}" for text in noise or ()], "--noise", float
        )
        or None,
        leave_out=leave_out,
        tipping_top=tipping_top,
    )
    result = request.compare(robustness=dict(settings))
    request.show_for_each_group(
        result, lambda group: [view for each in settings.parts for view in part_views(group, each)]
    )


@commands.command(rich_help_panel=PANEL)
@with_request(*RANKING, writing)
def explain(
    request: Request,
    objects: Annotated[Texts, typer.Argument(metavar="A [B]", help="One object, or two.")] = None,
    ranking: Annotated[
        str | None,
        option(
            "Explanation",
            "KEY",
            "The ranking in which to find the smallest change (the consensus).",
        ),
    ] = None,
) -> None:
    """Explain one object's rank, or why one of two ranks above the other."""
    from workbench.analyses.explain.explanation import group_of
    from workbench.analyses.explain.view import head_to_head_view, profile_view
    from workbench.analyses.robustness import effort, lifting
    from workbench.analyses.robustness.tipping_view import changes_view
    from workbench.views.blocks import View

    a, *others = _objects(request, objects or [])
    result = group_of(request.compare(), a, *others)
    if not others:
        request.show([profile_view(result, wb.explain(result, a))])
        return
    duel, key = wb.explain(result, a, others[0]), ranking or "consensus"
    if (seconds := lifting.expected_seconds(result, key)) > UNASKED_SECONDS and not ranking:
        remedy = "Ask for it with --ranking consensus, or name a quicker method there."
        change = View(
            "Smallest change", f"Finding it would take {effort.duration(seconds)}. {remedy}"
        )
    else:
        above, lift = lifting.ahead_and_behind(result, duel.a, duel.b, key)
        change = changes_view(
            result, wb.smallest_changes(result, lift, above, key), lift, above, key
        )
    request.show([head_to_head_view(result, duel), change])


def _objects(request: Request, names: list[str]) -> list[str]:
    """With a study that names its table, the first argument may be an object rather than a file."""
    from workbench.pipeline.sources import example_names

    first = request.file
    if request.study_file and first is not None and len(names) < 2:
        source = wb.load_study(request.study_file).input
        is_table = first in ("-", *example_names()) or (
            len(first.encode()) < 256 and Path(first).is_file()
        )
        if (source.path or source.example) and not (names and is_table):
            request.file, names = None, [first, *names]
    if not 1 <= len(names) <= 2:
        raise StudyError(
            f"Name one object or two, not {len(names)}: workbench explain FILE A [B]. Put a name"
            " with spaces in quotes."
        )
    return names
