"""The options that choose a weighting scheme."""

from typing import Annotated, Any

from workbench.cli.options import option


def weighting(
    weighting: Annotated[str | None, option("Weighting", "SCHEME", "manual (the default).")] = None,
) -> dict[str, Any]:
    return {"weighting": weighting}
