"""The commands that say how sure a rank is, and why."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import workbench as wb
from workbench.cli.options import Texts, option, pairs
from workbench.cli.output import writing
from workbench.cli.request import RANKING, Request, with_request
from workbench.messages.errors import StudyError

if TYPE_CHECKING:
    from workbench.core.comparison import Comparison
    from workbench.views.blocks import View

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
    draws: Annotated[
        int | None, option(OWN, "N", "How many random draws (1000; fewer on a large table).")
    ] = None,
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
        Texts,
        option(OWN, "NAME", "Draw criteria's or groups' weights in this order, heaviest first."),
    ] = None,
    bounds: Annotated[
        Texts,
        option(OWN, "NAME=LOW:HIGH", "Draw a criterion's or group's share within these: 0.1:0.4."),
    ] = None,
    vary: Annotated[
        Texts,
        option(
            OWN,
            "SOURCE",
            "Choices: only method, scaling, weights, gaps, noise, aggregation or outliers.",
        ),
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
    """Show how sure the ranks are: under other weights, other choices and omissions."""
    from workbench.analyses.robustness.parts import announce_parts, asked_views, settings_for_parts

    for_all = [text if "=" in text else f"*={text}" for text in noise or ()]
    given: dict[str, Any] = {
        "ranking": ranking,
        "draws": draws,
        "seed": seed,
        "top": top_k,
        "weights": weights,
        "spread": spread,
        "importance": weight_order,
        "bounds": pairs(bounds, "--bounds", _ends) or None,
        "vary": vary,
        "scalings": scaling,
        "noise": pairs(for_all, "--noise", float) or None,
        "leave_out": leave_out,
        "tipping_top": tipping_top,
    }
    settings = settings_for_parts(request.study, part or (), given)
    result = request.compare(robustness=dict(settings))
    announce_parts(result)
    views, notes = asked_views(result)
    request.tell(notes)
    request.show(views)


def _ends(text: str) -> list[float]:
    low, _, high = text.partition(":")
    return [float(low), float(high)]


@commands.command(rich_help_panel=PANEL)
@with_request(*RANKING, writing)
def explain(
    request: Request,
    objects: Annotated[Texts, typer.Argument(metavar="A [B]", help="One object, or two.")] = None,
    ranking: Annotated[
        str | None,
        option("Explanation", "KEY", "With two objects: find the smallest change in this ranking."),
    ] = None,
    peers: Annotated[
        str | None,
        option(
            "Explanation", "COLUMN", "With one: compare its pillars with objects that share this."
        ),
    ] = None,
) -> None:
    """Explain one object's rank, or why one of two ranks above the other."""
    names = _objects(request, objects or [])
    if len(names) == 1 and ranking:
        raise StudyError("--ranking is for the smallest change between two objects. Name a second.")
    if len(names) == 2 and peers:
        raise StudyError("--peers is for the profile of one object. Name only one.")
    result = request.compare(index={"peers": peers} if peers else None)
    if peers and not result.settled.groups:
        raise StudyError("--peers compares pillars, and these criteria are in no groups.")
    found = wb.explain(result, *names)
    views = list(found.views())
    if len(names) == 2:
        views.append(_smallest_change(found.comparison, names[0], names[1], ranking))
    request.show(views)


def _smallest_change(result: "Comparison", a: str, b: str, ranking: str | None) -> "View":
    from workbench.analyses.robustness.smallest_change import (
        ahead_and_behind,
        smallest_change_seconds,
    )
    from workbench.analyses.robustness.tipping_view import changes_view
    from workbench.pipeline.long_work import duration
    from workbench.views.blocks import View

    key = ranking or "consensus"
    if not ranking and (seconds := smallest_change_seconds(result, key)) > UNASKED_SECONDS:
        remedy = "Ask for it with --ranking consensus, or name a quicker method there."
        return View("Smallest change", f"Finding it would take {duration(seconds)}. {remedy}")
    above, lift = ahead_and_behind(result, result.label(a), result.label(b), key)
    return changes_view(result, wb.smallest_changes(result, lift, above, key), lift, above, key)


def _objects(request: Request, names: list[str]) -> list[str]:
    """With a study that names its table, the first argument may be an object and not a file."""
    from workbench.pipeline.sources import example_names

    first = request.file
    if request.study_file and first is not None and len(names) < 2:
        source = wb.load_study(request.study_file).input
        is_file = len(first.encode()) < 256 and Path(first).is_file()
        is_table = is_file or first in ("-", *example_names())
        if (source.path or source.example) and not (names and is_table):
            request.file, names = None, [first, *names]
    if not 1 <= len(names) <= 2:
        raise StudyError(
            f"Name one object or two, not {len(names)}: workbench explain FILE A [B]. Put a name"
            " with spaces in quotes."
        )
    return names
