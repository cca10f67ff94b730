"""The options that turn a ranking into a decision."""

from typing import Annotated, Any

from workbench.cli.options import Texts, option, pairs

PANEL = "Decision"


def decision(
    select: Annotated[int | None, option(PANEL, "N", "Select the best N objects.")] = None,
    budget: Annotated[
        Texts, option(PANEL, "COLUMN=AMOUNT", "Select down the list until this is spent.")
    ] = None,
    pass_over: Annotated[
        bool, option(PANEL, None, "Go on past what the budget cannot afford.", "--pass-over")
    ] = False,
    band: Annotated[
        Texts, option(PANEL, "NAME=SCORE", "A band, and the least score that it takes.")
    ] = None,
    minimum: Annotated[
        float | None, option(PANEL, "SCORE", "The least score that is acceptable.")
    ] = None,
    tie_break: Annotated[
        Texts, option(PANEL, "CRITERION", "Decides between objects that tie.")
    ] = None,
    decide_on: Annotated[
        str | None, option(PANEL, "KEY", "The ranking that decides (the consensus).")
    ] = None,
) -> dict[str, Any]:
    settings = {
        "select": select,
        "budget": pairs(budget, "--budget", float) or None,
        "pass_over": pass_over or None,
        "bands": pairs(band, "--band", float) or None,
        "minimum": minimum,
        "tie_break": tie_break,
        "ranking": decide_on,
    }
    given = {name: value for name, value in settings.items() if value is not None}
    if not given:
        return {}
    from workbench.study.decision import in_place_of_other_rules

    return {"decision": in_place_of_other_rules(given)}
