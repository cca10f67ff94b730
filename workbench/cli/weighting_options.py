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
        option(
            "Weighting", "MORE LESS TIMES", "For ahp: MORE matters 1 to 9 times as much as LESS."
        ),
    ] = None,
) -> dict[str, Any]:
    """An order or judgements choose their scheme, unless one is named."""
    if importance and judge and not weighting:
        raise StudyError(
            "--importance and --judge belong to different schemes. Add --weighting roc or ahp."
        )
    given = {
        "scheme": weighting or ("roc" if importance else "ahp" if judge else None),
        "importance": importance,
        "judgements": [
            {"more": more, "less": less, "times": times} for more, less, times in judge or ()
        ],
    }
    return {"weighting": {name: value for name, value in given.items() if value} or None}
