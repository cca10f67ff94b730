"""The options that choose a weighting scheme."""

from typing import Annotated, Any

from workbench.cli.options import Texts, option
from workbench.messages.errors import StudyError


def weighting(
    weighting: Annotated[
        str | None,
        option(
            "Weighting", "SCHEME", "manual (the default), roc, ahp, entropy, critic, sd or pca."
        ),
    ] = None,
    importance: Annotated[
        Texts, option("Weighting", "COLUMN", "For roc: every criterion, the most important first.")
    ] = None,
    judge: Annotated[
        list[tuple[str, str, str]] | None,
        option("Weighting", "A B TIMES", "For ahp: A matters 1/9 to 9 times as much as B."),
    ] = None,
) -> dict[str, Any]:
    if importance and judge and not weighting:
        raise StudyError(
            "--importance and --judge belong to different schemes. Add --weighting roc or ahp."
        )
    judgements = [{"more": more, "less": less, "times": times} for more, less, times in judge or ()]
    given = {"scheme": weighting, "importance": importance, "judgements": judgements}
    return {"weighting": {name: value for name, value in given.items() if value} or None}
